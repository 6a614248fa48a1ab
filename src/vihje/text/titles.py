"""A title that is kept apart from its text, for the layers that find places in a text."""

from dataclasses import replace
from typing import TypeVar

from vihje.document import Document, Span

Placed = TypeVar("Placed", bound=Span)


def joined(document: Document) -> Document:
    """With its title as the first line of the text."""
    return _moved(document, document.titled_text)


def parted(document: Document, text: str) -> Document:
    """Back to its own text. An organisation that only the title names stays, with no mentions."""
    return _moved(document, text)


def _moved(document: Document, text: str) -> Document:
    if not (shift := len(text) - len(document.text)):
        return document

    def moved(spans: list[Placed]) -> list[Placed]:
        kept = (span for span in spans if span.start + shift >= 0)
        return [replace(span, start=span.start + shift, end=span.end + shift) for span in kept]

    organisations = document.organisations and [
        replace(each, mentions=moved(each.mentions)) for each in document.organisations
    ]
    names = document.names and moved(document.names)
    return replace(document, text=text, names=names, organisations=organisations)
