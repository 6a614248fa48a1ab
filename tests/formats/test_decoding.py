import pytest

from vihje import VihjeError
from vihje.formats import read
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
    with pytest.raises(VihjeError, match=f"line {3 + bool(header)}: a character is damaged"):
        list(read(save(name, data)))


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
