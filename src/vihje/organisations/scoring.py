"""The probability of each candidate, from a logistic regression on its features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from vihje import store
from vihje.learning.ranker import Ranker
from vihje.organisations.candidates import Match
from vihje.organisations.features import features
from vihje.organisations.passage import Passage
from vihje.organisations.reading import CEASED

PACKAGED = Path(__file__).with_name("scorer")


@dataclass(frozen=True)
class CandidateScorer:
    ranker: Ranker

    @classmethod
    def packaged(cls) -> Self:
        return cls(store.load(PACKAGED, "organisations", {"scorer": Ranker}))

    def __call__(self, passage: Passage, matches: Sequence[Match]) -> list[dict[int, float]]:
        """For each match, the probability of each candidate's row."""
        rows = [[*one.values()] for one in features(passage, matches)]
        scores = iter(self.ranker(np.array(rows, np.float32)).tolist() if rows else ())
        return [_normalised(match, [*islice(scores, len(match.candidates))]) for match in matches]


def _normalised(match: Match, scores: list[float]) -> dict[int, float]:
    """At most one candidate is right, so share the probability by odds and by company size."""
    odds = [score / (1.000001 - score) for score in scores]
    entities = [candidate.entity for candidate in match.candidates.values()]
    sizes = [1e-3 + (one.status != CEASED) * one.prior**0.5 for one in entities]
    weights = [one * size for one, size in zip(odds, sizes, strict=True)]
    scale = sum(odds) / (1 + sum(odds)) / (sum(weights) or 1)
    return {row: weight * scale for row, weight in zip(match.candidates, weights, strict=True)}
