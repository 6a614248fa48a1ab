"""The sheets of Excel's and LibreOffice's workbooks, as rows of strings."""

import io
from collections.abc import Iterator

from vihje.errors import problem
from vihje.formats.decoding import LIMIT, File, read_bytes
from vihje.formats.delimited import Row

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
REMEDY = "Save it again as xlsx, with no password and no stray cell far from the table."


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
    from vihje.formats.zipped import check_size, open_zip

    with open_zip(path, io.BytesIO(data), "workbook", REMEDY) as archive:
        check_size(path, archive, archive.namelist(), LIMIT)
        # calamine does not stop at the stated sizes, so they are tested first.
        if damaged := archive.testzip():
            raise problem(path, f"the workbook's part {damaged!r:.60} is damaged", REMEDY)


def _cell(value: object) -> str:
    """A spreadsheet keeps the code 10421629 as the number 10421629.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
