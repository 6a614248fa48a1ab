"""Topics: which of the user's categories a document is in, with no examples needed."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vihje import store
from vihje.cache import digest
from vihje.document import Document, Step, Topic
from vihje.encoders.weights import Floats
from vihje.text.languages import LANGUAGES
from vihje.topics.baselines.similarity import Similarity
from vihje.topics.baselines.spaces import CUSTOM_SPACES
from vihje.topics.classifier import Adapted, Predict, ZeroShot
from vihje.topics.embedding import FOLDER
from vihje.topics.labels import news_topics, read_labels

__all__ = ["CUSTOM_SPACES", "METHODS", "load", "of_labels"]

METHODS: dict[str, type[ZeroShot | Similarity]] = {
    "adapted": Adapted,
    "zero-shot": ZeroShot,
    "similarity": Similarity,
}


@dataclass(frozen=True)
class Topics:
    """The pipeline step, which gives each document its best labels."""

    predict: Predict
    names: Mapping[str, Sequence[str]]  # of the labels, by the document's language
    limit: int = 10
    threshold: float = 0
    languages = tuple(LANGUAGES)

    def __call__(self, documents: Sequence[Document]) -> list[list[Topic]]:
        return [*map(self._best, documents, self.predict(documents))]

    def _best(self, document: Document, scores: Floats) -> list[Topic]:
        names, best = self.names[document.language or "fi"], np.argsort(-scores, kind="stable")
        ranked = ((names[at], round(float(scores[at]), 4)) for at in best[: self.limit])
        return [Topic(name, score) for name, score in ranked if score >= self.threshold]


def load(
    source: Sequence[str], limit: int, threshold: float, device: str, subjects: Callable[[], Step]
) -> Step:
    """`source` is labels, or one model, file or `a,b,c`. If it is empty, the news topics apply."""
    if not source or (len(source) == 1 and os.path.isdir(source[0])):  # noqa: PTH112 (any text)
        model = store.load(source[0] if source else FOLDER / "news", "topics", METHODS)
    else:  # a thousand labels take seconds to embed
        labels = read_labels(source)
        name = f"topics-{digest(labels, device)}"
        model = store.cached_model(name, ZeroShot, lambda: ZeroShot.of(labels, device))
    names = dict.fromkeys(LANGUAGES, (*model.names,)) if source else news_topics()
    return Topics(model.predictor(device, subjects), names, limit, threshold)


def of_labels(labels: Sequence[str], device: str) -> Step:
    """For labels that come with a request: none is read as a path, and none is kept on disk."""
    model = ZeroShot.of(read_labels([*labels, ""]), device)  # only a single item can name a file
    return Topics(model.predictor(device, None), dict.fromkeys(LANGUAGES, model.names))
