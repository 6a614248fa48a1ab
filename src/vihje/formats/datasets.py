"""Files that hold many documents: tables, Annif's corpora, JSON and JSONL."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import LIMIT, read_lines, suffix, too_large
from vihje.formats.records import NAMES, Misfit, Source, layout, subjects_in, unreadable
from vihje.formats.tables import URI, Table, plain, read_tables

# pandas writes NaN for a missing value, and people leave tabs in strings.
DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
SPACE = re.compile(r"\s*")


def read_table(source: Source) -> Iterator[Document]:
    wanted = {*map(plain, source.columns.text or NAMES["text"])}
    tables = read_tables(source.path, wanted.__contains__)
    for table in tables:
        if table.header:
            yield from _named(source, table, table.sheet if len(tables) > 1 else "")
        elif _is_annif(source, table):
            yield from _annif(source, table)
        else:
            name = (source.columns.text or NAMES["text"])[0]
            raise table.misfit(f"no column is called {name!r}", Misfit.REMEDY)


def _named(source: Source, table: Table, sheet: str) -> Iterator[Document]:
    try:
        layout(tuple(table.header), source.columns)
    except Misfit as error:
        raise table.misfit(str(error), Misfit.REMEDY) from error
    for line, cells in table.rows:
        own_id = source.row_id(line, sheet)
        try:
            yield source.document(table.record(line, cells), table.place(line), own_id)
        except VihjeError as error:
            yield unreadable(error, own_id)


def _is_annif(source: Source, table: Table) -> bool:
    """Texts with URIs after them and no header, or in a TSV file texts alone."""
    rows = [[cell for cell in cells if cell.strip()] for cells in table.head]
    wide = [cells for cells in rows if len(cells) > 1]
    if wide:
        return bool(URI.match(wide[0][-1]))
    bare = all(len(cells) == 1 or not cells[-1] for cells in table.head)
    return bare and suffix(source.path) == ".tsv" and not source.columns.text


def _annif(source: Source, table: Table) -> Iterator[Document]:
    for line, cells in table.rows:
        while not cells[-1].strip():
            cells.pop()
        gold = subjects_in(cells.pop()) if len(cells) > 1 and URI.match(cells[-1]) else []
        yield Document("\t".join(cells), f"{source.name}:{line}", subjects=gold)


def read_json(source: Source, lines: Iterable[str] | None = None) -> Iterator[Document]:
    """JSONL is streamed, and a broken line spoils only itself. Other JSON is read whole."""
    numbered = enumerate(lines or read_lines(source.path), 1)
    start, first = next((item for item in numbered if item[1].strip()), (0, ""))
    if not first:
        raise problem(source.path, "the file is empty", "Give one that has records.")
    if _is_whole(source, first):
        text = joined(source, chain("\n" * (start - 1), [first], (line for _, line in numbered)))
        for number, item in enumerate(_records(source, text), 1):
            yield _document(source, item, f"record {number}", number)
        return
    for number, line in chain([(start, first)], numbered):
        try:
            items = list(_records(source, line.rstrip(), number))
        except VihjeError as error:
            yield unreadable(error, source.row_id(number))
        else:
            yield from (_document(source, item, f"line {number}", number) for item in items)


def joined(source: Source, lines: Iterable[str]) -> str:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) > LIMIT:
            raise too_large(source.path)
    return "".join(parts)


def _is_whole(source: Source, first: str) -> bool:
    """Whether the first line is an array or a wrapper, or else the start of a longer value."""
    try:
        value = DECODER.decode(first)
    except (ValueError, RecursionError):
        return suffix(source.path) == ".json" or first.strip() == "{" or first.lstrip()[0] == "["
    return len(_unwrapped(source, value)) != 1


def _records(source: Source, text: str, line: int = 1) -> Iterator[Any]:
    at = 0
    while (space := SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = DECODER.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            place = f"line {line + getattr(error, 'lineno', 1) - 1}"
            cause = f"the JSON is broken ({getattr(error, 'msg', error)})"
            raise problem(source.path, cause, "Mend it there.", place) from error
        yield from _unwrapped(source, value)


def _unwrapped(source: Source, value: Any) -> list[Any]:
    """The records of an array, or of a reply such as `{"count": 2, "articles": [...]}`."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and not _fits(source, value):
        for part in value.values():
            if isinstance(part, list) and part and _fits(source, part[0]):
                return part
    return [value]


def _fits(source: Source, value: Any) -> bool:
    try:
        return isinstance(value, dict) and bool(layout(tuple(value), source.columns))
    except Misfit:
        return False


def _document(source: Source, item: Any, place: str, number: int) -> Document:
    own_id = source.row_id(number)
    try:
        if isinstance(item, str):
            return Source(source.path, source.name).document({"text": item}, place, own_id)
        if isinstance(item, dict):
            return source.document(item, place, own_id)
        raise problem(source.path, f"{item!r:.40} is no record", 'Write {"text": "..."}.', place)
    except VihjeError as error:
        return unreadable(error, own_id)
