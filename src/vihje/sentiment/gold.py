"""Documents with labelled organisations, as the methods learn from them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from vihje.document import Document, Organisation
from vihje.errors import VihjeError, problem
from vihje.sentiment.article import Article

log = logging.getLogger(__name__)
LABELS = ("negative", "neutral", "positive")


class Labelled(NamedTuple):
    article: Article
    labels: list[int]  # for each organisation, its label's place in LABELS


def label_of(organisation: Organisation, document: Document) -> str | None:
    """The label that it has, in whatever letter case that was written."""
    label = organisation.sentiment and organisation.sentiment.label.strip().lower()
    if label and label not in LABELS:
        cause = f"the sentiment toward {organisation.name!r:.60} is {label!r:.40}"
        raise problem(f"Document {document.id}", cause, f"Use one of {', '.join(LABELS)}.")
    return label or None


def labelled(documents: Iterable[Document]) -> list[Labelled]:
    """The organisations that have a label and are mentioned."""
    gold, unmentioned = [], []
    for document in documents:
        if not document.organisations:
            continue
        article, mentions, labels = Article.of(document), [], []
        for organisation, own in zip(document.organisations, article.mentions, strict=True):
            label = label_of(organisation, document)
            if label and own:
                mentions.append(own)
                labels.append(LABELS.index(label))
            elif label:
                unmentioned.append(f"{organisation.name!r} in {document.id}")
        if labels:
            gold.append(Labelled(replace(article, mentions=mentions), labels))
    if unmentioned:
        message = "Left out %d organisations that their texts do not name, the first being %s."
        log.warning(message, len(unmentioned), unmentioned[0])
    if len({label for _, labels in gold for label in labels}) < 2:
        raise VihjeError(
            "The data has fewer than two different sentiment labels. Give records whose "
            'organisations have "sentiment": {"label": ...}, or a table of articles by sentiment.'
        )
    return gold


def languages_of(gold: Sequence[Labelled]) -> list[str]:
    return sorted({article.language for article, _ in gold})
