"""Writes results as CSV or xlsx, with a row for each finding. No cell is ever a formula."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TextIO

from vihje.document import FINDINGS, Document
from vihje.formats.rows import CONTEXT, cells, columns, context, findings
from vihje.text.normalise import printable

# All layers share one sheet, where a finding's text or name goes in the column `label`.
LABELS = {"text": "label", "name": "label"}
FIELDS = dict.fromkeys(LABELS.get(n, n) for kind in FINDINGS.values() for n in columns(kind))
COLUMNS = ["id", "language", "excerpt", "layer", *FIELDS, *CONTEXT, "metadata", "error"]
# Columns added since 0.1 come last, for programs that read the others by position.
ADDED = ["events", "status", "parents", "title_mentions", "field", "source"]
HEADER = [name for name in COLUMNS if name not in ADDED] + ADDED
INDEX = {name: at for at, name in enumerate(HEADER)} | dict.fromkeys(LABELS, HEADER.index("label"))
EXCERPT = 80
# Where a formula may begin. A Finnish or Estonian Excel splits the lines of a CSV at semicolons.
FORMULA = re.compile(r"""^(?=\s*[=+@-])|(?<=;)(?="?[=+@-])""")
SHEET_ROWS = 1_048_576 - 1  # below the header
Cell = str | int | float | None
Sheet = tuple[Mapping[str, int], Iterable[Sequence[Cell]]]  # the columns' widths by name, and rows


def write_csv(
    documents: Iterable[Document], file: TextIO, dialect: str = "excel", start: str = ""
) -> None:
    shown = printable if file.isatty() else str
    rows = _rows(documents, lambda cell: escape_formula(shown(cell)))
    first = list(islice(rows, 1))  # input that cannot be read fails before any output
    file.write(start)
    csv.writer(file, dialect).writerows(chain([HEADER], first, rows))


def escape_formula(cell: str) -> str:
    """Insert an apostrophe wherever a spreadsheet would start reading a formula."""
    return FORMULA.sub("'", cell) if ";" in cell or not cell[:1].isalnum() else cell


def write_xlsx(documents: Iterable[Document], file: TextIO) -> None:
    widths = {name: 36 if name in ("excerpt", "label", "uri", "title") else 14 for name in HEADER}
    write_sheets(file.buffer, {"Findings": (widths, _rows(documents, str))})


def write_sheets(stream: BinaryIO, sheets: Mapping[str, Sheet]) -> None:
    """Write a workbook with a sheet for each table, continuing on a new sheet if one fills up."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "use_zip64": True}
    with TemporaryDirectory() as folder, Workbook(stream, options | {"tmpdir": folder}) as book:
        for name, (widths, rows) in sheets.items():
            rest, bold = iter(rows), book.add_format({"bold": True})
            for number in count(1):
                first = [*islice(rest, 1)]
                if number > 1 and not first:
                    break
                sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
                sheet.write_row(0, 0, widths, bold)
                _fill(sheet, widths.values(), islice(chain(first, rest), SHEET_ROWS))


def _fill(sheet: Any, widths: Iterable[int], rows: Iterable[Sequence[Cell]]) -> None:
    sheet.freeze_panes(1, 0)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    for at, row in enumerate(rows, 1):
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
            row[INDEX[name]] = as_text(value) if isinstance(value, str) else value
        return row

    for number, document in enumerate(documents):
        rest = {key: value for key, value in document.metadata.items() if key not in CONTEXT}
        values = {k: v if k == "id" else str(v or "") for k, v in context(document, number).items()}
        values |= {"excerpt": " ".join(document.text[:EXCERPT].split()), "error": document.error}
        values["metadata"] = json.dumps(rest, ensure_ascii=False, default=str) if rest else None
        shared = filled([None] * len(HEADER), values)
        found = ({"layer": n, **cells(one)} for n in FINDINGS for one in findings(document, n))
        yield from [filled(shared, values) for values in found] or [shared]
