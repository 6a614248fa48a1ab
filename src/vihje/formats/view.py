"""Results for a person at a terminal. Users' text is always a `Text`, never markup."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO

from rich.console import Console
from rich.style import Style
from rich.text import Text

from vihje.document import FINDINGS, Document, Evidence, Keyword, Name, Organisation, Subject, Topic
from vihje.formats.rows import CONTROLS, brief, findings

BAR = 10
MARGIN = max(map(len, FINDINGS)) + 2
FILE_WIDTH = 120
SENTIMENTS = {"negative": ("▼", "red"), "positive": ("▲", "green")}
# What stands in the margin, and the text beside it. Rich's tables would take ten times as long.
Line = tuple[Text, Text]


def show(documents: Iterable[Document], file: TextIO) -> None:
    console = Console(file=file, width=None if file.isatty() else FILE_WIDTH)
    width = console.width
    for number, document in enumerate(documents, 1):
        lines = [*((Text(), text) for text in _heading(document, number)), *_layers(document)]
        fitted = [part for line in lines for part in _fitted(*line, console, width)]
        if console.color_system:
            console.print(*(margin + text for margin, text in fitted), "", sep="\n", soft_wrap=True)
        else:
            file.writelines(f"{(margin.plain + text.plain).rstrip()}\n" for margin, text in fitted)
            file.write("\n")
        file.flush()


def _fitted(margin: Text, text: Text, console: Console, width: int) -> Iterable[Line]:
    room = max(width - len(margin), BAR)
    if text.cell_len <= room:
        return [(margin, text)]
    return _beside(margin, [(Text(), part) for part in text.wrap(console, room)])


def _beside(margin: Text, lines: Iterable[Line]) -> Iterator[Line]:
    for inner, text in lines:
        yield margin + inner, text
        margin = Text(" " * len(margin))


def _heading(document: Document, number: int) -> Iterator[Text]:
    name = safe_text(f"#{number}" if document.id is None else document.id, "bold")
    details = filter(None, [document.language, document.metadata.get("date")])
    yield Text.assemble(name, "  ", safe_text(" · ".join(map(str, details)), "dim"))
    if opening := document.metadata.get("title") or document.text.lstrip()[:300]:
        yield _one_line(safe_text(opening, "italic"))
    if document.error:
        yield safe_text(document.error, "red")


def _layers(document: Document) -> Iterator[Line]:
    for layer in FINDINGS:
        found, margin = findings(document, layer), Text.assemble((layer.ljust(MARGIN), "cyan"))
        if found:
            yield from _beside(margin, VIEWS.get(layer, _ranked)(found))
        elif getattr(document, layer) is not None and not document.error:
            yield margin, Text("none", "dim")


def _ranked(findings: Sequence[Subject | Topic]) -> Iterator[Line]:
    lines = []
    for finding in findings:
        label, notes = safe_text(finding.label or ""), []
        if isinstance(finding, Subject):
            label = safe_text(f"{finding.notation or ''} {finding.label or finding.uri}")
            label.append("  ").append(_identifier(finding))
            notes = list(_evidence(finding.evidence)) if finding.evidence else []
        lines.append((finding.score, label, notes))
    return _scored(lines)


def _identifier(subject: Subject) -> Text:
    """The end of the URI, which a terminal makes a link to the whole."""
    uri = subject.uri or ""
    end = re.split("[/#:]", uri.rstrip("/"))[-1]
    text = safe_text("" if end == subject.notation or not subject.label else end, "dim")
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


def _keywords(keywords: Sequence[Keyword]) -> Iterator[Line]:
    yield (
        Text(),
        Text(" · ", "dim").join(safe_text(keyword.text, "not dim") for keyword in keywords),
    )


def _names(names: Sequence[Name]) -> Iterator[Line]:
    by_type: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in names:
        by_type[name.type][name.base or name.text] += 1
    margin = max(map(len, by_type)) + 2
    for kind, counts in by_type.items():
        counted = (Text.assemble(safe_text(name), _times(count)) for name, count in counts.items())
        yield safe_text(kind, "dim") + " " * (margin - len(kind)), Text(" · ").join(counted)


def _organisations(organisations: Sequence[Organisation]) -> Iterator[Line]:
    lines = []
    for found in organisations:
        label = Text.assemble(
            safe_text(found.name or brief(found.all_mentions)), _times(len(found.all_mentions))
        )
        if found.code:
            label.append("  ").append(safe_text(f"{found.code} {found.status or ''}", "dim"))
        notes = [_note("or", brief(found.alternatives))] if found.alternatives else []
        if sentiment := found.sentiment:
            mark, colour = SENTIMENTS.get(sentiment.label, ("●", "dim"))
            score = "" if sentiment.score is None else f" {sentiment.score:.2f}"
            label.append("  ").append(safe_text(f"{mark} {sentiment.label}{score}", colour))
            notes += [_note("from", sentiment.sentence.text)] if sentiment.sentence else []
        for event in found.events or ():
            score = "" if event.score is None else f" {event.score:.2f}"
            notes.append(_note(event.kind + score, event.sentence.text if event.sentence else ""))
        lines.append((found.score, label, notes))
    return _scored(lines)


def _scored(findings: Iterable[tuple[float | None, Text, list[Text]]]) -> Iterator[Line]:
    for score, label, notes in findings:
        yield from _beside(_bar(score), [(Text(), text) for text in (label, *notes)])


def _bar(score: float | None) -> Text:
    if score is None:
        return Text()
    filled = min(max(round(score * BAR), 0), BAR)
    return Text.assemble(("━" * filled, "green"), ("─" * (BAR - filled), "dim"), f" {score:.2f}  ")


def _note(heading: str, text: str) -> Text:
    return _one_line(safe_text(f"↳ {heading}: {text}", "dim"))


def _times(count: int) -> Text:
    return Text(f" ×{count}" if count > 1 else "", "dim")


def _one_line(text: Text) -> Text:
    text.no_wrap, text.overflow = True, "ellipsis"
    return text


def safe_text(value: object, style: str = "") -> Text:
    return Text.assemble((CONTROLS.sub("\ufffd", " ".join(str(value).split())), style))


VIEWS: dict[str, Callable[[Any], Iterator[Line]]] = {
    "keywords": _keywords,
    "names": _names,
    "organisations": _organisations,
}
