"""The documents that a model is fitted to, and the labels that some of them bring."""

import heapq
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from xxhash import xxh3_64_intdigest

from vihje.document import Document
from vihje.encoders.weights import Floats
from vihje.errors import VihjeError
from vihje.text.identify import language_of
from vihje.text.languages import LANGUAGES
from vihje.topics.labels import key

log = logging.getLogger(__name__)
MOST_DOCUMENTS = 6000


def sample(corpus: Iterable[Document]) -> list[Document]:
    """Each text once, the labelled first, and no more than it helps to have."""
    readable = (document for document in corpus if document.titled_text.strip())
    drawn = heapq.nsmallest(MOST_DOCUMENTS, readable, key=_lot)
    if len(drawn) == MOST_DOCUMENTS:
        log.info("A sample of %d documents is enough, so the rest are left out.", MOST_DOCUMENTS)
    distinct = {document.titled_text: document for document in reversed(drawn)}
    told = (replace(document, language=language_of(document)) for document in distinct.values())
    if documents := [document for document in told if document.language in LANGUAGES]:
        return documents
    raise VihjeError(f"No document has text in {', '.join(LANGUAGES)}. Give some that do.")


def answers(documents: Sequence[Document], names: Sequence[str]) -> Floats:
    """Each document's share for each label. The row of an unlabelled one is all zeros."""
    columns = {key(name): column for column, name in enumerate(names)}
    shares = np.zeros((len(documents), len(names)), np.float32)
    unknown = Counter[str]()
    for row, document in zip(shares, documents, strict=True):
        given = _gold(document)
        row[[columns[label] for label in given if label in columns]] = 1
        unknown.update(label for label in given if label not in columns)
    if unknown:
        commonest = ", ".join(repr(label) for label, _ in unknown.most_common(5))
        log.warning("Not among the topics, so ignored: %d labels (%s).", unknown.total(), commonest)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True).clip(min=1))


def _gold(document: Document) -> list[str]:
    """A topic with a score is an earlier analysis's guess, unless the score is certainty."""
    return [key(topic.label) for topic in document.topics or () if topic.score in (None, 1)]


def _lot(document: Document) -> tuple[bool, int]:
    return not _gold(document), xxh3_64_intdigest(document.titled_text.encode(errors="replace"))
