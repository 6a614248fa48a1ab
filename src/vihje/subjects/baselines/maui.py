"""Maui (Medelyan 2009): the concepts whose labels a text holds, ranked by a trained classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, lookup
from vihje.learning.sparse import Csr
from vihje.subjects import passages
from vihje.subjects.associative import ConceptStat
from vihje.subjects.baselines.method import Method, NoOptions
from vihje.subjects.candidates import Candidates, ranked
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.matches import LONG
from vihje.subjects.reranker import OutOfFold, Reranker
from vihje.subjects.training_set import TrainingSet
from vihje.text.words import WordBatch


@dataclass(frozen=True)
class Maui(Method):
    labels: LexicalModel
    concept_stats: Floats  # keyphraseness and document frequency, for each concept
    reranker: Reranker

    lexical: ClassVar = True

    @classmethod
    def fit(cls, data: TrainingSet, options: NoOptions) -> Self:
        """A document's own subjects must not count in the keyphraseness that it is ranked by."""
        assert data.lexical
        out_of_fold = OutOfFold()
        for fold in data.folds:
            words = passages.read(fold.texts, data.language)
            table = candidates(words, data.lexical, data.without(fold).concept_stats())
            out_of_fold.add(words, table, data.gold.take(fold.rows))
        return cls.of(data, data.lexical, data.concept_stats(), out_of_fold.fit())

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        table = candidates(passages.read(texts, self.language), self.labels, self.concept_stats)
        shape = len(texts), len(self.vocabulary)
        return ranked(table.cells, self.reranker(table.features), shape).head(limit)


def candidates(words: WordBatch, labels: LexicalModel, concept_stats: Floats) -> Candidates:
    matched = labels.matched(words)
    texts, concepts = np.divmod(matched.cells, len(labels))
    keyphraseness = np.exp(concept_stats[concepts, ConceptStat.LOG_MATCH_PRECISION])
    degrees = _node_degrees(matched.cells, labels.relations)
    return Candidates.of(
        matched.cells,
        prior=keyphraseness * (1 + matched["relative_salience"]) / 2,
        matches=matched.features,  # frequency, first and last place, spread and term length
        concept_stats=concept_stats[concepts],
        log_node_degree=np.log1p(degrees),
        relative_node_degree=degrees / np.bincount(texts)[texts],
        log_length=np.log1p(np.minimum(np.diff(words.indptr), LONG))[texts],
    )


def _node_degrees(cells: Integers, neighbours: Csr) -> Floats:
    """How many other candidates of its text each one is related to."""
    texts, concepts = np.divmod(cells, neighbours.width)
    related = neighbours.take(concepts)
    return related.row_sums(
        lookup(cells, texts[related.rows] * related.width + related.indices) >= 0
    )
