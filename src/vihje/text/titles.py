"""A title that is kept apart from its text, for the layers that find places in a text."""

from dataclasses import replace
from typing import TypeVar

from vihje.document import Document, Organisation, Span
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import lemma
from vihje.text.spelling import is_common

Placed = TypeVar("Placed", bound=Span)


def joined(document: Document) -> Document:
    """With its title as the first line of the text."""
    return _moved(document, document.titled_text)


def parted(document: Document, text: str) -> Document:
    """Back to its own text. An organisation that only the title names stays, with no mentions."""
    if len(document.text) == len(text):
        return document
    organisations = document.organisations and [
        each for each in document.organisations if not _is_opening_word(each, document)
    ]
    return _moved(replace(document, organisations=organisations), text)


def _is_opening_word(organisation: Organisation, document: Document) -> bool:
    """Taggers take the common noun of `Piimatööstus koondab` for a name, given no other mention."""
    if organisation.code or len(organisation.mentions) != 1:
        return False
    [mention], language = organisation.mentions, str(document.language)
    if not (mention.start == 0 and language in LANGUAGES):
        return False
    return is_common(mention.text, language) and lemma(mention.text.lower(), language).islower()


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
