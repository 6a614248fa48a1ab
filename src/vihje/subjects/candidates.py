"""Candidates and their features. A cell is the flat index `text * n_concepts + concept`."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, lookup, take_or_zero
from vihje.learning.sparse import Csr


@dataclass(frozen=True)
class Candidates:
    cells: Integers  # sorted
    features: Floats  # a row for each
    names: list[str]  # of the columns; a feature of several columns has its name for each

    @classmethod
    def of(cls, cells: Integers, **features: Floats) -> Self:
        """Stored rankers depend on the order of the features, so a new one goes last."""
        blocks = {name: one[:, None] if one.ndim == 1 else one for name, one in features.items()}
        names = [name for name, block in blocks.items() for _ in range(block.shape[1])]
        return cls(cells, np.concatenate([*blocks.values()], axis=1, dtype=np.float32), names)

    def __getitem__(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)]

    def at(self, cells: Integers) -> Floats:
        """The rows of the given cells, or zeros."""
        return take_or_zero(self.features, lookup(self.cells, cells))


def ranked(cells: Integers, scores: Floats, shape: tuple[int, int]) -> Csr:
    """Each text's concepts, the best first. Scores are from 0 to 1, and cells in order."""
    order = np.argsort(2.0 * (cells // shape[1]) - scores, kind="stable")
    return Csr.from_cells(cells[order], scores[order], shape)


def rank_features(source: Csr, cells: Integers) -> Floats:
    """Each cell's score in a ranking, its share of the text's best score, and its rank."""
    best = source.data[source.indptr[source.rows]]
    columns = [np.sqrt(source.data), source.data / (best + 1e-9), (1 + source.ranks) ** -0.5]
    order = source.cells.argsort()
    return take_or_zero(np.array(columns, np.float32).T[order], lookup(source.cells[order], cells))
