"""The associative source: concepts predicted from the indexed training documents."""

import zlib
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers
from vihje.learning.ranker import sigmoid
from vihje.learning.sparse import Csr
from vihje.subjects import linear
from vihje.subjects.features import Tfidf
from vihje.subjects.training_set import TrainingSet

NEIGHBOURS = 30
MAX_DF = 300  # a feature of more documents than this is slow to look up, and tells little


class ConceptStat(IntEnum):
    """What the training documents tell of a concept, and of the matches of its labels."""

    LOG_FREQUENCY = 0
    IS_UNUSED = 1
    LOG_MATCH_PRECISION = 2
    LOG_MATCH_FREQUENCY = 3
    MATCH_RECALL = 4


@dataclass(frozen=True)
class AssociativeModel:
    tfidf: Tfidf
    weights: Csr  # features by concepts: the linear models
    bias: float
    postings: Csr | None  # features by documents, of which a general model keeps none
    subjects: Csr  # documents by concepts
    cooccurrence: Csr  # concepts by concepts: conditional frequencies
    concept_stats: Floats  # concepts by `ConceptStat`
    document_ids: Integers  # the documents' identifiers, compressed

    @classmethod
    def fit(cls, data: TrainingSet, options: linear.Options) -> Self:
        subjects, (tfidf, vectors) = data.subjects, data.vectors()
        postings = vectors.transposed()
        support = postings.matmul_topk(subjects, options.breadth)
        postings = postings.where(np.repeat(postings.lengths <= MAX_DF, postings.lengths))
        postings = postings.quantised()
        weights, bias = linear.fit(vectors, subjects, support, options)
        ids = "\n".join(data.ids[row].replace("\n", " ") for row in data.rows)
        return cls(
            tfidf,
            weights.quantised(),
            bias,
            postings,
            subjects.quantised(),
            cooccurrence(subjects),
            data.concept_stats(),
            np.frombuffer(zlib.compress(ids.encode(errors="replace"), 1), np.uint8),
        )

    def rankings(self, counts: Csr) -> dict[str, Csr]:
        """Rank concepts by the linear models, by the nearest documents and by co-occurrence.

        `likely` has the best of the linear models, with their probabilities.
        """
        vectors = self.tfidf.vectors(counts)
        rankings = {"linear": vectors.matmul_topk(self.weights, 50)}
        if self.postings is not None:
            nearest = vectors.matmul_topk(self.postings, NEIGHBOURS)
            votes = nearest.with_data(nearest.data**2)
            rankings["neighbours"] = votes.matmul_topk(self.subjects, 40)
        likely = rankings["linear"].head(10)
        likely = likely.with_data(sigmoid(likely.data + self.bias))
        return rankings | {
            "likely": likely,
            "cooccurring": likely.matmul_topk(self.cooccurrence, 20),
        }

    @cached_property
    def document_names(self) -> list[str]:
        return zlib.decompress(self.document_ids.data).decode().split("\n")


def cooccurrence(subjects: Csr) -> Csr:
    """For each concept, the share of its documents that also have each co-occurring concept."""
    documents = subjects.transposed()
    together = documents.matmul_topk(subjects, 20)
    together = together.where(together.indices != together.rows)
    return together.with_data(together.data / (documents.lengths[together.rows] + 2)).quantised()
