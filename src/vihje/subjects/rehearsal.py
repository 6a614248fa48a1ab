"""Learns to rank, from the candidates that the sources gave for documents held out from them."""

from dataclasses import dataclass, field, replace

import numpy as np

from vihje.learning.arrays import Floats, Integers
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Sparse
from vihje.subjects.candidates import Table, ranked
from vihje.text.words import Words

ENOUGH = 2000  # right candidates for a network, and for a score that its own fit does not flatter


@dataclass(frozen=True)
class Judge:
    """Gives candidates their probabilities. With no ranker, their first feature is just that."""

    ranker: Ranker | None = None
    trust: float = 0.0  # in the ranker, which a handful of documents would mislead
    usual: int = 150  # words in the texts that it has seen
    scores: dict[str, float] = field(default_factory=dict)  # on those texts

    def __call__(self, features: Floats) -> Floats:
        chances: Floats = features[:, 0]
        if self.ranker:
            chances = chances + self.trust * (self.ranker(features) - chances)
        return chances


class Rehearsal:
    def __init__(self) -> None:
        self._lengths: list[int] = []
        self._cells: list[Integers] = []
        self._features: list[Floats] = []
        self._gold: list[Sparse] = []

    def add(self, words: Words, candidates: Table, gold: Sparse) -> None:
        self._cells.append(candidates.cells + len(self._lengths) * gold.width)
        self._features.append(candidates.features)
        self._gold.append(gold)
        self._lengths += np.diff(words.bounds).tolist()

    def judge(self) -> Judge:
        if not self._gold:
            return Judge()
        cells, gold = np.concatenate(self._cells), Sparse.stacked(self._gold)
        right = gold.at(cells)
        if not (hits := float(right.sum())):
            return Judge()
        features, self._features = np.concatenate(self._features), []
        ranker = Ranker.fit(features, right, hidden=48 if hits > ENOUGH else 0)
        judge = Judge(ranker, hits / (hits + 50), max(int(np.quantile(self._lengths, 0.75)), 20))
        if hits <= ENOUGH:
            return judge
        chances = np.concatenate([*map(judge, np.array_split(features, 20))])
        best = ranked(cells, chances, (len(gold), gold.width)).first(5)
        f1 = float(np.mean(2 * best.sums(gold.at(best.cells)) / (best.lengths + gold.lengths)))
        return replace(judge, scores={"f1_at_5": round(f1, 3)})
