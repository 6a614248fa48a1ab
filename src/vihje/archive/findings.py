"""One story's findings from several analyses."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from vihje.archive.decisions import counterparts
from vihje.document import LISTS, Document, Organisation, Span

AnySpan = TypeVar("AnySpan", bound=Span)


def merged(earlier: Document, later: Document) -> Document:
    """Each layer from the later analysis of the same text, if that computed it."""
    layers = {}
    for layer in LISTS:
        old, new = getattr(earlier, layer), getattr(later, layer)
        layers[layer] = old if new is None or (later.error and not new) else new
    if earlier.organisations and later.organisations:
        layers["organisations"] = _organisations(earlier.organisations, later.organisations)
    return replace(later, **layers)


def _organisations(old: list[Organisation], new: list[Organisation]) -> list[Organisation]:
    """Links and sentiment share a field, but either may be computed without the other."""
    had_register = any(one.code or one.alternatives for one in new)
    kept = new if had_register or not any(one.code for one in old) else old
    others = old if kept is new else new
    rated = []
    for one, at in zip(kept, counterparts(kept, others), strict=True):
        theirs = None if at is None else others[at].sentiment
        sentiment = (one.sentiment or theirs) if kept is new else (theirs or one.sentiment)
        rated.append(replace(one, sentiment=sentiment))
    return rated


def moved(copy: Document, text: str, shift: Callable[[int], int]) -> Document:
    """A copy's findings as findings in the story's own text. Those in its byline fall away."""

    def spans(found: Iterable[AnySpan]) -> list[AnySpan]:
        places = ((span, shift(span.start), shift(span.end - 1) + 1) for span in found)
        return [
            replace(span, start=start, end=end, text=text[start:end])
            for span, start, end in places
            if start >= 0 and text[start:end].split() == span.text.split()
        ]

    def organisation(one: Organisation) -> Organisation:
        if (sentiment := one.sentiment) and sentiment.sentence:
            sentiment = replace(sentiment, sentence=next(iter(spans([sentiment.sentence])), None))
        return replace(one, mentions=spans(one.mentions), sentiment=sentiment)

    pairs = [(one, organisation(one)) for one in copy.organisations or []]
    kept = [there for one, there in pairs if there.mentions or not one.mentions]
    return replace(
        copy,
        text=text,
        subjects=copy.subjects and [replace(one, evidence=None) for one in copy.subjects],
        names=copy.names and spans(copy.names),
        organisations=copy.organisations and kept,
    )
