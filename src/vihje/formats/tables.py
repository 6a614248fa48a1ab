"""The one reader of tables. It finds the separator or the sheet, and the header below any title."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from vihje.errors import VihjeError, problem
from vihje.formats.decoding import File, read_bytes, read_lines, suffix
from vihje.formats.delimited import ANNIF, DIALECTS, Dialect, Row

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS)
HEAD = 100  # the lines in which the header is looked for
URI = re.compile(r"\s*(<[A-Za-z][\w+.-]*:[^\s<>]+>|(https?://|urn:)\S)")
IsWanted = Callable[[str], object]


def plain(name: object) -> str:
    """A column's name as names are compared: `Subject URIs ` is `subject_uris`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", str(name)).strip().casefold())


@dataclass(frozen=True)
class Table:
    path: File
    sheet: str  # empty but in a workbook
    header: list[str]  # empty if no row has a wanted name
    head: list[list[str]]  # the first few of `rows`, to tell what a table with no header holds
    rows: Iterator[Row]  # all below the header but the blank ones, streamed

    def place(self, line: int) -> str:
        return f"sheet '{self.sheet}', row {line}" if self.sheet else f"line {line}"

    def record(self, line: int, cells: list[str]) -> dict[str, str]:
        """A row's cells by column. Cells to spare are an error, as the rest may have moved."""
        spare = len(cells) - len(self.header)
        if spare > 0 and not self.sheet and "".join(cells[-spare:]).strip():
            cause = f"there are {len(cells)} cells, but {len(self.header)} columns"
            remedy = "Put quotes around a cell that holds the separator."
            raise problem(self.path, cause, remedy, self.place(line))
        record = dict(zip(self.header, chain(cells, [""] * -spare), strict=False))
        record.pop("", None)
        return record

    def misfit(self, cause: str, remedy: str) -> VihjeError:
        """The error for a table that lacks a column, which lists those that it has."""
        names = self.header or max(self.head, key=_filled, default=[])
        found = ", ".join(f"{name.strip()!r:.40}" for name in names[:50] if name.strip())
        return problem(self.path, f"{cause}; the columns are {found}", remedy)


def read_tables(path: File, is_wanted: IsWanted) -> list[Table]:
    """The table in a CSV or TSV file, or those on the sheets of a workbook.

    The header is the row with the most names that `is_wanted`, which gets each as `plain` gives it.
    If no row has any, one table with no header comes back. Cells are always strings:

        for table in read_tables(path, {"nimi", "name"}.__contains__):
            if not table.header:
                raise table.misfit("no column is called 'name'", "Rename the column of names.")
            for line, cells in table.rows:
                record = table.record(line, cells)
    """
    if suffix(path) in WORKBOOKS:
        tables = [_table(path, name, rows, is_wanted) for name, rows in _sheets(path)]
    else:
        tables = [_table(path, "", _delimited(path, is_wanted), is_wanted)]
    if not any(table.header or table.head for table in tables):
        raise problem(path, "the file is empty", "Give one that has rows.")
    return [t for t in tables if t.header] or [max(tables, key=lambda t: _shape(t.head))]


def _table(path: File, sheet: str, rows: Iterable[Row], is_wanted: IsWanted) -> Table:
    filled = (row for row in rows if any(map(str.strip, row[1])))
    head: list[Row] = []
    try:
        head.extend(islice(filled, HEAD))
    except VihjeError as error:  # the rows above a fault are good, and come first
        if not head:
            raise
        filled = (row for row in _raising(error))
    fits = [_fit(cells, is_wanted) for _, cells in head]
    header = []
    if fits and max(fits)[0]:
        at = fits.index(max(fits))
        header, head = _distinct(head[at][1]), head[at + 1 :]
    return Table(path, sheet, header, [cells for _, cells in head], chain(head, filled))


def _raising(error: VihjeError) -> Iterator[Row]:
    yield from ()
    raise error


def _delimited(path: File, is_wanted: IsWanted) -> Iterator[Row]:
    lines = read_lines(path)
    head = list(islice(lines, HEAD))
    samples: dict[Dialect, list[list[str]]] = {}
    for dialect in ANNIF, *DIALECTS:
        sample = samples[dialect] = []
        with suppress(VihjeError):  # the head may end inside a cell
            sample.extend(cells for _, cells in dialect.split(head, path))

    def fit(dialect: Dialect) -> tuple[int, ...]:
        rows = (c for c in samples[dialect] if _fit(c, is_wanted)[0])
        return max(((*_fit(c, is_wanted), _unspaced(c)) for c in rows), default=())

    best = max(DIALECTS, key=fit)
    if not fit(best):
        best = max(samples, key=lambda dialect: _shape(samples[dialect]))
    return best.split(chain(head, lines), path)


def _sheets(path: File) -> list[tuple[str, Iterator[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        sheets = [
            (name, book.get_sheet_by_name(name).to_python(skip_empty_area=False))
            for name in book.sheet_names
        ]
    except CalamineError as error:
        remedy = "Save it again as xlsx, with no password."
        raise problem(path, f"the workbook cannot be read ({error})", remedy) from error
    return [(name, enumerate(([*map(_cell, r)] for r in rows), 1)) for name, rows in sheets]


def _cell(value: object) -> str:
    """A spreadsheet keeps the code 10421629 as the number 10421629.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _fit(cells: Sequence[str], is_wanted: IsWanted) -> tuple[int, bool]:
    """How much a row looks like the header. Of equals the first wins, unless it is a lone title."""
    if any(map(URI.match, cells)):
        return 0, False
    names = {plain(cell) for cell in cells if len(cell) < 200}
    return sum(1 for name in names if is_wanted(name)), _filled(cells) > 1


def _shape(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How much rows look like a table: URIs in cells of their own, or else a steady width."""
    wide = [cells for cells in rows if _filled(cells) > 1]
    widths = [len(cells) for cells in wide]
    steady = max(map(widths.count, widths), default=0)
    return sum(any(map(URI.match, cells)) for cells in wide), steady * (2 * steady >= len(rows))


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _unspaced(cells: Sequence[str]) -> bool:
    return len(cells) < 2 or not all(cell.startswith(" ") for cell in cells[1:])


def _distinct(cells: Sequence[str]) -> list[str]:
    """Names for the columns, so that one which repeats a name does not hide the first."""
    names: dict[str, str] = {}
    for number, name in enumerate(map(str.strip, cells), 1):
        names[f"{name} {number}" if not name or name in names else name] = name
    return [unique if name else "" for unique, name in names.items()]
