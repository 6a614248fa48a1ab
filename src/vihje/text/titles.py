"""Move offsets between a document and its `titled_text`, which the layers with offsets read."""

from dataclasses import replace
from typing import TypeVar

from vihje.document import Document, Event, Organisation, Sentiment, Span

AnySpan = TypeVar("AnySpan", bound=Span)
Prediction = TypeVar("Prediction", Sentiment, Event)


def join_title(document: Document) -> Document:
    """The document with its title in its text, and all its offsets counted in that."""
    return _with_text(document, document.titled_text)


def split_title(document: Document, text: str) -> Document:
    """Undo `join_title`. What lies in the title goes to `title_names` and `title_mentions`."""
    return _with_text(document, text)


def _with_text(document: Document, text: str) -> Document:
    if not (shift := len(text) - len(document.text)):
        return document

    def moved(span: AnySpan) -> AnySpan:
        if span.field:
            return replace(span, field=None)
        if span.start + shift >= 0:
            return replace(span, start=span.start + shift, end=span.end + shift)
        end = min(span.end, len(document.title))
        return replace(span, end=end, text=document.title[span.start : end], field="title")

    def split_by_field(spans: list[AnySpan]) -> tuple[list[AnySpan], list[AnySpan] | None]:
        spans = [*map(moved, spans)]
        return [s for s in spans if not s.field], [s for s in spans if s.field] or None

    def move_prediction(one: Prediction) -> Prediction:
        return replace(one, sentence=one.sentence and moved(one.sentence))

    def move_organisation(one: Organisation) -> Organisation:
        mentions, title_mentions = split_by_field(one.all_mentions)
        return replace(
            one,
            mentions=mentions,
            title_mentions=title_mentions,
            sentiment=one.sentiment and move_prediction(one.sentiment),
            events=one.events and [*map(move_prediction, one.events)],
        )

    names, title_names = split_by_field([*(document.title_names or ()), *(document.names or ())])
    return replace(
        document,
        text=text,
        names=None if document.names is None else names,
        title_names=title_names,
        organisations=document.organisations and [*map(move_organisation, document.organisations)],
    )
