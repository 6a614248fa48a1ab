"""Results for spreadsheets: one row a finding, in CSV or xlsx. No cell is ever a formula."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

from vihje.document import FINDINGS, Document
from vihje.formats.rows import CONTEXT, CONTROLS, cells, columns, findings

# All layers share the columns of one sheet, where what was found is always under `label`.
LABELS = {"text": "label", "name": "label"}
FOUND = dict.fromkeys(LABELS.get(n, n) for kind in FINDINGS.values() for n in columns(kind))
HEADER = ["id", "language", "excerpt", "layer", *FOUND, *CONTEXT, "metadata", "error"]
PLACES = {name: at for at, name in enumerate(HEADER)} | dict.fromkeys(LABELS, HEADER.index("label"))
EXCERPT = 80
# Where a formula may begin. A Finnish or Estonian Excel splits the lines of a CSV at semicolons.
FORMULA = re.compile(r"""^(?=\s*[=+@-])|(?<=;)(?="?[=+@-])""")
SHEET_ROWS = 1_048_576 - 1  # below the header
Cell = str | int | float | None
Sheet = tuple[Mapping[str, int], Iterable[Sequence[Cell]]]  # the columns' widths by name, and rows


def write_csv(
    documents: Iterable[Document], file: TextIO, dialect: str = "excel", start: str = ""
) -> None:
    shown = partial(CONTROLS.sub, "\ufffd") if file.isatty() else str
    rows = _rows(documents, lambda cell: escape_formula(shown(cell)))
    first = list(islice(rows, 1))  # input that cannot be read fails before any output
    file.write(start)
    csv.writer(file, dialect).writerows(chain([HEADER], first, rows))


def escape_formula(cell: str) -> str:
    """After an apostrophe, a spreadsheet does not run a cell as a formula."""
    return FORMULA.sub("'", cell) if ";" in cell or not cell[:1].isalnum() else cell


def write_xlsx(documents: Iterable[Document], file: TextIO) -> None:
    widths = {name: 36 if name in ("excerpt", "label", "uri", "title") else 14 for name in HEADER}
    write_sheets(file.buffer, {"Findings": (widths, _rows(documents, str))})


def write_sheets(stream: BinaryIO, sheets: Mapping[str, Sheet]) -> None:
    """A workbook with a sheet for each table. When one is full, the rows go on in another."""
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook

    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with Workbook(stream, options) as book:
            for name, (widths, rows) in sheets.items():
                sheet = _new_sheet(book, name, widths)
                for number, row in enumerate(rows):
                    full, at = divmod(number, SHEET_ROWS)
                    if full and not at:
                        sheet = _new_sheet(book, f"{name} {full + 1}", widths)
                    _write_row(sheet, at + 1, row)


def _new_sheet(book: Any, name: str, widths: Mapping[str, int]) -> Any:
    sheet = book.add_worksheet(name)
    for column, width in enumerate(widths.values()):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, widths, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def _write_row(sheet: Any, at: int, row: Sequence[Cell]) -> None:
    for column, cell in enumerate(row):
        # A spreadsheet rounds a number of more than 15 digits, which may be an id.
        if isinstance(cell, (int, float)) and abs(cell) < 1e15:
            sheet.write_number(at, column, cell)
        elif cell:
            sheet.write_string(at, column, str(cell).encode(errors="backslashreplace").decode())


def _rows(documents: Iterable[Document], as_text: Callable[[str], str]) -> Iterator[list[Any]]:
    """One row for each finding, and one for a document that has none."""

    def filled(row: list[Any], values: dict[str, Any]) -> list[Any]:
        row = row.copy()
        for name, value in values.items():
            row[PLACES[name]] = as_text(value) if isinstance(value, str) else value
        return row

    for number, document in enumerate(documents):
        shared = filled([None] * len(HEADER), _shared(document, number))
        rows = [
            filled(shared, {"layer": layer, **cells(finding)})
            for layer in FINDINGS
            for finding in findings(document, layer)
        ]
        yield from rows or [shared]


def _shared(document: Document, number: int) -> dict[str, Any]:
    rest = {key: value for key, value in document.metadata.items() if key not in CONTEXT}
    return {
        "id": number if document.id is None else document.id,
        "language": document.language,
        "excerpt": " ".join(document.text[:EXCERPT].split()),
        **{key: str(value) for key in CONTEXT if (value := document.metadata.get(key))},
        "metadata": json.dumps(rest, ensure_ascii=False, default=str) if rest else None,
        "error": document.error,
    }
