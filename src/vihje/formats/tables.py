"""Reads all tables. It detects the separator or the sheet, and the header below any title rows."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, takewhile

from vihje.document import batches
from vihje.errors import VihjeError, problem
from vihje.formats.decoding import TEXT_LIMIT, UNREADABLE, File, empty, read_lines, suffix
from vihje.formats.delimited import ANNIF, DIALECTS, TABS, BrokenRow, Row
from vihje.formats.workbooks import WORKBOOKS, read_sheets
from vihje.text.normalise import label_key

log = logging.getLogger(__name__)

TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS)
HEAD, HEAD_SIZE = 100, 1_000_000  # the lines, or characters, in which the header is looked for
URI = re.compile(r"\s*(<[A-Za-z][\w+.-]*:[^\s<>]+>|(https?://|urn:)\S|(<[^\s<>]+> *)+$)")
IsWanted = Callable[[str], object]


def column_key(name: object) -> str:
    """Normalise a column's name for comparison: `Subject URIs ` becomes `subject_uris`."""
    return re.sub(r"[\s_-]+", "_", label_key(str(name)))


def listed(names: Iterable[object]) -> str:
    return ", ".join([f"{name!r:.40}" for name in names][:50]) or "none"


@dataclass(frozen=True)
class Table:
    path: File
    sheet: str  # the sheet's name in a workbook, and otherwise empty
    header: list[str]  # empty if no row has a wanted name
    head: list[list[str]]  # the first few of `rows`, to tell what a table with no header holds
    all_rows: Iterator[Row]  # the non-blank rows below the header, streamed, including broken ones

    @property
    def rows(self) -> Iterator[Row]:
        """The rows, for a reader that stops at the first `BrokenRow`."""
        for line, cells in self.all_rows:
            if isinstance(cells, BrokenRow):
                raise cells.error
            yield line, cells

    def place(self, line: int) -> str:
        return f"sheet '{self.sheet}', row {line}" if self.sheet else f"line {line}"

    def record(self, line: int, cells: list[str]) -> dict[str, str]:
        """A row's cells by column. Extra cells are an error, as the others may have shifted."""
        if isinstance(cells, BrokenRow):
            raise cells.error
        extra = len(cells) - len(self.header)
        if extra > 0 and not self.sheet and "".join(cells[-extra:]).strip():
            cause = f"there are {len(cells)} cells, but {len(self.header)} columns"
            remedy = "Put quotes around a cell that holds the separator."
            raise problem(self.path, cause, remedy, self.place(line), code="row")
        record = dict(zip(self.header, chain(cells, [""] * -extra), strict=False))
        if record.pop("", None) is not None:
            pairs = enumerate(zip(self.header, cells, strict=False), 1)
            record |= {f"column {n}": cell for n, (name, cell) in pairs if cell and not name}
        return record

    def column_error(self, cause: str, remedy: str) -> VihjeError:
        """The error for a table that lacks a column, which lists those that it has."""
        names = self.header or max(self.head, key=_filled, default=[])
        cause = f"{cause}; the columns are {listed(filter(None, map(str.strip, names)))}"
        place = self.sheet and f"sheet '{self.sheet}'"
        return problem(self.path, cause, remedy, place, code="column")


def read_tables(
    path: File,
    is_wanted: IsWanted,
    *,
    encoding: str | None = None,
    documents: bool = False,
    every_sheet: bool = False,
) -> list[Table]:
    """The table in a CSV or TSV file, or those on the sheets of a workbook.

    The header is the row in which `is_wanted` accepts the `column_key` of the most cells. If it
    accepts none, one table with no header comes back. A sheet with no header is kept if it shares
    a column with one that has, or if `every_sheet`; otherwise a warning names it.

    With `documents`, side-by-side tables are not stacked, and a headerless table has no quoting.
    """
    if suffix(path) in WORKBOOKS:
        sheets = read_sheets(path)
    else:
        sheets = [("", _delimited(path, is_wanted, encoding, documents))]
    found = (_table(path, name, rows, is_wanted, not documents) for name, rows in sheets)
    if not (tables := [table for table in found if table.header or table.head]):
        raise empty(path)
    kept = [t for t in tables if t.header] or [max(tables, key=lambda t: _score(t.head))]
    names = {column_key(name) for table in kept for name in table.header if name}
    for table in (table for table in tables if table not in kept):
        if every_sheet or not names.isdisjoint(map(column_key, chain(*table.head[:3]))):
            kept.append(table)
        else:
            message = "%s: the sheet '%s' is left out, as it has none of the columns."
            log.warning(message, path, table.sheet, extra={"code": "left-out"})
    return sorted(kept, key=tables.index)


