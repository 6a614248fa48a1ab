"""The associative source: what indexed documents teach about the concepts of a new one."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers
from vihje.learning.sparse import Sparse
from vihje.subjects import linear
from vihje.subjects.examples import Examples
from vihje.subjects.features import Space

NEIGHBOURS = 30
COMMON = 300  # a feature of more documents than this is slow to look up, and tells little


@dataclass(frozen=True)
class Experience:
    space: Space
    weights: Sparse  # features by concepts: the linear models
    bias: float
    postings: Sparse  # features by documents
    subjects: Sparse  # documents by concepts
    company: Sparse  # concepts by concepts: how often the one goes with the other
    records: Floats  # for each concept: its frequency, and how its label matches have fared
    names: Integers  # the documents' identifiers, compressed

    @classmethod
    def fit(cls, examples: Examples, rows: Integers, options: linear.Options) -> Self:
        """Learn from the given rows of the examples."""
        subjects, counts = examples.subjects.take(rows), examples.counts.take(rows)
        space = Space.fit(counts, fewest=1 if len(rows) < 500 else 2)
        vectors = space.vectors(counts)
        del counts  # a million documents' worth
        postings = vectors.transposed()
        support = postings.best(subjects, options.breadth)
        postings = postings.where(np.repeat(postings.lengths <= COMMON, postings.lengths)).compact()
        weights, bias = linear.fit(vectors, subjects, support, options)
        return cls(
            space,
            weights.compact(),
            bias,
            postings,
            subjects.compact(),
            _company(subjects).compact(),
            records_of(subjects, examples.matched.take(rows)).astype(np.float16),
            examples.packed_names(rows),
        )

    def rankings(self, counts: Sparse) -> tuple[Sparse, Sparse]:
        """Concepts by the linear models, and by the votes of the nearest documents."""
        vectors = self.space.vectors(counts)
        nearest = self.nearest(vectors)
        votes = nearest.weighted(nearest.values**2).best(self.subjects, 40)
        return vectors.best(self.weights, 50), votes

    def nearest(self, vectors: Sparse) -> Sparse:
        return vectors.best(self.postings, NEIGHBOURS)

    @cached_property
    def document_names(self) -> list[str]:
        return zlib.decompress(self.names.data).decode().split("\n")


def _company(subjects: Sparse) -> Sparse:
    documents = subjects.transposed()
    together = documents.best(subjects, 20)
    together = together.where(together.columns != together.rows)
    return together.weighted(together.values / (documents.lengths[together.rows] + 2))


def records_of(subjects: Sparse, matched: Sparse) -> Floats:
    uses = np.bincount(subjects.columns, minlength=subjects.width)
    matches = np.bincount(matched.columns, minlength=subjects.width)
    right = np.bincount(matched.columns, matched.values, minlength=subjects.width)
    usual = (right.sum() + 1) / (matches.sum() + 10)
    return np.column_stack(
        [
            np.log1p(uses * 1000 / len(subjects)),
            uses == 0,
            np.log((right + 0.5) / (matches + 0.5 / usual)),  # a match's precision, smoothed
            np.log1p(matches * 1000 / len(subjects)),
            (right + 0.5) / (uses + 1),  # and its recall
        ]
    )
