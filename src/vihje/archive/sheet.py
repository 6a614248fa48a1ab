"""Search results for a spreadsheet: a row for each story."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from vihje.archive.facets import events_of, sentiment_of, topics_of
from vihje.archive.stored import Stored
from vihje.document import SENTIMENTS
from vihje.formats.sheets import Cell, Sheet, escape_formula, write_sheets

WIDTHS = {
    **{"number": 8, "date": 11, "title": 50, "sources": 24, "urls": 24, "language": 9},
    **{"topics": 20, "subjects": 36, "organisations": 36},
    **dict.fromkeys(SENTIMENTS, 24),
    **{"events": 36, "copies": 10, "text": 80},
}


def write_sheet(sheet: Sheet, stream: BinaryIO, kind: str) -> None:
    """Write xlsx, TSV or CSV. The last two get a byte order mark so that Excel reads UTF-8."""
    if kind == "xlsx":
        return write_sheets(stream, {"Stories": sheet})
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), delimiter=",\t"[kind == "tsv"])
    writer.writerow(sheet[0])
    rows = ([escape_formula(str(cell or "")) for cell in row] for row in sheet[1])
    return writer.writerows(rows)


def story_row(stored: Stored, copies: Sequence[Stored]) -> list[Cell]:
    document, sources = stored.document, [s for one in (stored, *copies) for s in one.sources]
    named = document.organisations or []
    return [
        *(stored.number, stored.date, stored.title),
        _joined(source.name or source.id for source in sources),
        _joined(source.url for source in sources),
        document.language,
        _joined(topics_of(document)),
        _joined(one.label or one.uri for one in document.subjects or []),
        _joined(f"{one.name} ({one.code})" if one.code else one.name for one in named),
        *(_joined(one.name for one in named if sentiment_of(one) == name) for name in SENTIMENTS),
        _joined(f"{one.name}: {kind}" for one in named for kind in events_of(one)),
        _joined(one.number for one in copies),
        document.text,
    ]


def _joined(values: Iterable[object]) -> str:
    return "; ".join(dict.fromkeys(str(value) for value in values if value))
