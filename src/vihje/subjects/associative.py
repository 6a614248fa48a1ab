"""The associative source: what indexed documents teach about the concepts of a new one."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers
from vihje.learning.sparse import Csr
from vihje.subjects import linear
from vihje.subjects.examples import Examples
from vihje.subjects.features import Tfidf

NEIGHBOURS = 30
COMMON = 300  # a feature of more documents than this is slow to look up, and tells little


@dataclass(frozen=True)
class AssociativeModel:
    tfidf: Tfidf
    weights: Csr  # features by concepts: the linear models
    bias: float
    postings: Csr  # features by documents
    subjects: Csr  # documents by concepts
    cooccurrence: Csr  # concepts by concepts: how often the one goes with the other
    concept_stats: Floats  # for each concept: its frequency, and how its label matches have fared
    document_ids: Integers  # the documents' identifiers, compressed

    @classmethod
    def fit(cls, examples: Examples, rows: Integers, options: linear.Options) -> Self:
        """Learn from the given rows of the examples."""
        subjects, counts = examples.subjects.take(rows), examples.counts.take(rows)
        tfidf = Tfidf.fit(counts, fewest=1 if len(rows) < 500 else 2)
        vectors = tfidf.vectors(counts)
        del counts  # a million documents' worth
        postings = vectors.transposed()
        support = postings.matmul_topk(subjects, options.breadth)
        postings = postings.where(
            np.repeat(postings.lengths <= COMMON, postings.lengths)
        ).quantised()
        weights, bias = linear.fit(vectors, subjects, support, options)
        return cls(
            tfidf,
            weights.quantised(),
            bias,
            postings,
            subjects.quantised(),
            _cooccurrence(subjects).quantised(),
            concept_stats_of(subjects, examples.matched.take(rows)).astype(np.float16),
            examples.packed_names(rows),
        )

    def rankings(self, counts: Csr) -> tuple[Csr, Csr]:
        """Concepts by the linear models, and by the votes of the nearest documents."""
        vectors = self.tfidf.vectors(counts)
        nearest = self.nearest(vectors)
        votes = nearest.with_data(nearest.data**2).matmul_topk(self.subjects, 40)
        return vectors.matmul_topk(self.weights, 50), votes

    def nearest(self, vectors: Csr) -> Csr:
        return vectors.matmul_topk(self.postings, NEIGHBOURS)

    @cached_property
    def document_names(self) -> list[str]:
        return zlib.decompress(self.document_ids.data).decode().split("\n")


def _cooccurrence(subjects: Csr) -> Csr:
    documents = subjects.transposed()
    together = documents.matmul_topk(subjects, 20)
    together = together.where(together.indices != together.rows)
    return together.with_data(together.data / (documents.lengths[together.rows] + 2))


def concept_stats_of(subjects: Csr, matched: Csr) -> Floats:
    uses = np.bincount(subjects.indices, minlength=subjects.width)
    matches = np.bincount(matched.indices, minlength=subjects.width)
    right = np.bincount(matched.indices, matched.data, minlength=subjects.width)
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
