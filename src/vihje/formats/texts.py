"""Plain text, Markdown and Word documents, and the gold file that may lie beside any document."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO
from xml.parsers import expat

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.decoding import LINE_LIMIT, TEXT_LIMIT, empty, read_bytes, read_lines, read_text
from vihje.formats.records import InputFile, subjects_named
from vihje.formats.tables import URI
from vihje.formats.zipped import check_size, open_zip

GOLD = ".tsv", ".key"  # suffixes of a document's gold file, in order of preference
MARKDOWN_HEAD = 20_000  # characters in which front matter and the title are looked for
BODY, NOTES = "word/document.xml", ("word/footnotes.xml", "word/endnotes.xml")
TAG_TEXT = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
HIDDEN = {"pPr", "del", "moveFrom", "Fallback"}  # tab stops, deleted text, duplicates
MAX_DEPTH = 1000


def read_plain(source: InputFile) -> Iterator[Document]:
    yield Document(read_text(source.path, TEXT_LIMIT, source.columns.encoding), source.name)


def gold_files(document: Path) -> list[Path]:
    """Return a document's gold files, ignoring tables and Keynote files of the same name."""
    beside = (document.with_suffix(ending) for ending in GOLD)
    return [path for path in beside if path.is_file() and _is_gold(path)]


def _is_gold(path: Path) -> bool:
    try:
        first = next(filter(str.strip, read_lines(path)), "")
    except VihjeError as error:
        return error.code != "unsupported"  # so that the document reports the fault
    return path.suffix == ".key" or bool(URI.match(first)) or "\t" not in first


def with_gold(document: Document, source: InputFile) -> Document:
    """Add the subjects of the document's gold file, which has a URI or a label on each line."""
    if not (files := gold_files(Path(source.path))):
        return document
    lines = map(str.strip, read_lines(files[0], encoding=source.columns.encoding))
    return replace(document, subjects=subjects_named(line.split("\t")[0] for line in lines))


def read_markdown(source: InputFile) -> Iterator[Document]:
    """Read Markdown with its markup left in, so that offsets point into the file."""
    text = read_text(source.path, TEXT_LIMIT, source.columns.encoding)
    start = "\n".join(text[:MARKDOWN_HEAD].splitlines()) + "\n"
    front = re.match(r"--- *\n(.*?)\n---\s", start, re.DOTALL)
    heading = re.match(r"\s*#[^\S\n]+(.+)", start[front.end() if front else 0 :])
    metadata = {"title": heading[1].strip()} if heading else {}
    for key, value in re.findall(r"^(title|date|url): +(\S.*)", front[1] if front else "", re.M):
        metadata[key] = value.strip().strip("\"'")
    yield source.dated(Document(text, source.name, metadata=metadata))


def read_docx(source: InputFile) -> Iterator[Document]:
    """Read the text with changes accepted, including tables, text boxes and notes."""
    remedy = "Save it again as docx, with no password."
    text, data = io.StringIO(), io.BytesIO(read_bytes(source.path))
    with open_zip(source.path, data, "Word document", remedy) as archive:
        parts = [BODY, *(name for name in NOTES if name in archive.namelist())]
        check_size(source.path, archive, parts, LINE_LIMIT)
        for name in parts:
            with archive.open(name) as stream:
                _copy_text(stream, text)
    if not (words := text.getvalue().strip()):
        raise empty(source.path)
    yield Document(words, source.name)


def _copy_text(stream: IO[bytes], text: IO[str]) -> None:
    """Stream the text out of Word's XML, because a parsed tree takes twenty times its size."""
    open_tags = [""]  # a stack of tags, with "hidden" for any element inside a hidden one

    def start(name: str, _attributes: object) -> None:
        tag = name.rpartition(":")[2]
        open_tags.append("hidden" if tag in HIDDEN or open_tags[-1] == "hidden" else tag)
        if len(open_tags) > MAX_DEPTH:
            raise ValueError(f"it is nested over {MAX_DEPTH} deep")
        if open_tags[-1] == "txbxContent":
            text.write("\n")

    def refuse(*_: object) -> None:
        raise ValueError("it declares entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    parser.EndElementHandler = lambda _: text.write(TAG_TEXT.get(open_tags.pop(), ""))
    parser.CharacterDataHandler = lambda data: open_tags[-1] == "t" and text.write(data)
    parser.ParseFile(stream)
