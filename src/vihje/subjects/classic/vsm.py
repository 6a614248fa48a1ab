"""The vector space model: a concept is the sum of its documents, and the nearest by cosine win."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.sparse import Sparse
from vihje.subjects.classic.material import Material, Method, NoOptions, vectors_of
from vihje.subjects.features import Space

FEATURES = 1000  # for each concept; the weaker ones change little but the size of the model


@dataclass(frozen=True)
class Vsm(Method):
    space: Space
    centroids: Sparse  # features by concepts

    @classmethod
    def fit(cls, material: Material, options: NoOptions) -> Self:
        space, vectors = material.vectors()
        centroids = material.subjects.transposed().best(vectors, FEATURES).normalised()
        return cls(*material.basics, space, centroids.transposed().compact())

    def suggest(self, texts: Sequence[str], limit: int) -> Sparse:
        nearest = vectors_of(texts, self.language, self.space).best(self.centroids, limit)
        return nearest.weighted(np.minimum(nearest.values, 1))  # the centroids are rounded
