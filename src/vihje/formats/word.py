"""Word documents, as Word shows them with changes accepted: with tables, text boxes and notes."""

import io
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from vihje.document import Document
from vihje.formats.decoding import LINE_LIMIT, empty, read_bytes
from vihje.formats.records import InputFile
from vihje.formats.zipped import check_size, open_zip

BODY, NOTES = "word/document.xml", ("word/footnotes.xml", "word/endnotes.xml")
MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
UNSEEN = {"pPr", "del", "moveFrom", "Fallback"}  # tab stops, removed text, second copies
DEEPEST = 1000
REMEDY = "Save it again as docx, with no password."


def read_docx(source: InputFile) -> Iterator[Document]:
    text, data = io.StringIO(), io.BytesIO(read_bytes(source.path))
    with open_zip(source.path, data, "Word document", REMEDY) as archive:
        parts = [BODY, *(name for name in NOTES if name in archive.namelist())]
        check_size(source.path, archive, parts, LINE_LIMIT)
        for name in parts:
            with archive.open(name) as stream:
                _copy_text(stream, text)
    if not (words := text.getvalue().strip()):
        raise empty(source.path)
    yield Document(words, source.name)


def _copy_text(stream: IO[bytes], text: IO[str]) -> None:
    """Streamed, because a tree of the XML takes twenty times its size."""
    shown = [""]  # the open elements: each one's tag, or "unseen" within one that is

    def start(name: str, _attributes: object) -> None:
        tag = name.rpartition(":")[2]
        shown.append("unseen" if tag in UNSEEN or shown[-1] == "unseen" else tag)
        if len(shown) > DEEPEST:
            raise ValueError(f"it is nested over {DEEPEST} deep")
        if shown[-1] == "txbxContent":
            text.write("\n")

    def refuse(*_: object) -> None:
        raise ValueError("it declares entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    parser.EndElementHandler = lambda _: text.write(MARKS.get(shown.pop(), ""))
    parser.CharacterDataHandler = lambda data: shown[-1] == "t" and text.write(data)
    parser.ParseFile(stream)
