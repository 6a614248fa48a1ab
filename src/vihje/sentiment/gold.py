"""Documents with labelled organisations, as the methods learn from them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vihje.document import EVENT_KINDS, SENTIMENTS, Document, Organisation
from vihje.encoders.weights import Floats, softmax
from vihje.errors import VihjeError, problem
from vihje.sentiment.article import Article
from vihje.sentiment.heads import pooled
from vihje.text.titles import join_title

log = logging.getLogger(__name__)
MIN_DOCUMENTS_TO_HOLD_OUT, HOLD_OUT_EVERY = 300, 10
TEMPERATURES = [round(2 ** (step / 8), 3) for step in range(-16, 25)]


class Labelled(NamedTuple):
    article: Article
    sentiments: list[str | None]  # for each organisation; None where it was not labelled
    events: list[set[str] | None]


def sentiment_of(organisation: Organisation, document: Document) -> str | None:
    label = organisation.sentiment and organisation.sentiment.label.strip()
    what = f"the sentiment toward {organisation.name!r:.60}"
    return _checked(label, SENTIMENTS, what, document) if label else None


def events_of(organisation: Organisation, document: Document) -> set[str] | None:
    if organisation.events is None:
        return None
    what = f"an event of {organisation.name!r:.60}"
    return {_checked(event.kind, EVENT_KINDS, what, document) for event in organisation.events}


def labelled(documents: Iterable[Document], with_events: bool = False) -> list[Labelled]:
    """The organisations that are mentioned and have a sentiment or, if wanted, events."""
    gold, unmentioned = [], []
    for document in (join_title(each) for each in documents if each.organisations):
        article, rows = Article.of(document), []
        for organisation, own in zip(document.organisations or [], article.mentions, strict=True):
            events = events_of(organisation, document) if with_events else None
            if (sentiment := sentiment_of(organisation, document)) or events is not None:
                rows += [(own, sentiment, events)] if own else []
                unmentioned += [] if own else [f"{organisation.name!r} in {document.id}"]
        if rows:
            mentions, *labels = map(list, zip(*rows, strict=True))
            gold.append(Labelled(replace(article, mentions=mentions), *labels))
    if unmentioned:
        message = "Left out %d organisations that their texts do not name, the first being %s."
        log.warning(message, len(unmentioned), unmentioned[0])
    sentiments = {label for each in gold for label in each.sentiments if label}
    if len(sentiments) < 2 and all(kinds is None for each in gold for kinds in each.events):
        raise VihjeError(
            "The data has fewer than two different sentiment labels. Give records whose "
            'organisations have "sentiment": {"label": ...}, or a table of articles by sentiment.'
        )
    return gold


def languages_of(gold: Sequence[Labelled]) -> list[str]:
    return sorted({each.article.language for each in gold})


def held_out(gold: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """The documents to train on, and some to calibrate on if there are enough."""
    held = range(0, len(gold) if len(gold) >= MIN_DOCUMENTS_TO_HOLD_OUT else 0, HOLD_OUT_EVERY)
    return [each for at, each in enumerate(gold) if at not in held], [gold[at] for at in held]


def best_temperature(gold: Sequence[Labelled], logits: Iterable[Floats]) -> float:
    """The temperature that maximises the labels' likelihood, given the logits at the mentions."""
    labels = (label for each in gold for label in each.sentiments)
    pairs = [(x, SENTIMENTS.index(y)) for x, y in zip(logits, labels, strict=True) if y]

    def likelihood(temperature: float) -> float:
        return sum(np.log(pooled(softmax(x[:, :3] / temperature))[y] + 1e-9) for x, y in pairs)

    return max(TEMPERATURES, key=likelihood) if pairs else 1.0


def _checked(label: str, known: Sequence[str], what: str, document: Document) -> str:
    """A label may be written in any letter case."""
    if label.strip().lower() not in known:
        cause = f"{what} is {label!r:.40}"
        raise problem(f"Document {document.id}", cause, f"Use one of {', '.join(known)}.")
    return label.strip().lower()
