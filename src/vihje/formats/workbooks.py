"""The sheets of Excel's and LibreOffice's workbooks, as rows of strings."""

import io
import re
from collections.abc import Iterator

from vihje.errors import problem
from vihje.formats.decoding import LIMIT, File, read_bytes
from vihje.formats.delimited import Row
from vihje.formats.zipped import check_size, open_zip

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
REMEDY = "Save it again as xlsx, with no password."
MAX_EMPTY_CELLS = 3_000_000  # allowed in addition to ten for each filled cell
XLSX_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d[^>]*+(?<!/)>')  # of a cell that is not empty
XLSX_ROW = re.compile(rb' r="[A-Z]*(\d{1,9})')
ODS_ROWS = re.compile(rb'rows-repeated="(\d{1,9})"')
ODS_GAP = re.compile(rb'columns-repeated="(\d{1,9})"[^<]*<table:table-cell [^<]*value-type=')


def read_sheets(path: File) -> list[tuple[str, Iterator[Row]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    data = read_bytes(path)
    if data.startswith(b"PK"):
        _check_zip(path, data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names]
    except CalamineError as error:
        raise problem(path, f"the workbook cannot be read ({error})", REMEDY) from error
    grids = ((sheet.name, sheet.iter_rows() if sheet.height else ()) for sheet in sheets)
    return [(name, enumerate(([*map(_cell, row)] for row in grid), 1)) for name, grid in grids]


def _check_zip(path: File, data: bytes) -> None:
    """Refuse zip bombs and huge sparse sheets, as calamine allocates every cell to the last."""
    with open_zip(path, io.BytesIO(data), "workbook", REMEDY) as archive:
        check_size(path, archive, archive.namelist(), LIMIT)
        parts = (archive.read(name) for name in archive.namelist())  # verifies stated sizes
        sheets = [sheet for xml in parts for sheet in _extents(xml)]
    if sum(rows * columns - 10 * cells for rows, columns, cells in sheets) > MAX_EMPTY_CELLS:
        rows, columns, _ = max(sheets, key=lambda sheet: sheet[0] * sheet[1] - 10 * sheet[2])
        cause = f"a stray cell makes a sheet {rows:,} rows long and {columns:,} columns wide"
        raise problem(path, cause, "Delete that cell; Ctrl+End finds it.", code="too-large")


def _extents(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """The rows, the columns and the filled cells of each sheet in a part of an xlsx or ods file."""
    if columns := XLSX_COLUMN.findall(xml):
        letters = max({*columns}, key=lambda name: (len(name), name))
        width = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters)))
        last = XLSX_ROW.match(xml, xml.rfind(b' r="', 0, max(map(xml.rfind, (b"</c>", b":c>")))))
        yield int(last[1]) if last else 0, width, len(columns)
    for sheet in xml.split(b"<table:table ")[1:]:
        used = sheet.rpartition(b"value-type=")[0]  # all that follows is empty, and costs nothing
        rows = used.count(b"<table:table-row") + sum(map(int, ODS_ROWS.findall(used)))
        yield rows, max(map(int, ODS_GAP.findall(sheet)), default=0) + 1, used.count(b"value-type=")


def _cell(value: object) -> str:
    """Convert a cell to text. Whole numbers, such as registry codes, lose their `.0`."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
