"""Shows results in a terminal. Users' text is wrapped in `Text`, so it is never read as markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, TextIO

from rich.console import Console
from rich.style import Style
from rich.text import Text

from vihje.document import FINDINGS, Document, Name, Organisation, Subject, Topic
from vihje.formats.rows import brief, findings
from vihje.text.normalise import printable

BAR = 10
MARGIN = max(map(len, FINDINGS)) + 2
FILE_WIDTH = 120
SENTIMENT_MARKS = {"negative": ("▼", "red"), "positive": ("▲", "green")}
# A margin and the text beside it. Rich's tables would take ten times as long to print.
Line = tuple[Text, Text]


def show(documents: Iterable[Document], file: TextIO) -> None:
    console = Console(file=file, width=None if file.isatty() else FILE_WIDTH)
    width = console.width
    for number, document in enumerate(documents, 1):
        lines: list[Line] = []
        for margin, text in *_beside(Text(), _heading(document, number)), *_layers(document):
            room = max(width - len(margin), BAR)
            lines += _beside(margin, text.wrap(console, room) if text.cell_len > room else [text])
        if console.color_system:
            console.print(*(margin + text for margin, text in lines), "", sep="\n", soft_wrap=True)
        else:
            print(*((m.plain + text.plain).rstrip() for m, text in lines), "", sep="\n", file=file)
        file.flush()


def _beside(margin: Text, texts: Iterable[Text]) -> Iterator[Line]:
    """The first text after the margin, and the others indented as far."""
    return zip(chain([margin], repeat(Text(" " * len(margin)))), texts, strict=False)


def _heading(document: Document, number: int) -> Iterator[Text]:
    name = safe_text(f"#{number}" if document.id is None else document.id, "bold")
    details = filter(None, [document.language, document.metadata.get("date")])
    yield Text.assemble(name, "  ", safe_text(" · ".join(map(str, details)), "dim"))
    if opening := document.metadata.get("title") or document.text.lstrip()[:300]:
        yield _one_line(opening, "italic")
    if document.error:
        yield safe_text(document.error, "red")


def _layers(document: Document) -> Iterator[Line]:
    for layer in FINDINGS:
        found, heading = findings(document, layer), layer
        is_empty = not found and getattr(document, layer) is not None and not document.error
        for margin, text in [(Text(), Text("none", "dim"))] if is_empty else _lines(layer, found):
            yield Text.assemble((heading.ljust(MARGIN), "cyan"), margin), text
            heading = ""


def _lines(layer: str, found: list[Any]) -> Iterator[Line]:
    if layer == "names":
        yield from _names(found)
    elif layer == "keywords" and found:
        yield Text(), Text(" · ", "dim").join(safe_text(one.text, "not dim") for one in found)
    else:
        for one in found:
            texts = _organisation(one) if layer == "organisations" else _label(one)
            yield from _beside(_bar(one.score), texts)


def _label(found: Subject | Topic) -> Iterator[Text]:
    if isinstance(found, Topic):
        yield safe_text(found.label)
        return
    # The end of the URI, which a terminal makes a link to the whole.
    end = re.split("[/#:]", (uri := found.uri or "").rstrip("/"))[-1]
    link = safe_text("" if end == found.notation or not found.label else end, "dim")
    link.stylize(Style(link=uri if re.fullmatch("https?://[!-~]+", uri) else None))
    yield Text.assemble(safe_text(f"{found.notation or ''} {found.label or uri}"), "  ", link)
    if evidence := found.evidence:
        notes = {"in the text": evidence.spans, "words": evidence.words, "like": evidence.documents}
        yield from (_note(heading, brief(items)) for heading, items in notes.items() if items)


def _names(names: Sequence[Name]) -> Iterator[Line]:
    by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        by_type[name.type][name.base or name.text] += 1
    margin = max(map(len, by_type), default=0) + 2
    for kind, counts in by_type.items():
        counted = (Text.assemble(safe_text(name), _times(count)) for name, count in counts.items())
        yield safe_text(kind, "dim") + " " * (margin - len(kind)), Text(" · ").join(counted)


def _organisation(found: Organisation) -> Iterator[Text]:
    mentions, sentiment = found.all_mentions, found.sentiment
    parts = [safe_text(found.name or brief(mentions)) + _times(len(mentions))]
    if found.code:
        parts.append(safe_text(f"{found.code} {found.status or ''}", "dim"))
    if sentiment:
        mark, colour = SENTIMENT_MARKS.get(sentiment.label, ("●", "dim"))
        parts.append(safe_text(f"{mark} {sentiment.label}{_score(sentiment.score)}", colour))
    yield Text("  ").join(parts)
    if found.alternatives:
        yield _note("or", brief(found.alternatives))
    if sentiment and sentiment.sentence:
        yield _note("from", sentiment.sentence.text)
    for event in found.events or ():
        yield _note(event.kind + _score(event.score), brief(event.sentence or ""))


def _bar(score: float | None) -> Text:
    if score is None:
        return Text()
    filled = min(max(round(score * BAR), 0), BAR)
    return Text.assemble(("━" * filled, "green"), ("─" * (BAR - filled), "dim"), f" {score:.2f}  ")


def _score(score: float | None) -> str:
    return "" if score is None else f" {score:.2f}"


def _note(heading: str, text: str) -> Text:
    return _one_line(f"↳ {heading}: {text}", "dim")


def _one_line(value: object, style: str) -> Text:
    return Text.assemble(safe_text(value, style), no_wrap=True, overflow="ellipsis")


def _times(count: int) -> Text:
    return Text(f" ×{count}" if count > 1 else "", "dim")


def safe_text(value: object, style: str = "") -> Text:
    return Text.assemble((printable(" ".join(str(value).split())), style))
