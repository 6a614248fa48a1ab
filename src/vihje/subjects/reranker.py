"""Trains the reranker on the sources' out-of-fold candidates."""

from dataclasses import dataclass, field, replace

import numpy as np

from vihje.learning.arrays import Floats, Integers
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Csr
from vihje.subjects.candidates import Candidates, ranked
from vihje.text.words import WordBatch

MIN_POSITIVES = 2000  # with fewer correct candidates, a network would overfit


@dataclass(frozen=True)
class Reranker:
    """Gives candidates their probabilities. Without a ranker, it returns their first feature."""

    ranker: Ranker | None = None
    weight: float = 0.0  # the ranker's weight against that feature; low if it had few examples
    passage_length: int = 150  # the typical length of its training texts, in words
    scores: dict[str, float] = field(default_factory=dict)  # on those texts

    def __call__(self, features: Floats) -> Floats:
        probabilities: Floats = features[:, 0]
        if self.ranker:
            probabilities = probabilities + self.weight * (self.ranker(features) - probabilities)
        return probabilities


class OutOfFold:
    def __init__(self) -> None:
        self._lengths: list[int] = []
        self._cells: list[Integers] = []
        self._features: list[Floats] = []
        self._gold: list[Csr] = []

    def add(self, words: WordBatch, candidates: Candidates, gold: Csr) -> None:
        self._cells.append(candidates.cells + len(self._lengths) * gold.width)
        self._features.append(candidates.features)
        self._gold.append(gold)
        self._lengths += np.diff(words.indptr).tolist()

    def fit(self) -> Reranker:
        if not self._gold:
            return Reranker()
        cells, gold = np.concatenate(self._cells), Csr.vstack(self._gold)
        y = gold.at(cells)
        if not (hits := float(y.sum())):
            return Reranker()
        features, self._features = np.concatenate(self._features), []
        weight, length = hits / (hits + 50), max(int(np.quantile(self._lengths, 0.75)), 20)
        if hits <= MIN_POSITIVES:
            return Reranker(Ranker.fit(features, y, hidden=0), weight, length)
        ranker = Ranker.fit(features, y, hidden=48)
        reranker = Reranker(ranker, weight, length)
        probabilities = np.concatenate([*map(reranker, np.array_split(features, 20))])
        return replace(reranker, scores={"f1_at_5": f1_at_5(cells, probabilities, gold)})


def f1_at_5(cells: Integers, probabilities: Floats, gold: Csr) -> float:
    best = ranked(cells, probabilities, gold.shape).head(5)
    hits = best.row_sums(gold.at(best.cells))
    return round(float(np.mean(2 * hits / np.maximum(best.lengths + gold.lengths, 1))), 3)
