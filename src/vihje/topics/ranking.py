"""The step: a method's scores for every label, as each document's best topics."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vihje.document import Document, Topic
from vihje.encoders.weights import Floats

Scorer = Callable[[Sequence[Document]], Floats]  # a row for each document, a column for each label


@dataclass(frozen=True)
class Topics:
    scorer: Scorer
    names: Mapping[str, Sequence[str]]  # of the labels, by the document's language
    limit: int
    threshold: float

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.names)

    def __call__(self, documents: Sequence[Document]) -> list[list[Topic]]:
        return [*map(self._best, documents, self.scorer(documents))]

    def _best(self, document: Document, scores: Floats) -> list[Topic]:
        names, best = self.names[document.language or "fi"], np.argsort(-scores, kind="stable")
        ranked = ((names[at], round(float(scores[at]), 4)) for at in best[: self.limit])
        return [Topic(name, score) for name, score in ranked if score >= self.threshold]
