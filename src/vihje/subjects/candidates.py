"""Candidates and their features. A cell is one number for a text of the batch and a concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, lookup, take_or_zero
from vihje.learning.sparse import Csr


@dataclass(frozen=True)
class Candidates:
    cells: Integers  # sorted
    features: Floats  # a row for each

    @classmethod
    def of(cls, cells: Integers, columns: Sequence[Floats]) -> Self:
        blocks = [column[:, None] if column.ndim == 1 else column for column in columns]
        return cls(cells, np.concatenate(blocks, axis=1, dtype=np.float32))

    def at(self, cells: Integers) -> Floats:
        """The rows of the given cells, or zeros."""
        return take_or_zero(self.features, lookup(self.cells, cells))


def ranked(cells: Integers, scores: Floats, shape: tuple[int, int]) -> Csr:
    """Each text's concepts, the best first. Scores are from 0 to 1, and cells in order."""
    texts, concepts = np.divmod(cells, shape[1])
    order = np.argsort(2.0 * texts - scores, kind="stable")
    return Csr.from_coo(texts, concepts[order], scores[order], shape)


def rank_features(source: Csr, cells: Integers) -> Floats:
    """Each cell's score in a ranking, its share of the text's best score, and its rank."""
    best = source.data[source.indptr[source.rows]]
    columns = [np.sqrt(source.data), source.data / (best + 1e-9), (1 + source.ranks) ** -0.5]
    order = source.cells.argsort()
    return take_or_zero(np.array(columns, np.float32).T[order], lookup(source.cells[order], cells))
