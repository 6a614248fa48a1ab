"""Scored documents, and bootstrap intervals for any function of their totals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from vihje.document import Document
from vihje.evaluation.result import Estimate

RESAMPLES = 1000
Pair = tuple[Document, Document]  # gold and predicted
Counts = Mapping[Any, float]  # in totals, a key that no document gave counts as 0


class Sample:
    """Documents with equal counts share a row, so a resample costs little however many they are."""

    def __init__(self, pairs: Sequence[Pair], count: Callable[[Document, Document], Counts]):
        self.pairs: list[Pair] = []
        rows: Counter[tuple[tuple[Hashable, float], ...]] = Counter()
        for pair in pairs:
            if counts := count(*pair):
                self.pairs.append(pair)
                rows[tuple(counts.items())] += 1
        self._keys = [*dict.fromkeys(key for row in rows for key, _ in row)]
        places = {key: place for place, key in enumerate(self._keys)}
        cells = [(value, places[key], at) for at, row in enumerate(rows) for key, value in row]
        values, *indices = np.array(cells).reshape(-1, 3).T
        self._matrix = csr_array((values, np.array(indices, int)), (len(places), len(rows)))
        self._weights = np.array(list(rows.values()))
        self.totals = self._totals(self._weights)

    def __len__(self) -> int:
        return len(self.pairs)

    def estimate(self, metrics: Callable[[Counts], Mapping[str, float]]) -> dict[str, Estimate]:
        """Each metric with its 95% percentile interval, from seeded resamples of the documents."""
        values = metrics(self.totals)
        random, shares = np.random.default_rng(0), self._weights / len(self)
        draws = np.empty((RESAMPLES, len(values)))
        for draw in draws:
            resampled = metrics(self._totals(random.multinomial(len(self), shares)))
            draw[:] = [resampled[name] for name in values]
        bounds = np.quantile(draws, [0.025, 0.975], axis=0).T.tolist()
        return {
            name: Estimate(float(value), low, high)
            for (name, value), (low, high) in zip(values.items(), bounds, strict=True)
        }

    def _totals(self, weights: NDArray[np.integer]) -> Counts:
        sums = (self._matrix @ weights).tolist()
        return defaultdict(float, zip(self._keys, sums, strict=True))
