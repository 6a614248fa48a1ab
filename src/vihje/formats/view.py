"""Results for a person at a terminal. Users' text is always a `Text`, never markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO

from rich.console import Console, Group, RenderableType
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from vihje.document import FINDINGS, Document, Evidence, Keyword, Name, Organisation, Subject, Topic
from vihje.formats.rows import brief

# Characters that move the cursor, recolour the terminal or reverse the text after them.
CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
BAR = 10
MARGIN = max(map(len, FINDINGS)) + 2
FILE_WIDTH = 120
SENTIMENTS = {"negative": ("▼", "red"), "positive": ("▲", "green")}


def show(documents: Iterable[Document], file: TextIO) -> None:
    console = Console(file=file, width=None if file.isatty() else FILE_WIDTH)
    for number, document in enumerate(documents, 1):
        with console.capture() as captured:
            console.print(Group(*_heading(document, number), _layers(document)))
        # A table pads its lines with spaces, which a narrower window would wrap.
        file.writelines(f"{line.rstrip()}\n" for line in captured.get().split("\n"))
        file.flush()


def _heading(document: Document, number: int) -> Iterator[Text]:
    name = _safe(f"#{number}" if document.id is None else document.id, "bold")
    details = filter(None, [document.language, document.metadata.get("date")])
    yield Text.assemble(name, "  ", _safe(" · ".join(map(str, details)), "dim"))
    if opening := document.metadata.get("title") or document.text.lstrip()[:300]:
        yield _one_line(_safe(opening, "italic"))
    if document.error:
        yield _safe(document.error, "red")


def _layers(document: Document) -> Table:
    grid = Table.grid(Column(width=MARGIN, style="cyan", no_wrap=True), Column(overflow="fold"))
    for layer in FINDINGS:
        findings = getattr(document, layer)
        if findings:
            grid.add_row(layer, VIEWS.get(layer, _ranked)(findings))
        elif findings is not None and not document.error:
            grid.add_row(layer, Text("none", "dim"))
    return grid


def _ranked(findings: Sequence[Subject | Topic]) -> RenderableType:
    lines = []
    for finding in findings:
        label, notes = _safe(finding.label or ""), []
        if isinstance(finding, Subject):
            label = _safe(f"{finding.notation or ''} {finding.label or finding.uri}")
            label.append("  ").append(_identifier(finding))
            notes = list(_evidence(finding.evidence)) if finding.evidence else []
        lines.append((finding.score, label, notes))
    return _scored(lines)


def _identifier(subject: Subject) -> Text:
    """The end of the URI, which a terminal makes a link to the whole."""
    uri = subject.uri or ""
    end = re.split("[/#:]", uri.rstrip("/"))[-1]
    text = _safe("" if end == subject.notation or not subject.label else end, "dim")
    if re.fullmatch("https?://[!-~]+", uri):
        text.stylize(Style(link=uri))
    return text


def _evidence(evidence: Evidence) -> Iterator[Text]:
    for heading, items in [
        ("in the text", evidence.spans),
        ("words", evidence.words),
        ("like", evidence.documents),
    ]:
        if shown := brief(items):
            yield _note(heading, shown)


def _keywords(keywords: Sequence[Keyword]) -> RenderableType:
    return Text(" · ", "dim").join(_safe(keyword.text, "not dim") for keyword in keywords)


def _names(names: Sequence[Name]) -> RenderableType:
    by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        by_type[name.type][name.base or name.text] += 1
    grid = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for kind, counts in by_type.items():
        counted = (Text.assemble(_safe(name), _times(count)) for name, count in counts.items())
        grid.add_row(_safe(kind), Text(" · ").join(counted))
    return grid


def _organisations(organisations: Sequence[Organisation]) -> RenderableType:
    lines = []
    for found in organisations:
        label = Text.assemble(
            _safe(found.name or brief(found.mentions)), _times(len(found.mentions))
        )
        if found.code:
            label.append("  ").append(_safe(found.code, "dim"))
        notes = [_note("or", brief(found.alternatives))] if found.alternatives else []
        if sentiment := found.sentiment:
            mark, colour = SENTIMENTS.get(sentiment.label, ("●", "dim"))
            score = "" if sentiment.score is None else f" {sentiment.score:.2f}"
            label.append("  ").append(_safe(f"{mark} {sentiment.label}{score}", colour))
            notes += [_note("from", sentiment.sentence.text)] if sentiment.sentence else []
        lines.append((found.score, label, notes))
    return _scored(lines)


def _scored(lines: Iterable[tuple[float | None, Text, list[Text]]]) -> Table:
    grid = Table.grid(Column(no_wrap=True), Column(overflow="fold"))
    for score, label, notes in lines:
        grid.add_row(_bar(score), Group(label, *notes))
    return grid


def _bar(score: float | None) -> Text:
    if score is None:
        return Text()
    filled = min(max(round(score * BAR), 0), BAR)
    return Text.assemble(("━" * filled, "green"), ("─" * (BAR - filled), "dim"), f" {score:.2f}  ")


def _note(heading: str, text: str) -> Text:
    return _one_line(_safe(f"↳ {heading}: {text}", "dim"))


def _times(count: int) -> Text:
    return Text(f" ×{count}" if count > 1 else "", "dim")


def _one_line(text: Text) -> Text:
    text.no_wrap, text.overflow = True, "ellipsis"
    return text


def _safe(value: object, style: str = "") -> Text:
    return Text.assemble((CONTROLS.sub("\ufffd", " ".join(str(value).split())), style))


VIEWS: dict[str, Callable[[Any], RenderableType]] = {
    "keywords": _keywords,
    "names": _names,
    "organisations": _organisations,
}
