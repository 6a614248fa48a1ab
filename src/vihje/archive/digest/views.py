"""A digest as a page, a workbook, text or JSONL."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from importlib.resources import files
from typing import BinaryIO

from rich.text import Text

from vihje.archive.digest.report import Digest, Item
from vihje.archive.view import cited, marked, print_blocks, superseded
from vihje.formats.sheets import Cell, Sheet, write_sheets
from vihje.formats.view import safe_text

COLUMNS = {"company": 30, "code": 12, "sentiment": 10, "probability": 11, "trouble": 24}
COLUMNS |= {"sentence": 80, "title": 40, "date": 18, "source": 18, "link": 40, "also in": 30}
COLUMNS |= {"document": 10, "note": 50}


def write_page(digest: Digest, stream: BinaryIO) -> None:
    from jinja2 import Environment

    source = files(__package__).joinpath("digest.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    html = page.render(digest=digest, by_company=_by_company, note=_note, since=_since(digest))
    stream.write(html.encode(errors="replace"))


def write_book(digest: Digest, stream: BinaryIO) -> None:
    doubts = ([item.doubt, *_row(item)] for item in digest.unsure)
    sheets: dict[str, Sheet] = {
        "Bad news": (COLUMNS, map(_row, digest.bad)),
        "Unsure links": ({"doubt": 40} | COLUMNS, doubts),
        "Other news": (COLUMNS, map(_row, digest.other)),
    }
    if missing := [[one.name, one.code, one.place] for one in digest.missing]:
        sheets["Not in the register"] = {"name": 30, "code": 12, "place": 24}, missing
    write_sheets(stream, sheets)


def write_lines(digest: Digest, stream: BinaryIO) -> None:
    for item in *digest.bad, *digest.unsure, *digest.other:
        stream.write(json.dumps(asdict(item), ensure_ascii=False).encode(errors="replace") + b"\n")


def write_text(digest: Digest, stream: BinaryIO) -> None:
    watched = f"{digest.clients:,} watched, in {digest.stories:,} stories"
    blocks: list[Iterable[Text]] = [[Text(f"{watched} that arrived since {_since(digest)}", "dim")]]
    parts = {"Bad news": digest.bad, "Unsure links": digest.unsure, "Other news": digest.other}
    for heading, items in parts.items():
        blocks += [[Text(f"{heading}: {len(items) or 'none'}", "bold cyan")], *map(_lines, items)]
    print_blocks(blocks, stream)


def _lines(item: Item) -> Iterator[Text]:
    kind = marked(item.trouble or item.sentiment, item.sentiment)
    details = safe_text(f"{item.code or ''} #{item.number} {item.when}", "dim")
    yield Text("  ").join([safe_text(item.company, "bold"), kind, details])
    yield from filter(None, [safe_text(item.doubt, "yellow"), Text(_note(item), "yellow")])
    yield safe_text(item.sentence)
    yield from filter(None, map(cited, item.sources))


def _row(item: Item) -> list[Cell]:
    first, *others = item.sources
    also = " ".join(str(one.url or one.name or one.id or "") for one in others)
    said = [item.company, item.code, item.sentiment, item.score, item.trouble, item.sentence]
    told = [item.title, item.when, first.name or first.id, first.url, also]
    return [*said, *told, item.number, _note(item)]


def _note(item: Item) -> str:
    return superseded(item.later) if item.later else ""


def _by_company(items: Iterable[Item]) -> list[list[Item]]:
    """The companies in the order of their first items."""
    own = defaultdict[str, list[Item]](list)
    for item in items:
        own[item.code or item.company].append(item)
    return [*own.values()]


def _since(digest: Digest) -> str:
    return digest.since.astimezone().strftime("%Y-%m-%d %H:%M")


WRITERS: dict[str, Callable[[Digest, BinaryIO], None]] = {
    "html": write_page,
    "xlsx": write_book,
    "text": write_text,
    "jsonl": write_lines,
}
