"""Rows as an xlsx workbook, streamed. Libraries take six times as long, as they go cell by cell."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from io import TextIOWrapper
from itertools import chain, count, islice
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

Cell = str | int | float | None
Table = tuple[Mapping[str, int], Iterable[Sequence[Cell]]]  # the columns' widths by name, and rows

SHEET_ROWS = 1_048_576 - 1  # below the header
SHEET_SIZE = 1_500_000_000  # bytes, to stay clear of ZIP64 parts, which Excel is particular about
LONGEST = 32_767  # characters in a cell
# What XML cannot hold has an escape of Excel's own, and so has what looks like such an escape.
UNFIT = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
STYLES = (  # the plain one, and bold for the header
    f"<styleSheet {MAIN}><fonts>"
    '<font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
    '<cellXfs><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def write_sheets(stream: BinaryIO, tables: Mapping[str, Table]) -> None:
    """A sheet for each table, by its name. When one is full, the rows go on in another."""
    names: list[str] = []
    with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name, (widths, given) in tables.items():
            rows = iter(given)
            for number in count(1):
                first = list(islice(rows, 1))
                if number > 1 and not first:
                    break
                names.append(f"{name} {number}" if number > 1 else name)
                part = book.open(f"xl/worksheets/sheet{len(names)}.xml", "w")
                with TextIOWrapper(part, "utf-8", "backslashreplace", newline="") as sheet:
                    sheet.writelines(_sheet(widths, islice(chain(first, rows), SHEET_ROWS)))
        for name, xml in _frame(dict(enumerate(names, 1))).items():
            book.writestr(name, xml)


def _sheet(widths: Mapping[str, int], rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    yield f'<worksheet {MAIN}><sheetViews><sheetView workbookViewId="0">'
    yield '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    yield "</sheetView></sheetViews><cols>"
    for column, width in enumerate(widths.values(), 1):
        yield f'<col min="{column}" max="{column}" width="{width}" customWidth="1"/>'
    letters = [chr(64 + n // 26).strip("@") + chr(65 + n % 26) for n in range(len(widths))]
    yield '</cols><sheetData><row r="1">'
    for letter, name in zip(letters, widths, strict=True):
        yield f'<c r="{letter}1" s="1"{_cell(name)}'
    yield "</row>"
    size = 0
    for number, row in enumerate(rows, 2):
        at = str(number)
        cells = zip(letters, row, strict=True)
        xml = "".join([f'<c r="{c}{at}"{_cell(cell)}' for c, cell in cells if cell or cell == 0])
        yield f'<row r="{at}">{xml}</row>'
        if (size := size + len(xml.encode(errors="backslashreplace"))) > SHEET_SIZE:
            break
    yield "</sheetData></worksheet>"


@lru_cache(maxsize=256, typed=True)  # the rows of a document repeat much
def _cell(value: Cell) -> str:
    """The end of a cell's element. A spreadsheet would round a number, or id, of over 15 digits."""
    if isinstance(value, int | float) and abs(value) < 1e15 and not isinstance(value, bool):
        return f"><v>{value}</v></c>"
    text = UNFIT.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value)[:LONGEST])
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(text, quote=False)}</t></is></c>'


def _frame(sheets: Mapping[int, str]) -> dict[str, str]:
    """The parts that tell what and where the sheets are."""
    parts = {f"worksheets/sheet{n}.xml": "worksheet" for n in sheets} | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{name}" ContentType='
        f'"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    listed = "".join(
        f'<sheet name="{escape(name)}" sheetId="{n}" r:id="rId{n}"/>' for n, name in sheets.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType='
        f'"application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{listed}</sheets></workbook>",
        "xl/styles.xml": STYLES,
    }


def _relations(parts: Mapping[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" Target="{name}"/>'
        for number, (name, kind) in enumerate(parts.items(), 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'
