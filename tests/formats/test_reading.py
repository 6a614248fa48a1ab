import io
import subprocess
import sys

import pytest

from vihje.document import Subject
from vihje.errors import VihjeError
from vihje.formats import read
from vihje.formats.reading import READERS


def test_a_text_stays_exactly_as_given_but_for_its_byte_order_mark(save):
    text = " Wa\u0308rtsila\u0308\r\nFin\u00adnair\r\n\n"
    [document] = read(save("a.txt", "\ufeff" + text))
    assert (document.id, document.text, document.subjects) == ("a.txt", text, None)


def test_a_missing_path_is_an_error_before_any_document(save):
    with pytest.raises(VihjeError, match=r"nowhere\.txt: there is no such file"):
        read(save("a.txt", "Kissa"), "nowhere.txt")


def test_a_folder_gives_its_documents_in_order_and_counts_the_rest(save, tmp_path, caplog):
    for name in ["b.txt", "2024/b.TXT", "a.md", ".git/c.txt", "~$lock.docx", "cat.png"]:
        save(name, "Kissa")
    save("c.csv", "")
    save("d.csv", "text\nKoira")
    documents = list(read(tmp_path))
    assert [d.id for d in documents] == ["2024/b.TXT", "a.md", "b.txt", "c.csv", "d.csv:2"]
    assert [bool(d.error) for d in documents] == [False, False, False, True, False]
    assert ".png (1)" in caplog.text


def test_files_of_the_same_name_get_different_ids(save):
    paths = save("2023/a.txt", "Kissa"), save("2024/a.txt", "Koira")
    assert [document.id for document in read(*paths)] == ["2023/a.txt", "2024/a.txt"]


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(VihjeError, match="the folder has no documents"):
        list(read(tmp_path))


def test_files_beside_a_text_are_its_gold(save, tmp_path):
    for number in "123":
        save(f"{number}.txt", "Kissa kehrää")
    save("1.key", "\ufeffkissa\r\n\r\n")
    save("2.key", "koira")
    save("2.tsv", "<http://x/a>\tkissa\nhttp://x/b\n")
    save("3.tsv", "Oma rivi\t<http://x/c>\n")
    assert [(d.id, d.subjects) for d in read(tmp_path)] == [
        ("1.txt", [Subject(label="kissa")]),
        ("2.txt", [Subject("http://x/a"), Subject("http://x/b")]),
        ("3.tsv:1", [Subject("http://x/c")]),
        ("3.txt", None),
    ]


@pytest.mark.parametrize(
    ("piped", "texts"),
    [
        ("Kissa\r\n\r\nkehrää\n", ["Kissa\r\n\r\nkehrää\n"]),
        ("[Uutinen] {Kissa}", ["[Uutinen] {Kissa}"]),
        ('\ufeff{"text": "Ä"}\n{"text": "Ö"}\n', ["Ä", "Ö"]),
        ('["Bolt kasvab", "", " \\n"]', ["Bolt kasvab", "", " \n"]),
        ("", []),
    ],
)
def test_standard_input_is_a_text_or_json(monkeypatch, piped, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode()), "ascii"))
    assert [document.text for document in read("-")] == texts


@pytest.mark.parametrize("content", [b"PK\3\4\0\0\0\0\xff", b"{\\rtf1 Kissa}"])
def test_an_unknown_format_is_not_taken_for_text(save, content):
    with pytest.raises(VihjeError, match=r"a\.doc: this is not plain text"):
        list(read(save("a.doc", content)))


def test_a_file_that_is_cut_short_gives_its_rows_and_then_says_so(save):
    path = save("a.tsv.gz", "".join(f"Kirja {n}\t<http://x/{n}>\n" for n in range(20_000)))
    path.write_bytes(path.read_bytes()[:50_000])
    *good, bad = read(path)
    assert [document.text for document in good] == [f"Kirja {n}" for n in range(len(good))]
    assert good
    assert "cut short" in bad.error


def test_plain_files_need_no_heavy_library(save):
    paths = [str(save("a.txt", "Kissa")), str(save("b.tsv", "Kissa\t<http://x/a>"))]
    code = f"import sys, vihje; list(vihje.read(*{paths})); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "pandas", "rich", "lxml", "pypdfium2", "python_calamine"}.isdisjoint(loaded)


def test_a_file_whose_first_accent_comes_late_is_read_as_utf8(save):
    *_, last = read(
        save("a.tsv", ("Kirja\t<http://x/a>\n" * 15_000 + "Sää\t<http://x/a>").encode())
    )
    assert last.text == "Sää"


def test_a_broken_record_keeps_its_id(save):
    _, broken = read(save("a.jsonl", '{"text": "Kissa"}\n{"id": "b7", "body": "Koira"}'))
    assert (broken.id, broken.text) == ("b7", "")


def test_a_windows_page_that_declares_no_encoding(save):
    page = "<html><body><article><p>Tänään on hyvä päivä lähteä ulos.</p></article></body></html>"
    (document,) = read(save("a.html", page.encode("cp1252")))
    assert document.text == "Tänään on hyvä päivä lähteä ulos."


def test_gold_may_lie_beside_a_document_of_any_format(save, tmp_path):
    save("a.html", "<p>Kissa kehrää.</p>")
    save("a.tsv", "<http://x/a>\tkissa\n")
    save("b.md", "Koira")
    save("b.key", b"PK\3\4\0\0\0\0 a Keynote presentation")
    assert [d.subjects for d in read(tmp_path)] == [[Subject("http://x/a")], None]


def test_documents_can_be_gone_through_twice(save):
    documents = read(save("a.csv", "text\nKissa\nKoira"))
    assert [d.text for d in [*documents, *documents]] == ["Kissa", "Koira"] * 2


def test_a_parser_that_fails_unexpectedly_spoils_only_its_file(save, tmp_path, monkeypatch):
    monkeypatch.setitem(READERS, ".rss", lambda source: 1 / 0)
    save("a.rss", "<rss/>")
    save("b.txt", "Kissa")
    broken, good = read(tmp_path)
    assert "a.rss: it cannot be read (ZeroDivisionError" in broken.error
    assert good.text == "Kissa"
