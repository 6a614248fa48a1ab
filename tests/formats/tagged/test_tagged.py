import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.document import Document, Name
from vihje.errors import VihjeError
from vihje.formats.tagged import WRITERS, read_tagged

IOB = '-DOCSTART-\tO\n\nAnna\tB-PER\nLaine\tI-PER\n"\tO\n#\tO\n\nOulu\tB-LOC\nKemi\tB-LOC\n'
NAMES = [("Anna Laine", "PER"), ("Oulu", "LOC"), ("Kemi", "LOC")]


def read(folder, name, content):
    (folder / name).write_bytes(content.encode())
    return list(read_tagged(folder / name))


def mentions(document):
    assert all(document.text[name.start : name.end] == name.text for name in document.names)
    return [(name.text, name.type) for name in document.names]


@pytest.mark.parametrize(
    "content",
    [
        IOB,
        "\ufeff" + IOB.replace("\n", "\r\n"),
        IOB.replace("\t", " ").replace("DOCSTART", "docstart"),
        IOB.replace("-DOCSTART-\tO", "<HEADLINE>").replace("\nOulu", "<BODY>\nOulu"),
        IOB.replace('"', '""""').replace("\t", ";").replace("\n\n", "\n;\n"),
        "My corpus\n\ntoken\ttag\n# a comment\n" + IOB,
        IOB.replace("\t", "\tX\tB-NP\t"),
        IOB.replace("R\n", "R\tB-ORG\n"),
        IOB.replace("B-PER", "I-PER").replace("Oulu\tB", "Oulu\tI"),
        IOB.replace("I-PER", "E-PER").replace("B-LOC", "s-loc"),
        '1 Anna B-PER\n2 Laine I-PER\n3 " O\n4 # O\n\n1 Oulu B-LOC\n2 Kemi B-LOC',
    ],
)
def test_iob_in_its_dialects(tmp_path, content):
    [document] = read(tmp_path, "gold.tsv", content)
    assert document.text == 'Anna Laine " #\nOulu Kemi'
    assert mentions(document) == NAMES


@pytest.mark.parametrize("content", [IOB + "Tornio\tLOC\n", IOB + "Tornio\n"])
def test_a_wrong_tag_is_named_with_its_line(tmp_path, content):
    with pytest.raises(VihjeError, match="line 10: 'Tornio"):
        read(tmp_path, "gold.tsv", content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Syö B-vitamiinia joka päivä.\n"),
        ("a.tsv", "text\tid\nKissa\t1\n"),
        ("a.json", "[]"),
    ],
)
def test_other_files_are_left_to_other_readers(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert read_tagged(tmp_path / name) is None


def test_conllu_keeps_its_spacing(tmp_path):
    rows = [("1-2", "Ettei", "_"), ("1", "Että", "_"), ("2", "ei", "_"), ("2.1", "ole", "_")]
    rows += [("3", "Tartu", "NE=B-Gep|SpaceAfter=No"), ("4", ".", "_")]
    lines = ["# newdoc", *("\t".join([at, word, *"_" * 7, misc]) for at, word, misc in rows)]
    [document] = read(tmp_path, "a.conllu", "\n".join(lines))
    assert (document.text, mentions(document)) == ("Ettei Tartu.", [("Tartu", "LOC")])
    assert read(tmp_path, "b.conllu", "\n".join(lines[:4]))[0].names is None


def test_estner_gets_our_types(tmp_path):
    tagged = {"Linnapea": "B-TITLE", "Tartus": "B-GPE", "iPad": "B-PROD"}
    words = [{"word": word, "ner_1": tag, "ner_2": "O"} for word, tag in tagged.items()]
    content = json.dumps({"documents": [{"sentences": [{"words": words}]}]})
    [document] = read(tmp_path, "a.json", content)
    assert (document.language, mentions(document)) == ("et", [("Tartus", "LOC"), ("iPad", "PRO")])
    with pytest.raises(VihjeError, match="not whole EstNER JSON"):
        read(tmp_path, "a.json", content[:-3])


def test_brat_survives_carriage_returns_but_not_another_text(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Otsikko\r\nOulu\r\n")
    lines = "T1\tLOC 8 12\tOulu\r\n#1\tAnnotatorNotes T1\thyvä\r\n"
    assert mentions(read(tmp_path, "a.ann", lines)[0]) == [("Oulu", "LOC")]
    with pytest.raises(VihjeError, match="line 1: the text has"):
        read(tmp_path, "a.ann", lines.replace("Oulu", "Kemi"))


def test_brat_never_overwrites_annotations(tmp_path):
    (tmp_path / "a.ann").write_text("")
    with pytest.raises(VihjeError, match="could be lost"):
        WRITERS["brat"]([Document("a")], tmp_path)


@st.composite
def documents(draw):
    text, names = "Alku", []
    for word in draw(
        st.lists(st.sampled_from(["Anna", "UPM:n", "A.\nB", '"', "#", "O", "😀"]), max_size=8)
    ):
        text += draw(st.sampled_from(["", " ", "  ", "\n", ". ", "\r\n"]))
        if draw(st.booleans()):
            names.append(Name(len(text), len(text) + len(word), word, type="ORG"))
        text += word
    return Document(text, "../a", names=names)


@pytest.mark.parametrize("form", WRITERS)
@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(documents(), min_size=1, max_size=3))
def test_names_come_back_from_every_format(tmp_path_factory, form, written):
    def letters(document):
        return ["".join(part.text.split()) for part in (document, *document.names)]

    path = tmp_path_factory.mktemp("tagged") / "out"
    WRITERS[form](written, path)
    assert [*map(letters, read_tagged(path))] == [*map(letters, written)]
