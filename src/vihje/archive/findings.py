"""Merges a new analysis of a document with the stored one."""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import Any

from vihje.archive.decisions import align
from vihje.archive.stored import Stored
from vihje.document import LISTS, Document, Organisation


def merge(stored: Stored, later: Document) -> Document:
    """Take each layer from the later analysis if that computed it, and otherwise keep the old.

    Withdrawing a decision must restore the model's own finding. So a decision is never stored as a
    finding, whether it comes back in a re-imported export or from a model that has learned it.
    """
    earlier, decided, layers = stored.analysed, stored.decisions.subjects, {}
    for layer in LISTS:
        old, new = getattr(earlier, layer), getattr(later, layer)
        has_failed = later.error and not new
        layers[layer] = old if has_failed or new in (None, getattr(stored.document, layer)) else new
    if later.names is not None and layers["names"] == later.names:
        layers["title_names"] = later.title_names
    if earlier.organisations and layers["organisations"]:
        layers["organisations"] = _with_sentiment(layers["organisations"], earlier.organisations)
    if decided and later.subjects is not None:
        subjects = [one for one in layers["subjects"] or [] if one.uri not in decided]
        subjects += [one for one in earlier.subjects or [] if one.uri in decided]
        layers["subjects"] = sorted(subjects, key=lambda one: -(one.score or 0))
    return replace(later, **layers)


def _with_sentiment(new: list[Organisation], old: list[Organisation]) -> list[Organisation]:
    """Keep the earlier sentiment and events where the new analysis computed only links."""
    return [
        one
        if at is None or one.sentiment
        else replace(one, sentiment=old[at].sentiment, events=old[at].events)
        for one, at in zip(new, align(new, old), strict=True)
    ]


def remap_offsets(document: Document, target: Document) -> Document:
    """Move a document's spans onto the text of `target`, which differs only in whitespace."""
    texts = {None: (document.text, target.text), "title": (document.title, target.title)}
    if all(source == other for source, other in texts.values()):
        return document
    letters = {
        field: [[letter.start() for letter in re.finditer(r"\S", text)] for text in pair]
        for field, pair in texts.items()
    }

    def remapped(value: Any) -> Any:
        if not isinstance(value, dict):
            return [*map(remapped, value)] if isinstance(value, list) else value
        if "start" not in value:
            return {key: remapped(part) for key, part in value.items()}
        field = "title" if value.get("field") else None
        source, other = letters[field]
        inside = other[bisect_left(source, value["start"]) : bisect_left(source, value["end"])]
        start, end = (inside[0], inside[-1] + 1) if inside else (0, 0)
        return value | {"start": start, "end": end, "text": texts[field][1][start:end]}

    record = document.to_record()
    findings = {layer: remapped(record[layer]) for layer in LISTS if layer in record}
    return Document.from_record(record | findings | {"text": target.text})
