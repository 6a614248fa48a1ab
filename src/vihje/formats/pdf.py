"""The text layer of a PDF: a line for each printed line, and a blank one between pages."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import File, read_bytes
from vihje.formats.records import InputFile
from vihje.text.languages import CONJUNCTIONS

PDFIUM = threading.Lock()  # the library may be used by one thread at a time
# PDFium joins a word that is hyphenated at the end of a line, and leaves a mark in it.
HYPHEN = re.compile(r"(?:[\x02\ufffe]|-(?<=\w-)\n\n(?=[a-zà-ž]))(?=(?P<after>\w{0,9}))")
# TeX prints an accent as a character of its own, before its letter.
ACCENT = re.compile("¨ ?[aouAOU]|˚[aA]|˜[oO]|ˇ[szSZ]|´[eE]")
COMBINING = dict(zip("¨˚˜ˇ´", "\u0308\u030a\u0303\u030c\u0301", strict=True))
UNREAD = re.compile(rb"/Subtype ?/Image|/EmbeddedFile|/Length1")
LARGEST_DRAWING = 40_000_000  # bytes of commands, for each of which PDFium takes 15 of memory


def read_pdf(source: InputFile) -> Iterator[Document]:
    from pypdfium2 import PdfDocument, PdfiumError

    path, data = source.path, read_bytes(source.path)
    _check_drawings(path, data)
    try:
        with PDFIUM, PdfDocument(data) as pdf:
            text = "\n\n".join(map(_page_text, pdf)).replace("\r", "")
    except PdfiumError as error:
        if "password" in str(error).lower():
            remedy = "Save it with no password."
            raise problem(path, "the PDF is locked", remedy, code="encrypted") from error
        raise problem(path, "the PDF is broken or cut short", "Save it again.") from error
    text = ACCENT.sub(lambda m: unicodedata.normalize("NFC", m[0][-1] + COMBINING[m[0][0]]), text)
    if not any(map(str.isalpha, text)):
        remedy = "Run OCR on it first, for example with OCRmyPDF."
        raise problem(path, "the PDF has no text, as in a scan", remedy, code="scanned")
    yield Document(HYPHEN.sub(_hyphen, text).strip(), source.name)


def _check_drawings(path: File, data: bytes) -> None:
    """PDFium builds every line of a map in memory before it gives any text."""
    start = 0
    while (end := data.find(b"endstream", start)) > 0:
        head, *body = re.split(rb"stream\r?\n", data[start:end], maxsplit=1)
        start, unpacker = end + len(b"endstream"), zlib.decompressobj()
        # Deflate packs at most 1,032 to 1, and images, attachments and fonts draw nothing.
        is_drawn = body and not UNREAD.search(head.rpartition(b" obj")[2])
        if is_drawn and 1032 * len(body[0]) > LARGEST_DRAWING:
            with suppress(zlib.error):
                if len(unpacker.decompress(body[0], LARGEST_DRAWING)) == LARGEST_DRAWING:
                    cause = f"a page has a drawing of over {LARGEST_DRAWING // 1_000_000} MB"
                    raise problem(path, cause, "Save it without that page.", code="too-large")


def _hyphen(broken: re.Match[str]) -> str:
    """The hyphen stays where it is the word's own: `Etelä-Suomi`, `EU-maat`, `linja-auto`."""
    before, after = broken.string[broken.start() - 1 : broken.start()], broken["after"]
    if after in CONJUNCTIONS:
        return "- "
    is_own = not (before.islower() and after[:1].islower()) or before == after[0] in "aeiouyäöõü"
    return "-" if is_own else ""


def _page_text(page: Any) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return str(text.get_text_range())
