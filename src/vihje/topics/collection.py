"""The sample of documents that a model is fitted to, and their gold labels, if any."""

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
from vihje.text.normalise import label_key

log = logging.getLogger(__name__)
MAX_DOCUMENTS = 6000


def sample(corpus: Iterable[Document]) -> list[Document]:
    """A fixed pseudo-random sample with each text once. Labelled documents are taken first."""
    readable = (document for document in corpus if document.titled_text.strip())
    drawn = heapq.nsmallest(MAX_DOCUMENTS, readable, key=_sampling_key)
    if len(drawn) == MAX_DOCUMENTS:
        log.info("A sample of %d documents is enough, so the rest are left out.", MAX_DOCUMENTS)
    distinct = {document.titled_text: document for document in reversed(drawn)}
    identified = (replace(d, language=language_of(d)) for d in distinct.values())
    if documents := [document for document in identified if document.language in LANGUAGES]:
        return documents
    raise VihjeError(f"No document has text in {', '.join(LANGUAGES)}. Give some that do.")


def targets(documents: Sequence[Document], names: Sequence[str]) -> Floats:
    """A distribution over the labels for each document, or zeros if it has no label."""
    columns = {label_key(name): column for column, name in enumerate(names)}
    y = np.zeros((len(documents), len(names)), np.float32)
    unknown = Counter[str]()
    for row, document in zip(y, documents, strict=True):
        given = _gold(document)
        row[[columns[label] for label in given if label in columns]] = 1
        unknown.update(label for label in given if label not in columns)
    if unknown:
        commonest = ", ".join(repr(label) for label, _ in unknown.most_common(5))
        log.warning("Not among the topics, so ignored: %d labels (%s).", unknown.total(), commonest)
    return np.asarray(y / y.sum(axis=1, keepdims=True).clip(min=1))


def _gold(document: Document) -> list[str]:
    """A topic with a score below 1 is an earlier analysis's prediction, not a label."""
    return [label_key(t.label) for t in document.topics or () if t.score in (None, 1)]


def _sampling_key(document: Document) -> tuple[bool, int]:
    return not _gold(document), xxh3_64_intdigest(document.titled_text.encode(errors="replace"))
