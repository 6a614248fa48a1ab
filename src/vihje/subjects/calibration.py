"""A second look at the ranker's probabilities, which it gives one candidate at a time.

A document has room for only so many subjects, so a candidate with strong rivals is less likely
than it seems, and one with none is more.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Floats, Sparse


@dataclass(frozen=True)
class Calibration:
    network: Ranker

    @classmethod
    def fit(cls, ranking: Sparse, gold: Sparse) -> Self:
        return cls(Ranker.fit(_features(ranking), gold.at(ranking.cells), 16, residual=True))

    def __call__(self, ranking: Sparse) -> Sparse:
        return ranking.weighted(self.network(_features(ranking)))


def _features(ranking: Sparse) -> Floats:
    chances = np.clip(ranking.values, 1e-6, 1 - 1e-6)
    columns = [
        chances,
        np.log(chances / (1 - chances)),
        np.log(ranking.sums(chances)[ranking.rows]),
        np.log1p(ranking.ranks),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)
