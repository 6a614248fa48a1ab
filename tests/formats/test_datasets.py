import json

import pytest

from vihje.document import Subject
from vihje.errors import VihjeError
from vihje.formats import Columns, read

RECORDS = [{"id": 1, "text": "Kissa", "url": "http://x/1"}, {"id": "b", "text": "Koira"}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        "\ufeff\n" + LINES.replace("\n", "\r\n \r\n"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 2, "articles": RECORDS}),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl.gz", "records"])
def test_json_in_any_layout_keeps_extra_keys_as_metadata(save, name, content):
    assert [(d.id, d.text, d.metadata) for d in read(save(name, content))] == [
        (1, "Kissa", {"url": "http://x/1"}),
        ("b", "Koira", {}),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "Hii', "the JSON is broken"),
        ('{"body": "Hiiri"}', "the record has no 'text'; its keys are 'body'"),
        ('{"text": {"fi": "Hiiri"}}', "'text' should be text"),
        ('{"text": "a", "names": [{"start": "x"}]}', "'names.start' should be"),
        ("7", "7 is not a record"),
        ('{"a":' * 100_000, "the JSON is broken"),
    ],
    ids=range(6),
)
def test_a_bad_line_spoils_only_itself(save, line, cause):
    documents = list(read(save("a.jsonl", f"{line}\n{LINES}{line}\n")))
    assert [document.text for document in documents] == ["", "Kissa", "Koira", ""]
    assert f"a.jsonl, line 4: {cause}" in documents[3].error
    assert documents[3].id == "a.jsonl:4"


def test_some_records_may_lack_a_named_key_but_not_all(save):
    path = save("a.jsonl", '{"head": "Sauna"}\n{"head": "Kissa", "body": "Mau", "day": "1.2.2024"}')
    documents = read(path, columns=Columns(("head", "body"), date="day"))
    assert [(d.text, d.metadata) for d in documents] == [
        ("Sauna", {}),
        ("Kissa\n\nMau", {"date": "2024-02-01"}),
    ]
    with pytest.raises(VihjeError, match="no record has 'bdoy'; the keys are 'head', 'body'"):
        list(read(path, columns=Columns(("head", "bdoy"))))


@pytest.mark.parametrize(
    ("content", "message"),
    [("", ": the file is empty"), ('\n[\n{"text": "a"},\n]', ", line [34]: the JSON is broken")],
)
def test_unreadable_json_is_one_error(save, content, message):
    with pytest.raises(VihjeError, match=rf"a\.json{message}"):
        list(read(save("a.json", content)))


def test_annifs_records_bring_id_metadata_and_gold(save):
    gold = [{"uri": "http://x/a"}, {"label": "kissa"}]
    record = {"document_id": "d1", "text": "Mau", "metadata": {"title": "K"}, "subjects": gold}
    [document] = read(save("d1.json", json.dumps(record, indent=1)))
    assert (document.id, document.metadata) == ("d1", {"title": "K"})
    assert document.subjects == [Subject("http://x/a"), Subject(label="kissa")]


def test_missing_values_and_half_characters_are_harmless(save):
    path = save("a.jsonl", '{"text": NaN, "views": NaN}\n{"text": "Hei \\ud83d"}\n"Paljas"')
    assert [(d.text, d.metadata) for d in read(path)] == [
        ("", {"views": None}),
        ("Hei \ufffd", {}),
        ("Paljas", {}),
    ]
