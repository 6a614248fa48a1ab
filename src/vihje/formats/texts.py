"""Files that are one document each: plain text, Markdown and PDF."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from vihje.document import Document, Subject
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import TEXT_LIMIT, read_bytes, read_lines, read_text
from vihje.formats.records import InputFile, subjects_in
from vihje.formats.tables import URI
from vihje.text.languages import CONJUNCTIONS

GOLD = (".tsv", ".key")  # beside a text of the same name; the first is preferred, as it has URIs
BROKEN = re.compile(r"(?:[\x02\ufffe]|(?<=\w)-\n\n(?=[a-zà-ž]))(?=(?P<after>\w{0,9}))")
MARKDOWN_HEAD = 20_000  # characters in which front matter and the title are looked for
PDFIUM = threading.Lock()  # the library may be used by one thread at a time


def read_plain(source: InputFile) -> Iterator[Document]:
    document = Document(read_text(source.path, TEXT_LIMIT), source.name)
    gold = gold_files(Path(source.path))
    yield replace(document, subjects=_gold(gold[0])) if gold else document


def gold_files(text: Path) -> list[Path]:
    """Annif's files of subjects for a text. A table of documents with the same name is not one."""
    beside = (text.with_suffix(ending) for ending in GOLD)
    return [path for path in beside if path.is_file() and _is_gold(path)]


def _is_gold(path: Path) -> bool:
    if path.suffix == ".key":
        return True
    try:
        first = next(filter(str.strip, read_lines(path)), "")
    except VihjeError:
        return True  # so that its text is the document that reports the fault
    return bool(URI.match(first)) or "\t" not in first


def _gold(path: Path) -> list[Subject]:
    """Each line has a URI and perhaps a label, or a label alone."""
    cells = (line.strip().split("\t")[0] for line in read_lines(path) if line.strip())
    return [subjects_in(cell)[0] if URI.match(cell) else Subject(label=cell) for cell in cells]


def read_markdown(source: InputFile) -> Iterator[Document]:
    """The markup stays in the text, so that offsets point into the file."""
    text = read_text(source.path, TEXT_LIMIT)
    start = "\n".join(text[:MARKDOWN_HEAD].splitlines()) + "\n"
    front = re.match(r"--- *\n(.*?)\n---\s", start, re.DOTALL)
    heading = re.match(r"\s*#[^\S\n]+(.+)", start[front.end() if front else 0 :])
    metadata = {"title": heading[1].strip()} if heading else {}
    for key, value in re.findall(r"^(title|date|url): +(\S.*)", front[1] if front else "", re.M):
        metadata[key] = value.strip().strip("\"'")
    yield source.dated(Document(text, source.name, metadata=metadata))


def read_pdf(source: InputFile) -> Iterator[Document]:
    from pypdfium2 import PdfDocument, PdfiumError

    data = read_bytes(source.path)
    try:
        with PDFIUM, PdfDocument(data) as pdf:
            pages = [_page_text(page) for page in pdf]
    except PdfiumError as error:
        if "password" in str(error).lower():
            raise problem(source.path, "the PDF is locked", "Save it with no password.") from error
        remedy = "Download or save it again."
        raise problem(source.path, "the PDF is broken or cut short", remedy) from error
    # PDFium joins a word that is hyphenated at the end of a line, and leaves a mark in it.
    text = BROKEN.sub(_mended, "\n\n".join(pages).replace("\r", "")).strip()
    if not any(map(str.isalpha, text)):
        remedy = "Run OCR on it first, for example with OCRmyPDF."
        raise problem(source.path, "the PDF has no text, as in a scan", remedy)
    yield Document(text, source.name)


def _mended(broken: re.Match[str]) -> str:
    """The hyphen stays where it is the word's own: `Etelä-Suomi`, `EU-maat`, `linja-auto`."""
    before, after = broken.string[broken.start() - 1 : broken.start()], broken["after"]
    if after in CONJUNCTIONS:
        return "- "
    is_own = not (before.islower() and after[:1].islower()) or before == after[0] in "aeiouyäöõü"
    return "-" if is_own else ""


def _page_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return str(text.get_text_range())
