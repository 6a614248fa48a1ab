"""Search results for a person at a terminal."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from rich.console import Console
from rich.text import Text

from vihje.archive.search import Hit, Results
from vihje.archive.stored import Source
from vihje.formats.view import FILE_WIDTH, SENTIMENT_MARKS, safe_text

INDENT = 2


def show(results: Results, stream: BinaryIO) -> None:
    print_blocks([*map(_hit, results.hits), _facets(results)], stream)


def print_blocks(blocks: Iterable[Iterable[Text]], stream: BinaryIO) -> None:
    """Print blocks of lines, indenting all but the first line of each."""
    file = io.TextIOWrapper(stream, "utf-8", "replace")
    console = Console(file=file, width=None if stream.isatty() else FILE_WIDTH)
    for first, *rest in blocks:
        room = console.width - INDENT
        wrapped = ([text] if text.no_wrap else text.wrap(console, room) for text in rest)
        lines = [Text(" " * INDENT) + line for line in chain.from_iterable(wrapped)]
        console.print(first, *lines, "", sep="\n", soft_wrap=True)
    file.detach()


def sentiment_text(label: str, sentiment: str | None) -> Text:
    mark, colour = SENTIMENT_MARKS.get(sentiment or "", ("●", "dim"))
    return safe_text(f"{mark} {label}", colour)


def superseded(later: int) -> str:
    return f"may be corrected: #{later} came later at the same address"


def source_text(source: Source) -> Text:
    text = safe_text(
        " · ".join(map(str, filter(None, [source.name, source.url or source.id]))), "dim"
    )
    text.no_wrap = True  # so that a link stays whole
    return text


def _hit(hit: Hit) -> Iterator[Text]:
    numbers = " ".join(f"#{number}" for number in (hit.number, *hit.copies))
    when = hit.date or f"arrived {hit.arrived[:10]}"
    yield Text(f"{numbers} {when}  ", "dim") + safe_text(hit.title or "", "not dim bold")
    if hit.later:
        yield Text(superseded(hit.later), "yellow")
    snippet = safe_text(hit.snippet.text)
    for start, end in hit.snippet.matches:
        snippet.stylize("bold yellow", start, end)
    yield snippet
    if hit.organisations:
        labels = (" · ".join([one.label, *one.events]) for one in hit.organisations)
        yield Text("  ").join(
            map(sentiment_text, labels, (one.sentiment for one in hit.organisations))
        )
    yield from filter(None, map(source_text, hit.sources))


def _facets(results: Results) -> Iterator[Text]:
    shown = f", of which {len(results.hits)} are shown" * (len(results.hits) < results.total)
    yield Text(f"{results.total:,} found{shown}", "bold")
    for kind, counts in results.facets.items():
        if values := [safe_text(one.label) + Text(f" {one.count:,}", "dim") for one in counts]:
            yield Text.assemble((f"{kind}: ", "cyan"), Text(" · ", "dim").join(values))