def _table(path: File, sheet: str, rows: Iterable[Row], is_wanted: IsWanted, stack: bool) -> Table:
    filled = _without_blanks(rows)
    head = next(batches(filled, HEAD, HEAD_SIZE, lambda row: len(" ".join(row[1]))), [])
    fit, at = _find_header(head, is_wanted)
    header, head = (head[at][1], head[at + 1 :]) if fit else ([], _below_titles(head))
    if isinstance(header, BrokenRow):
        raise header.error
    rows = chain(head, filled)
    if stack and len(blocks := _side_by_side(header)) > 1:
        header = header[blocks[0]]
        rows = _without_blanks(
            (line, cells if isinstance(cells, BrokenRow) else cells[block])
            for line, cells in rows
            for block in blocks
        )
    keys = [column_key(name) for name in header if stack and is_wanted(column_key(name))]
    for key in {key for key in keys if keys.count(key) > 1}:
        message = "%s: several columns are called '%s', and only the first is read."
        log.warning(message, path, key, extra={"code": "left-out"})
    return Table(path, sheet, _distinct(header), [cells for _, cells in head], rows)


def _side_by_side(header: list[str]) -> list[slice]:
    """The columns of each table, where a header such as `name,code,name,code` repeats itself."""
    keys = [*map(column_key, header)]
    first = next(filter(None, keys), None)
    starts = [at for at, key in enumerate(keys) if key == first]
    blocks = [slice(start, end) for start, end in pairwise([*starts, None])]
    return blocks if len({tuple(filter(None, keys[block])) for block in blocks}) == 1 else []


def _delimited(path: File, is_wanted: IsWanted, encoding: str | None, raw: bool) -> Iterator[Row]:
    """Split a file by the dialect that gives the best header, or else the most regular table."""
    lines = read_lines(path, TEXT_LIMIT, encoding, lenient=True)
    head = next(batches(lines, HEAD, HEAD_SIZE, len), [])
    sample, samples = [line.replace(UNREADABLE, "?") for line in head], {}
    for dialect in ANNIF, *DIALECTS:
        rows = _without_blanks(dialect.split(sample, path))  # the head may end inside a cell
        samples[dialect] = [*takewhile(lambda row: not isinstance(row[1], BrokenRow), rows)]
    fits = {dialect: _find_header(samples[dialect], is_wanted)[0] for dialect in DIALECTS}
    best = max(fits, key=fits.__getitem__)
    if not fits[best]:
        scores = {dialect: _score([row[1] for row in rows]) for dialect, rows in samples.items()}
        best = max(scores, key=scores.__getitem__)
        if best is ANNIF and not (raw or scores[best][0]):  # Annif's files have URIs
            best = TABS
    return best.split(chain(head, lines), path)


def _without_blanks(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def _find_header(rows: Sequence[Row], is_wanted: IsWanted) -> tuple[tuple[int, ...], int]:
    """Return the best header row's score and index. Rows of several cells beat lone titles."""
    best, place = tuple[int, ...](), 0
    for at, (_, cells) in enumerate(rows):
        wanted = len({*filter(is_wanted, (column_key(c) for c in cells if len(c) < 200))})
        spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
        fit = (wanted, _filled(cells) > 1, not spaced)
        if wanted and fit > best and _starts_table(rows, at):
            best, place = fit, at
    return best, place


def _starts_table(rows: Sequence[Row], at: int) -> bool:
    """Return whether a row is a header, and not a data row that happens to contain `text`."""
    line, cells = rows[at]
    if any(URI.match(part) for cell in cells for part in cell.split("\t")):
        return False
    if at == 0:
        return True
    line_above, above = rows[at - 1]
    apart = line_above < line - 1 or above[0].startswith("#")
    regular = [len(below) == len(cells) for _, below in rows[at + 1 :]]
    return (apart or _filled(above) < max(_filled(cells), 2)) and 2 * sum(regular) >= len(regular)


def _below_titles(rows: list[Row]) -> list[Row]:
    """Drop title rows from a headerless table: leading comments, or lone cells above a gap."""
    at = next((at for at, (_, cells) in enumerate(rows) if _filled(cells) > 1), 0)
    comments = all(cells[0].startswith("#") for _, cells in rows[:at])
    return rows[at:] if comments or (at <= 3 and rows[at - 1][0] < rows[at][0] - 1) else rows


def _score(rows: Sequence[Sequence[str]]) -> tuple[int, float, int]:
    """Score a split of rows: first by cells that are URIs, then by a regular width.

    A wrong separator also leaves spaces and quotes at the starts of cells.
    """
    wide = [cells for cells in rows if _filled(cells) > 1]
    widths = [len(cells) for cells in wide]
    regular = max(map(widths.count, widths), default=0) / (len(rows) or 1)
    uris = sum(any(map(URI.match, cells)) for cells in wide)
    stray = sum(cell.startswith((" ", '"')) for cells in wide for cell in cells)
    return (uris, regular, 0 if uris else -stray) if regular >= 0.5 else (uris, 0, 0)


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _distinct(cells: Sequence[str]) -> list[str]:
    """Number repeated column names, so that a later column does not hide the first."""
    names: dict[str, str] = {}
    for number, name in enumerate(map(str.strip, cells), 1):
        names[f"{name} {number}" if not name or name in names else name] = name
    return [unique if name else "" for unique, name in names.items()]
