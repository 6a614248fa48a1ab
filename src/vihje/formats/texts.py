"""Plain text and Markdown, and the gold file that may lie beside any document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.decoding import TEXT_LIMIT, read_lines, read_text
from vihje.formats.records import InputFile, subjects_named
from vihje.formats.tables import URI

GOLD = ".tsv", ".key"  # beside a document of the same name; the first has URIs and is preferred
MARKDOWN_HEAD = 20_000  # characters in which front matter and the title are looked for


def read_plain(source: InputFile) -> Iterator[Document]:
    yield Document(read_text(source.path, TEXT_LIMIT, source.columns.encoding), source.name)


def gold_files(document: Path) -> list[Path]:
    """The files of subjects beside a document. A table or a Keynote file of its name is not one."""
    beside = (document.with_suffix(ending) for ending in GOLD)
    return [path for path in beside if path.is_file() and _is_gold(path)]


def _is_gold(path: Path) -> bool:
    try:
        first = next(filter(str.strip, read_lines(path)), "")
    except VihjeError as error:
        return error.code != "unsupported"  # so that the document reports the fault
    return path.suffix == ".key" or bool(URI.match(first)) or "\t" not in first


def with_gold(document: Document, source: InputFile) -> Document:
    """Each line of a gold file has a URI and perhaps a label, or a label alone."""
    if not (files := gold_files(Path(source.path))):
        return document
    lines = map(str.strip, read_lines(files[0], encoding=source.columns.encoding))
    return replace(document, subjects=subjects_named(line.split("\t")[0] for line in lines))


def read_markdown(source: InputFile) -> Iterator[Document]:
    """The markup stays in the text, so that offsets point into the file."""
    text = read_text(source.path, TEXT_LIMIT, source.columns.encoding)
    start = "\n".join(text[:MARKDOWN_HEAD].splitlines()) + "\n"
    front = re.match(r"--- *\n(.*?)\n---\s", start, re.DOTALL)
    heading = re.match(r"\s*#[^\S\n]+(.+)", start[front.end() if front else 0 :])
    metadata = {"title": heading[1].strip()} if heading else {}
    for key, value in re.findall(r"^(title|date|url): +(\S.*)", front[1] if front else "", re.M):
        metadata[key] = value.strip().strip("\"'")
    yield source.dated(Document(text, source.name, metadata=metadata))
