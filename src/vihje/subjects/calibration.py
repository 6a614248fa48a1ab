"""A second look at the ranker's probabilities, which it gives one candidate at a time.

A document has room for only so many subjects, so a candidate with strong rivals is less likely
than it seems. And indexing habits drift: a corpus tends to be in the order of its making, and new
documents are then most like its end. In a shuffled corpus the place simply tells nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Floats, Sparse

NOW = 0.9  # a new document's place in the corpus: late, but with examples on both sides


@dataclass(frozen=True)
class Calibration:
    network: Ranker

    @classmethod
    def fit(cls, ranking: Sparse, gold: Sparse, places: Floats) -> Self:
        """`places` says how far into the corpus each document is, from 0 to 1."""
        features = _features(ranking, places)
        return cls(Ranker.fit(features, gold.at(ranking.cells), hidden=16, residual=True))

    def __call__(self, ranking: Sparse) -> Sparse:
        return ranking.weighted(self.network(_features(ranking, np.full(len(ranking), NOW))))


def _features(ranking: Sparse, places: Floats) -> Floats:
    chances = np.clip(ranking.values, 1e-6, 1 - 1e-6)
    columns = [
        chances,
        np.log(chances / (1 - chances)),
        np.log(ranking.sums(chances)[ranking.rows]),
        np.log1p(ranking.ranks),
        places[ranking.rows],
    ]
    return np.stack(columns, axis=1, dtype=np.float32)
