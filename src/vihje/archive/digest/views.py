"""A digest as a page, a workbook, text, JSON or JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

from rich.text import Text

from vihje.archive.digest.messages import Message
from vihje.archive.digest.report import Digest, Item
from vihje.archive.view import print_blocks, sentiment_text, source_text
from vihje.formats.sheets import Cell, Sheet, write_sheets
from vihje.formats.view import safe_text

STYLE = Path(__file__).with_name("digest.css")
COLUMNS = {"company": 30, "code": 12, "sentiment": 10, "probability": 11, "trouble": 24}
COLUMNS |= {"sentence": 80, "title": 40, "date": 18, "source": 18, "link": 40, "also in": 30}
COLUMNS |= {"document": 10, "note": 50, "status": 16, "subsidiary of": 24, "seen": 6}


def render_html(digest: Digest) -> str:
    """One `div`, which the web app shows too."""
    return str(_template("digest.html").render(digest=digest))


def write_html(digest: Digest, stream: BinaryIO) -> None:
    page = _template("page.html").render(digest=digest, style=STYLE.read_text("utf-8"))
    stream.write(page.encode(errors="replace"))


def write_xlsx(digest: Digest, stream: BinaryIO) -> None:
    sheets: dict[str, Sheet] = {}
    for section, items in digest.sections.items():
        rows, columns = [*map(_row, items)], COLUMNS
        if section == "unsure":
            rows = [[str(item.doubt), *row] for item, row in zip(items, rows, strict=True)]
            columns = {"doubt": 40} | COLUMNS
        elif section == "bad" and digest.unjudged:  # on the sheet that opens, where it is seen
            rows += [[], [str(_unjudged(digest))]]
        sheets[str(Message(section))] = columns, rows
    if notes := [[*client, str(note)] for client, note in digest.notes]:
        sheets[str(Message("notes"))] = {"name": 30, "code": 12, "place": 24, "note": 70}, notes
    sheets["Summary"] = {"summary": 90}, ([line] for line in _summary_lines(digest))
    write_sheets(stream, sheets)


def write_json(digest: Digest, stream: BinaryIO) -> None:
    _dump(_summary(digest) | {"items": _records(digest)}, stream)


def write_jsonl(digest: Digest, stream: BinaryIO) -> None:
    """If some stories could not be judged, a last line says so. It has an item's keys too."""
    empty = dict.fromkeys([*(field.name for field in fields(Item)), "trouble"])
    summary = [empty | {"section": "summary"} | _summary(digest)] if digest.unjudged else []
    for record in *_records(digest), *summary:
        _dump(record, stream)


def write_text(digest: Digest, stream: BinaryIO) -> None:
    blocks: list[Iterable[Text]] = [map(Text, _summary_lines(digest))]
    for section, items in digest.sections.items():
        heading = Text(f"{Message(section)}: {len(items) or 'none'}", "bold cyan")
        blocks += [[heading], *map(_lines, items)]
    if notes := [safe_text(f"{c.place}, {c.name or c.code}: {note}") for c, note in digest.notes]:
        blocks.append([Text(str(Message("notes")), "bold cyan"), *notes])
    print_blocks(blocks, stream)


@cache
def _template(name: str) -> Any:
    from jinja2 import Environment, PackageLoader

    loader = PackageLoader(__package__, ".")
    pages = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.globals.update(Message=Message, unjudged=_unjudged, by_company=_by_company)
    return pages.get_template(name)


def _unjudged(digest: Digest) -> Message:
    return Message("unjudged", count=digest.unjudged) if digest.unjudged else Message("all_judged")


def _summary_lines(digest: Digest) -> list[str]:
    totals = Message("totals", clients=digest.clients, stories=digest.stories)
    return [f"Since {digest.since.astimezone():%Y-%m-%d %H:%M}. {totals}", str(_unjudged(digest))]


def _summary(digest: Digest) -> dict[str, object]:
    notes = [client._asdict() | {"note": str(note)} for client, note in digest.notes]
    counts = {name: getattr(digest, name) for name in ("clients", "stories", "unjudged")}
    return {"since": digest.since.isoformat(), **counts, "notes": notes}


def _records(digest: Digest) -> list[dict[str, object]]:
    return [
        vars(item) | {"trouble": item.trouble, "doubt": str(item.doubt or "")}
        for items in digest.sections.values()
        for item in items
    ]


def _dump(record: object, stream: BinaryIO) -> None:
    line = json.dumps(record, ensure_ascii=False, default=vars)
    stream.write(line.encode(errors="replace") + b"\n")


def _lines(item: Item) -> Iterator[Text]:
    kind = Message("read_it") if item.section == "unread" else item.sentiment
    label = sentiment_text(
        ", ".join(item.events) or str(kind), "negative" if item.events else str(kind)
    )
    numbers = " ".join(f"#{number}" for number in (item.number, *item.copies))
    details = safe_text(f"{item.code or ''} {numbers} {_when(item)}{' seen' * item.is_seen}", "dim")
    yield Text("  ").join([safe_text(item.company, "bold"), label, details])
    status = item.status and Message(f"status.{item.status}")
    parent = item.parent and Message("subsidiary", name=item.parent)
    for note in filter(None, [status, parent, item.doubt, _later(item)]):
        yield safe_text(str(note), "yellow")
    yield safe_text(item.sentence)
    yield from filter(None, map(source_text, item.sources))


def _row(item: Item) -> list[Cell]:
    first, *others = item.sources
    also = " ".join(str(one.url or one.name or one.id or "") for one in others)
    sentiment = str(Message("read_it")) if item.section == "unread" else item.sentiment
    return [
        *(item.company, item.code, sentiment, item.probability, ", ".join(item.events)),
        *(item.sentence, item.title, _when(item), first.name or first.id, first.url, also),
        *(item.number, _later(item), item.status, item.parent, "yes" * item.is_seen),
    ]


def _when(item: Item) -> str:
    return item.date if item.is_dated else f"arrived {item.date}"


def _later(item: Item) -> str:
    return str(Message("later", number=item.later)) if item.later else ""


def _by_company(items: Iterable[Item]) -> list[list[Item]]:
    """The companies in the order of their first items."""
    own: dict[str, list[Item]] = {}
    for item in items:
        own.setdefault(item.code or item.company, []).append(item)
    return [*own.values()]


WRITERS: dict[str, Callable[[Digest, BinaryIO], None]] = {
    "html": write_html,
    "xlsx": write_xlsx,
    "text": write_text,
    "json": write_json,
    "jsonl": write_jsonl,
}
