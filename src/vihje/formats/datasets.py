"""Files that hold many documents: tables, Annif's corpora, JSON and JSONL."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import LINE_LIMIT, UNREADABLE, empty, suffix, too_large, undecodable
from vihje.formats.delimited import BrokenRow
from vihje.formats.dublin_core import TITLE, from_row
from vihje.formats.records import (
    ALIASES,
    COLUMN_REMEDY,
    InputFile,
    key_roles,
    subjects_in,
    unreadable,
)
from vihje.formats.tables import URI, Table, column_key, listed, read_tables

# pandas writes NaN for a missing value, and people leave tabs in strings.
DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
SPACE = re.compile(r"\s*")
SAMPLE = 1000  # if this many first records all lack a key, its name is taken to be wrong
Item = tuple[int, str, Any]  # a number for its id, its place, and the value or a VihjeError


def read_table(source: InputFile) -> Iterator[Document]:
    columns = source.columns
    wanted = {*map(column_key, columns.text or ALIASES["text"])}

    def is_wanted(name: str) -> object:
        return name in wanted or (not columns.text and TITLE.fullmatch(name))

    def lacking(table: Table) -> str | None:
        return columns.lacking([*table.header, "text"] if _is_dspace(table) else table.header)

    tables = read_tables(source.path, is_wanted, encoding=columns.encoding, documents=True)
    for table in tables:
        if not lacking(table) or _is_annif(source, table):
            yield from _rows(source, table, table.sheet if len(tables) > 1 else "")
            continue
        error = table.column_error(f"no column is called {lacking(table)!r}", COLUMN_REMEDY)
        if all(map(lacking, tables)):
            raise error
        yield unreadable(error, f"{source.name}:{table.sheet}")


def _rows(source: InputFile, table: Table, sheet: str) -> Iterator[Document]:
    make = from_row if _is_dspace(table) else InputFile.document
    for line, cells in table.all_rows:
        default_id = source.row_id(line, sheet)
        try:
            if table.header or isinstance(cells, BrokenRow):
                yield make(source, table.record(line, cells), table.place(line), default_id)
            else:
                yield _annif(cells, default_id)
        except VihjeError as error:
            yield unreadable(error, default_id)


def _is_dspace(table: Table) -> bool:
    return any(map(TITLE.fullmatch, table.header))


def _is_annif(source: InputFile, table: Table) -> bool:
    """Detect Annif's corpus format: no header, and texts followed by URIs, or a TSV of texts."""
    rows = ([cell for cell in cells if cell.strip()] for cells in table.head)
    if wide := [cells for cells in rows if len(cells) > 1]:
        pairs = sum(len(cells) == 2 for cells in wide)
        return not table.header and bool(URI.match(wide[0][-1])) and 2 * pairs >= len(wide)
    is_bare = all(len(cells) == 1 or not cells[-1] for cells in table.head)
    return is_bare and suffix(source.path) == ".tsv" and not (table.header or source.columns.text)


def _annif(cells: list[str], default_id: str) -> Document:
    while not cells[-1].strip():
        cells.pop()
    has_gold = len(cells) > 1 and (cells[-1][0] == "<" or URI.match(cells[-1]))
    gold = subjects_in(cells.pop()) if has_gold else []
    return Document("\t".join(cells), default_id, subjects=gold)


def read_json(source: InputFile, lines: Iterable[str] | None = None) -> Iterator[Document]:
    items = _items(source, lines or source.lines())
    for number, place, item in chain(_checked_head(source, items), items):
        if isinstance(item, dict):
            yield source.document_or_error(item, place, number)
        elif isinstance(item, str):
            yield InputFile(source.path, "").document({"text": item}, place, source.row_id(number))
        elif isinstance(item, VihjeError):
            yield unreadable(item, source.row_id(number))
        else:
            cause, remedy = f"{item!r:.40} is not a record", 'Write {"text": "..."}.'
            yield unreadable(problem(source.path, cause, remedy, place), source.row_id(number))


def _checked_head(source: InputFile, items: Iterator[Item]) -> list[Item]:
    """Read ahead until a record has the required keys, and raise an error if none does."""
    head: list[Item] = []
    keys: dict[str, None] = {}
    for number, place, item in islice(items, SAMPLE):
        head.append((number, place, item))
        keys |= dict.fromkeys(item if isinstance(item, dict) else ())
        if isinstance(item, str) or not source.columns.lacking(keys):
            return head
    if head and isinstance(head[0][2], VihjeError) and not keys:
        raise head[0][2]
    if head:
        cause = f"no record has {source.columns.lacking(keys)!r}; the keys are {listed(keys)}"
        raise problem(source.path, cause, COLUMN_REMEDY, code="column")
    return head


def _items(source: InputFile, lines: Iterable[str]) -> Iterator[Item]:
    """Yield the JSON values. JSONL is streamed line by line, and other JSON is read at once."""
    numbered = enumerate(lines, 1)
    start, first = next((item for item in numbered if item[1].strip()), (0, ""))
    if not first:
        raise empty(source.path)
    if _is_single_value(source, first):
        text = join_lines(source, chain([first], (line for _, line in numbered)), start)
        for number, item in enumerate(_records(source, text, start), 1):
            yield number, f"record {number}", item
        return
    for number, line in chain([(start, first)], numbered):
        try:
            if UNREADABLE in line:
                raise undecodable(source.path, number)
            items = list(_records(source, line.rstrip(), number))
        except VihjeError as error:
            items = [error]
        yield from ((number, f"line {number}", item) for item in items)


def join_lines(source: InputFile, lines: Iterable[str], start: int = 1) -> str:
    text, size = io.StringIO(newline=""), 0
    for number, line in enumerate(lines, start):
        if UNREADABLE in line:
            raise undecodable(source.path, number)
        if (size := size + text.write(line)) > LINE_LIMIT:
            raise too_large(source.path, limit=LINE_LIMIT)
    return text.getvalue()


def _is_single_value(source: InputFile, first: str) -> bool:
    """Tell by the first line whether the file is one JSON value and not JSONL."""
    try:
        value = DECODER.decode(first)
    except (ValueError, RecursionError):
        return suffix(source.path) == ".json" or first.strip() == "{" or first.lstrip()[0] == "["
    return len(_unwrapped(source, value)) != 1


def _records(source: InputFile, text: str, line: int) -> Iterator[Any]:
    at = 0
    while (space := SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = DECODER.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            place = f"line {line + getattr(error, 'lineno', 1) - 1}"
            fault = "it is nested too deep" if isinstance(error, RecursionError) else error
            cause = f"the JSON is broken ({getattr(error, 'msg', fault)})"
            raise problem(source.path, cause, "Mend it there.", place) from error
        yield from _unwrapped(source, value)


def _unwrapped(source: InputFile, value: Any) -> list[Any]:
    """The records of an array, or of a reply such as `{"count": 2, "articles": [...]}`."""
    if not isinstance(value, dict) or _has_text(source, value):
        return value if isinstance(value, list) else [value]
    arrays = (part for part in value.values() if isinstance(part, list) and part)
    return next((array for array in arrays if _has_text(source, array[0])), [value])


def _has_text(source: InputFile, value: Any) -> bool:
    return isinstance(value, dict) and bool(key_roles(tuple(value), source.columns)[0])
