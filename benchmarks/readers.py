"""The CPU time of each reader, on 10,000 articles and on one book.

    python benchmarks/readers.py DATA

Both are made of the Finnish news sentences: 18 to an article, and 10,000 to the book. Real
pages, theses and MARC records are timed last.
"""

import csv
import json
import random
import sys
import time
import zipfile
from collections import Counter
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import pymarc
from xlsxwriter import Workbook

import vihje

ARTICLES, TIMED = 10_000, 1000  # time is linear, so a tenth is read
Text = list[str]  # paragraphs


def paragraphs(text: Text) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in text)


def txt(path: Path, text: Text) -> None:
    path.write_text("\n".join(text), encoding="utf-8")


def html(path: Path, text: Text) -> None:
    txt(
        path, [f"<html><body><nav>Etusivu</nav><article>{paragraphs(text)}</article></body></html>"]
    )


def docx(path: Path, text: Text) -> None:
    runs = (f'<p><r><rPr><lang val="fi"/></rPr><t>{escape(line)}</t></r></p>' for line in text)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<document>{''.join(runs)}</document>")


def pdf(path: Path, text: Text) -> None:
    pages = [text[at : at + 40] for at in range(0, len(text), 40)]
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    for page in pages:
        shown = " T* ".join(f"<{line.encode('cp1252', 'ignore').hex()}> Tj" for line in page)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F{font}>>>>>>",
            f"<<>> stream\nBT /F 4 Tf 14 TL 20 720 Td {shown} ET\nendstream",
        ]
    body = (f"{number} 0 obj {content} endobj" for number, content in enumerate(objects, 1))
    txt(path, ["%PDF-1.4", *body, "trailer <</Root 1 0 R>>", "%%EOF"])


def marc(text: Text) -> pymarc.Record:
    """A title, a summary of two sentences, five subjects and twenty other fields."""
    values = [("245", text[0]), ("520", " ".join(text[1:3]))]
    values += [("650", "kissat")] * 5 + [("700", "Tekijä, Maija")] * 20
    fields = [pymarc.Field(tag, [" ", "4"], [pymarc.Subfield("a", value)]) for tag, value in values]
    return pymarc.Record(fields=fields, force_utf8=True)


def dataset(path: Path, texts: list[Text]) -> None:
    rows = [{"date": "5.3.2024", "title": text[0], "text": "\n".join(text)} for text in texts]
    match path.suffix:
        case ".jsonl":
            txt(path, [json.dumps(row, ensure_ascii=False) for row in rows])
        case ".tsv":
            txt(path, [f"{' '.join(text)}\t<http://x/a>" for text in texts])
        case ".rss":
            items = (
                f"<item><description>{escape(paragraphs(t))}</description></item>" for t in texts
            )
            txt(path, ['<rss version="2.0"><channel>', *items, "</channel></rss>"])
        case ".csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        case ".mrc" | ".xml":
            records = [*map(marc, texts)]
            if path.suffix == ".mrc":
                path.write_bytes(b"".join(record.as_marc() for record in records))
            else:
                lines = (pymarc.record_to_xml(record).decode() for record in records)
                txt(path, ["<collection>", *lines, "</collection>"])
        case ".xlsx":
            with Workbook(path) as book:
                sheet = book.add_worksheet()
                for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
                    sheet.write_row(number, 0, cells)


def seconds(kind: str, texts: list[Text]) -> float:
    single = {"txt": txt, "html": html, "docx": docx, "pdf": pdf}
    with TemporaryDirectory() as folder:
        if kind in single:
            for number, text in enumerate(texts):
                single[kind](Path(folder, f"{number}.{kind}"), text)
        else:
            dataset(Path(folder, f"all.{kind}"), texts)
        start = time.process_time()
        assert sum(bool(document.text) for document in vihje.read(folder)) == len(texts)
        return time.process_time() - start


def decoding(data: Path) -> None:
    """How 2,000 short lists and passages in each code page are read."""
    finnish = ["text/news-fi.txt", "register/fi-register.csv", "subjects/yso-fi.tsv"]
    estonian = ["text/news-et.txt", "register/ee-register.csv"]
    both, generator = finnish + estonian, random.Random(1)
    pages = {"cp1252": finnish, "cp1257": estonian, "mac-roman": both, "cp850": both}
    for encoding, files in pages.items():
        sources = [(data / name).read_text(encoding="utf-8").splitlines() for name in files]
        counts = Counter()
        with TemporaryDirectory() as folder:
            while counts.total() < 2000:
                size = generator.choice([1, 3, 10, 20])
                lines = generator.sample(generator.choice(sources), size)
                saved = "\r\n".join(lines).encode(encoding, "ignore")
                if not saved.isascii():
                    Path(folder, "a.txt").write_bytes(saved)
                    [read] = vihje.read(folder)
                    is_right = read.text == saved.decode(encoding)
                    counts["refused" if read.error else "right" if is_right else "misread"] += 1
        print(encoding, dict(counts))


def main(data: Path) -> None:
    lines = (data / "text/news-fi.txt").read_text(encoding="utf-8").splitlines() * 6
    articles = [lines[7 * number : 7 * number + 18] for number in range(TIMED)]
    print("| Format | 10,000 articles | A book |\n|---|---|---|")
    for kind in "tsv", "jsonl", "csv", "xlsx", "txt", "docx", "rss", "pdf", "html", "mrc", "xml":
        seconds(kind, articles[:1])  # imports
        many = seconds(kind, articles) * ARTICLES / TIMED
        fits = kind not in ("xlsx", "mrc", "xml")  # a cell or a field cannot hold a book
        book = f"{seconds(kind, [lines[:10_000]]):.2f} s" if fits else ""
        print(f"| {kind} | {many:.2f} s | {book} |", flush=True)
    for folder, pattern in ("pages", "*.html"), ("theses", "*.pdf"), ("catalogue", "helmet.xml"):
        start = time.process_time()
        count = sum(1 for _ in vihje.read((data / folder).glob(pattern)))
        print(f"{folder}: {count} real documents in {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    decoding(Path(sys.argv[1]))
