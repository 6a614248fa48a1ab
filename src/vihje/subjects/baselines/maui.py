"""Maui (Medelyan 2009): the concepts whose labels a text holds, ranked by a trained classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, lookup
from vihje.learning.sparse import Csr
from vihje.subjects import passages
from vihje.subjects.baselines.material import Material, Method, NoOptions
from vihje.subjects.candidates import Candidates, ranked
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.matches import LONG, summarise
from vihje.subjects.reranker import OutOfFold, Reranker
from vihje.text.words import WordBatch


@dataclass(frozen=True)
class Maui(Method):
    labels: LexicalModel
    concept_stats: Floats  # keyphraseness and document frequency, for each concept
    reranker: Reranker

    lexical: ClassVar = True

    @classmethod
    def fit(cls, material: Material, options: NoOptions) -> Self:
        """A document's own subjects must not count in the keyphraseness that it is ranked by."""
        assert material.labels
        out_of_fold = OutOfFold()
        for fold in material.folds:
            words = passages.read(fold.texts, material.language)
            table = candidates(words, material.labels, material.without(fold).concept_stats())
            out_of_fold.add(words, table, material.gold(fold))
        return cls(*material.basics, material.labels, material.concept_stats(), out_of_fold.fit())

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        table = candidates(passages.read(texts, self.language), self.labels, self.concept_stats)
        shape = len(texts), len(self.vocabulary)
        return ranked(table.cells, self.reranker(table.features), shape).head(limit)


def candidates(words: WordBatch, labels: LexicalModel, concept_stats: Floats) -> Candidates:
    """The first feature is a probability that needs no classifier, as `Reranker` wants."""
    matched = summarise(words, *labels.find(words), labels.label_features)
    texts, concepts = np.divmod(matched.cells, len(labels))
    precision, salience = np.exp(concept_stats[concepts, 2]), matched.features[:, -1]
    degrees = _node_degrees(matched.cells, labels.relations)
    columns = [
        precision * (1 + salience) / 2,
        matched.features,  # frequency, first and last place, spread and term length
        concept_stats[concepts],
        np.log1p(degrees),
        degrees / np.bincount(texts)[texts],
        np.log1p(np.minimum(np.diff(words.indptr), LONG))[texts],
    ]
    return Candidates.of(matched.cells, columns)


def _node_degrees(cells: Integers, neighbours: Csr) -> Floats:
    """How many other candidates of its text each one is related to."""
    texts, concepts = np.divmod(cells, neighbours.width)
    related = neighbours.take(concepts)
    return related.row_sums(
        lookup(cells, texts[related.rows] * related.width + related.indices) >= 0
    )
