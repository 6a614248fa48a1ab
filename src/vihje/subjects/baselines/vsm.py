"""The vector space model: a concept is the sum of its documents, and the nearest by cosine win."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.sparse import Csr
from vihje.subjects.baselines.method import Method, NoOptions, vectors_of
from vihje.subjects.features import Tfidf
from vihje.subjects.training_set import TrainingSet

FEATURES = 1000  # for each concept; the weaker ones change little but the size of the model


@dataclass(frozen=True)
class Vsm(Method):
    tfidf: Tfidf
    centroids: Csr  # features by concepts

    @classmethod
    def fit(cls, data: TrainingSet, options: NoOptions) -> Self:
        tfidf, vectors = data.vectors()
        centroids = data.subjects.transposed().matmul_topk(vectors, FEATURES).normalised()
        return cls.of(data, tfidf, centroids.transposed().quantised())

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        nearest = vectors_of(texts, self.language, self.tfidf).matmul_topk(self.centroids, limit)
        return nearest.with_data(np.minimum(nearest.data, 1))  # the centroids are rounded
