"""The scores of an ensemble's sources, combined by a weighted mean or by a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, unique
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Csr
from vihje.subjects.candidates import rank_features, ranked
from vihje.subjects.reranker import Reranker

CUTOFF = 20  # suggestions for each text, on which weights are scored


@dataclass(frozen=True)
class Suggestions:
    rankings: Sequence[Csr]  # one from each source
    cells: Integers  # what any of them suggests
    scores: Floats  # cells by sources

    @classmethod
    def of(cls, rankings: Sequence[Csr]) -> Self:
        cells = unique(np.concatenate([ranking.cells for ranking in rankings]))
        return cls(rankings, cells, np.column_stack([ranking.at(cells) for ranking in rankings]))

    def mean(self, weights: Sequence[float]) -> Floats:
        mean: Floats = np.minimum(self.scores @ np.array(weights), 1)
        return mean

    def best(self, scores: Floats, limit: int) -> Csr:
        return ranked(self.cells, scores, self.rankings[0].shape).head(limit)

    def features(self, weights: Sequence[float], concept_stats: Floats) -> Floats:
        """For the network: the mean, each source's view, and what is known of the concept."""
        views = [rank_features(ranking, self.cells) for ranking in self.rankings]
        columns = self.mean(weights), *views, concept_stats[self.cells % len(concept_stats)]
        return np.column_stack(columns).astype(np.float32)


class HeldOut(NamedTuple):
    """Suggestions for documents that were held out."""

    suggestions: Suggestions
    gold: Csr
    concept_stats: Floats  # of the concepts, without these documents

    def dcg(self, weights: Sequence[float]) -> float:
        best = self.suggestions.best(self.suggestions.mean(weights), CUTOFF)
        return float(np.sum(self.gold.at(best.cells) / np.log2(best.ranks + 2)))


def search_weights(held_out: Sequence[HeldOut], count: int, trials: int) -> list[float]:
    """Maximise DCG by hill climbing from equal weights, in shrinking random steps."""
    random, weights = np.random.default_rng(0), [1 / count] * count
    highest = sum(one.dcg(weights) for one in held_out)
    for step in np.geomspace(1, 0.15, trials):
        moved = random.lognormal(np.log(weights), step)
        tried = (moved / moved.sum()).tolist()
        if (gain := sum(one.dcg(tried) for one in held_out)) > highest:
            weights, highest = tried, gain
    return weights


def fit_residual(
    held_out: Sequence[HeldOut], weights: Sequence[float], nodes: int, epochs: int
) -> Reranker:
    """Fit a network that corrects the mean. With few examples the correction stays near zero."""
    y = [one.gold.at(one.suggestions.cells) for one in held_out]
    if not (hits := float(sum(map(np.sum, y)))):
        return Reranker()
    features = np.concatenate(
        [one.suggestions.features(weights, one.concept_stats) for one in held_out]
    )
    network = Ranker.fit(features, np.concatenate(y), nodes, epochs, residual=True)
    return Reranker(network, hits / (hits + 50))
