import base64
import io
import zipfile
import zlib

import pytest

from vihje.formats import read


def pdf(*lines):
    shown = " T* ".join(f"({line}) Tj" for line in lines)
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources
<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>> endobj
4 0 obj <<>> stream
BT /F 12 Tf 14 TL 72 720 Td {shown} ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF""".encode("cp1252")


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="{namespace}">{body}</document>')
    return file.getvalue()


def test_a_pdf_gives_its_text_with_broken_words_joined(save):
    [document] = read(save("a.pdf", pdf("Kissa kehrää kirjas-", "tossa.", "Koira ei.")))
    assert document.text == "Kissa kehrää kirjastossa.\nKoira ei."


def test_one_broken_pdf_among_a_thousand_files_is_named(save, tmp_path):
    for number in range(999):
        save(f"{number:03}.txt", "Kissa")
    save("500.pdf", pdf("Kissa")[:40])
    documents = list(read(tmp_path))
    [broken] = [document for document in documents if document.error]
    assert (len(documents), broken.id, broken.text) == (1000, "500.pdf", "")
    assert "500.pdf: the PDF is broken" in broken.error


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf(), "Run OCR"),
        ("empty.pdf", b"", "is empty"),
        ("empty.txt", b"", "is empty"),
        ("empty.docx", b"", "is empty"),
        ("blank.docx", docx("<p/>"), "is empty"),
        ("old.docx", b"\xd0\xcf\x11\xe0", "Save it again as docx"),
        ("cut.docx", docx("<p>"), "Save it again as docx"),
    ],
    ids=range(7),
)
def test_an_unreadable_document_says_why(save, name, content, message):
    [document] = read(save(name, content))
    assert (document.id, document.text) == (name, "")
    assert message in document.error


def test_docx_reads_as_with_changes_accepted(save):
    body = """<body>
    <p><pPr><tabs><tab/></tabs></pPr><r><t>Kis</t></r><r><t>sa</t><tab/></r>
       <del><r><delText>haukkuu</delText></r></del><ins><r><t>kehrää</t></r></ins></p>
    <tbl><tr><tc><p><r><t>Solu</t></r></p></tc></tr></tbl></body>"""
    [document] = read(save("a.docx", docx(body)))
    assert document.text == "Kissa\tkehrää\nSolu"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_markdown_keeps_its_text_and_gives_title_and_date(save, end):
    text = "---\ndate: '5.3.2024'\n---\n\n# Sauna\n\nLöyly on *hyvä*.\n".replace("\n", end)
    [document] = read(save("a.md", text))
    assert (document.text, document.metadata) == (text, {"title": "Sauna", "date": "2024-03-05"})


@pytest.mark.parametrize("word", ["Pohjois-Savo", "EU-maat", "linja-auto", "sosiaali- ja terveys"])
def test_a_words_own_hyphen_outlasts_a_line_break(save, word):
    first, second = word.replace("- ", "-").split("-")
    (document,) = read(save("a.pdf", pdf(f"Tuo {first}-", f"{second} on hyva")))
    assert document.text == f"Tuo {word} on hyva"


def test_the_loose_accents_of_tex_join_their_letters(save):
    [document] = read(save("a.pdf", pdf("¨Aly ty¨oss¨a, caf´e ja j˜ogi; Kalle´s q¨ = 1")))
    assert document.text == "Äly työssä, café ja jõgi; Kalle´s q¨ = 1"


@pytest.mark.parametrize(("kind", "code"), [(b"", "too-large"), (b"/Subtype/Image", None)])
def test_a_huge_drawing_is_refused_but_a_huge_image_is_not(save, kind, code):
    stream = zlib.compress(b"1 1 m 2 2 l S\n" * 3_000_000, 1)
    more = b"5 0 obj <<%s/Filter/FlateDecode>> stream\n%s\nendstream endobj\n" % (kind, stream)
    [document] = read(save("a.pdf", pdf("Kissa").replace(b"trailer", more + b"trailer")))
    assert document.error_code == code


def test_drawings_that_are_too_large_together_are_refused(save):
    stream = base64.a85encode(zlib.compress(b"1 1 m 2 2 l S\n" * 2_300_000, 1)) + b"~>"
    more = b"5 0 obj <</Filter[/ASCII85Decode/FlateDecode]>> stream\n%s\nendstream\n" % stream
    [document] = read(save("a.pdf", pdf("Kissa").replace(b"trailer", more * 4 + b"trailer")))
    assert document.error_code == "too-large"
