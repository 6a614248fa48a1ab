import pytest

from vihje import VihjeError
from vihje.formats import Columns, read
from vihje.formats.decoding import read_lines

ROWS = {
    "a.tsv": ("", "{}\t<http://x/a>\n"),
    "a.csv": ("id,text\n", "1,{}\n"),
    "a.jsonl": ("", '{{"text": "{}"}}\n'),
}
TEXT = "Hyvä sää jatkuu myös yöllä. " * 40


@pytest.mark.parametrize("name", ROWS)
def test_a_damaged_byte_never_makes_utf8_a_code_page(save, name):
    header, row = ROWS[name]
    data = (header + row.format(TEXT) * 2).encode() + row.format("Sää").encode("cp1252")
    first, second, bad = read(save(name, data))
    assert first.text == second.text == TEXT
    assert f"line {3 + bool(header)}: a character is damaged" in bad.error
    assert bad.error_code == "encoding"


@pytest.mark.parametrize("name", ROWS)
@pytest.mark.parametrize(("usual", "other"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_a_late_line_in_another_encoding_spoils_only_itself(save, name, usual, other):
    header, row = ROWS[name]
    parts = [(header + row.format(TEXT) * 200, usual), (row.format("Sää"), other)]
    path = save(name, b"".join(t.encode(e) for t, e in [*parts, (row.format("Yö"), usual)]))
    *_, before, bad, after = read(path)
    assert (before.text, bad.text, after.text) == (TEXT, "", "Yö")
    assert f"line {201 + bool(header)}: a character" in bad.error
    with pytest.raises(VihjeError, match="in another encoding"):
        list(read_lines(path))


def test_all_of_a_document_tells_its_encoding(save):
    [document] = read(save("a.txt", ("Kissa. " * 40_000 + TEXT).encode("cp1252")))
    assert document.text.endswith(TEXT)


def test_a_page_in_utf8_may_still_declare_its_old_encoding(save):
    page = f'<html><head><meta charset="windows-1252"></head><body><p>{TEXT}</p></body></html>'
    assert next(read(save("a.html", page))).text == TEXT.strip()


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Hyvä sää maksaa 5 €.", "cp1252"),
        ("šakki ja Tšekki ja džonkit", "cp1252"),
        ("Žürii sõi šokolaadi.", "cp1257"),
        ("„Kalda OÜ“ ja Søren", "cp1257"),
        ("”Älä huuda” sanoi äiti – HYVÄ”.", "cp1252"),
        ("Žürii sõi šokolaadi.", "utf-16"),
    ],
)
def test_unicode_and_both_windows_code_pages_need_no_name(save, name, text, encoding):
    assert [document.text for document in read(save(name, text.encode(encoding)))] == [text]


@pytest.mark.parametrize("name", ROWS)
@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_another_code_page_is_named_and_utf8_files_stay_right(save, name, encoding):
    text = ROWS[name][0] + ROWS[name][1].format(TEXT)
    paths = save(name, text.encode(encoding)), save(f"b/{name}", text)
    assert [d.text for d in read(paths, columns=Columns(encoding=encoding))] == [TEXT] * 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Rīga ja Šiauliai", "windows-1257"), ("Guðni", "ISO-8859-1"), ("Привет", "koi8-r")],
)
def test_a_declared_encoding_is_believed(save, text, encoding):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={encoding}">'
    page = f"<!DOCTYPE html>\n<html><head>{meta}</head><body><p>{text}</p></body></html>"
    assert next(read(save("a.html", page.encode(encoding)))).text == text


def test_letters_that_the_code_pages_disagree_on_are_refused(save):
    assert next(read(save("a.txt", "Rīgas Piens".encode("cp1257")))).error_code == "encoding"


def test_an_unknown_encoding_is_named(save):
    [document] = read(save("a.txt", b"S\xe4\xe4"), columns=Columns(encoding="ansi-ish"))
    assert "'ansi-ish' is unknown" in document.error


def test_a_named_encoding_holds_where_the_first_accent_comes_late(save):
    path = save("a.csv", ("text\n" + "Kirja\n" * 40_000 + "Sää\n").encode("cp850"))
    assert list(read(path, columns=Columns(encoding="cp850")))[-1].text == "Sää"


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
@pytest.mark.parametrize("text", ["Hyvä sää", "pöytä", "Kalda OÜ", "üks"])
def test_a_mac_or_dos_file_is_refused_until_its_encoding_is_named(save, text, encoding):
    [document] = read(save("a.txt", text.encode(encoding)))
    assert "give --encoding" in document.error
