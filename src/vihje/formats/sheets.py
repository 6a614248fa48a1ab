"""Results for spreadsheets: one row a finding, in CSV or xlsx. No cell is ever a formula."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TextIO

from vihje.document import FINDINGS, Document
from vihje.formats.rows import CONTEXT, cells, columns

# All layers share the columns of one sheet, where what was found is always under `label`.
LABELS = {"text": "label", "name": "label"}
FOUND = dict.fromkeys(LABELS.get(n, n) for kind in FINDINGS.values() for n in columns(kind))
HEADER = ["id", "language", "excerpt", "layer", *FOUND, *CONTEXT, "metadata", "error"]
EXCERPT = 80
SHEET_ROWS = 1_048_576 - 1  # below the header


def write_csv(documents: Iterable[Document], file: TextIO, dialect: str = "excel") -> None:
    rows = _rows(documents)
    first = list(islice(rows, 1))  # input that cannot be read fails before any output
    csv.writer(file, dialect).writerows(map(_inert, row) for row in chain([HEADER], first, rows))


def _inert(cell: Any) -> Any:
    """After an apostrophe, a spreadsheet does not run a cell as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def write_xlsx(documents: Iterable[Document], file: TextIO) -> None:
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook

    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with Workbook(file.buffer, options) as book:
            sheet = _new_sheet(book)
            for number, row in enumerate(_rows(documents)):
                if number and number % SHEET_ROWS == 0:
                    sheet = _new_sheet(book)
                _write_row(sheet, number % SHEET_ROWS + 1, row)


def _write_row(sheet: Any, at: int, row: list[Any]) -> None:
    for column, cell in enumerate(row):
        # A spreadsheet rounds a number of more than 15 digits, which may be an id.
        if isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 1e15):
            sheet.write_number(at, column, cell)
        elif cell:
            sheet.write_string(at, column, str(cell).encode(errors="backslashreplace").decode())


def _new_sheet(book: Any) -> Any:
    sheet = book.add_worksheet()
    for column, name in enumerate(HEADER):
        sheet.set_column(column, column, 36 if name in ("excerpt", "label", "uri", "title") else 14)
    sheet.write_row(0, 0, HEADER, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def _rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """One row for each finding, and one for a document that has none."""
    for number, document in enumerate(documents):
        rest = {key: value for key, value in document.metadata.items() if key not in CONTEXT}
        shared = {
            "id": number if document.id is None else document.id,
            "language": document.language,
            "excerpt": " ".join(document.text[:EXCERPT].split()),
            **{key: str(value) for key in CONTEXT if (value := document.metadata.get(key))},
            "metadata": json.dumps(rest, ensure_ascii=False, default=str) if rest else None,
            "error": document.error,
        }
        findings = [
            {"layer": layer} | {LABELS.get(name, name): v for name, v in cells(finding).items()}
            for layer in FINDINGS
            for finding in getattr(document, layer) or ()
        ]
        for finding in findings or [{}]:
            yield [*map((shared | finding).get, HEADER)]
