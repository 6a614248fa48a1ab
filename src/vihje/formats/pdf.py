"""The text layer of a PDF: a line for each printed line, and a blank one between pages."""

import re
import threading
import zlib
from base64 import a85decode
from collections.abc import Iterator
from contextlib import suppress

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import File, read_bytes
from vihje.formats.records import InputFile
from vihje.text.languages import CONJUNCTIONS
from vihje.text.normalise import normalise

PDFIUM = threading.Lock()  # the library may be used by one thread at a time
# PDFium joins a word that is hyphenated at the end of a line, and leaves a mark in it.
HYPHEN = re.compile(r"(?:[\x02\ufffe]|-(?<=\w-)\n\n(?=[a-zà-ž]))(?=(?P<after>\w{0,9}))")
# TeX prints an accent as a character of its own, before its letter.
ACCENT = re.compile("¨ ?[aouAOU]|˚[aA]|˜[oO]|ˇ[szSZ]|´[eE]")
COMBINING = dict(zip("¨˚˜ˇ´", "\u0308\u030a\u0303\u030c\u0301", strict=True))
NOT_DRAWING = re.compile(rb"/Subtype ?/Image|/EmbeddedFile|/Length1")
MAX_DRAWING, MAX_ALL_DRAWINGS = 40_000_000, 120_000_000  # bytes; PDFium needs 15 times that


def read_pdf(source: InputFile) -> Iterator[Document]:
    from pypdfium2 import PdfDocument, PdfiumError

    path, data, pages = source.path, read_bytes(source.path), []
    _check_drawings(path, data)
    try:
        with PDFIUM, PdfDocument(data) as pdf:
            for page in pdf:
                pages.append(page.get_textpage().get_text_range().replace("\r", ""))
                page.close()  # and with it its text
    except PdfiumError as error:
        if "password" in str(error).lower():
            remedy = "Save it with no password."
            raise problem(path, "the PDF is locked", remedy, code="encrypted") from error
        raise problem(path, "the PDF is broken or cut short", "Save it again.") from error
    text = ACCENT.sub(lambda m: normalise(m[0][-1] + COMBINING[m[0][0]]), "\n\n".join(pages))
    if not any(map(str.isalpha, text)):
        remedy = "Run OCR on it first, for example with OCRmyPDF."
        raise problem(path, "the PDF has no text, as in a scan", remedy, code="scanned")
    yield Document(HYPHEN.sub(_hyphen, text).strip(), source.name)


def _check_drawings(path: File, data: bytes) -> None:
    """Refuse huge vector graphics, which PDFium would load in full before giving any text."""
    start = total = 0
    while (end := data.find(b"endstream", start)) > 0:
        head, body, *_ = *re.split(rb"stream\r?\n", data[start:end], maxsplit=1), b""
        start, head, size = end + len(b"endstream"), head.rpartition(b" obj")[2], len(body)
        # Deflate packs at most 1,032 to 1, and images, attachments and fonts draw nothing.
        if 1032 * size > MAX_DRAWING and not NOT_DRAWING.search(head):
            with suppress(zlib.error, ValueError):
                body = a85decode(body.rstrip(), adobe=True) if b"/ASCII85" in head else body
                size = len(zlib.decompressobj().decompress(body, MAX_DRAWING))
            if size >= MAX_DRAWING or (total := total + size) > MAX_ALL_DRAWINGS:
                cause = "its drawings are too large: over 40 MB in one, or 120 MB in all"
                raise problem(path, cause, "Save it without those pages.", code="too-large")


def _hyphen(broken: re.Match[str]) -> str:
    """Join a word broken at a line end. Real hyphens stay: `Etelä-Suomi`, `linja-auto`."""
    before, after = broken.string[broken.start() - 1 : broken.start()], broken["after"]
    if after in CONJUNCTIONS:
        return "- "
    is_kept = not (before.islower() and after[:1].islower()) or before == after[0] in "aeiouyäöõü"
    return "-" if is_kept else ""
