"""Maui (Medelyan 2009): the concepts whose labels a text holds, ranked by a trained classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, find
from vihje.learning.sparse import Sparse
from vihje.subjects import passages
from vihje.subjects.candidates import Table, ranked
from vihje.subjects.classic.material import Material, Method, NoOptions
from vihje.subjects.labels import Labels
from vihje.subjects.matches import LONG, summarise
from vihje.subjects.rehearsal import Judge, Rehearsal
from vihje.text.words import Words


@dataclass(frozen=True)
class Maui(Method):
    labels: Labels
    records: Floats  # keyphraseness and document frequency, for each concept
    judge: Judge

    lexical: ClassVar = True

    @classmethod
    def fit(cls, material: Material, options: NoOptions) -> Self:
        """A document's own subjects must not count in the keyphraseness that it is ranked by."""
        assert material.labels
        rehearsal = Rehearsal()
        for fold in material.folds:
            words = passages.read(fold.texts, material.language)
            table = candidates(words, material.labels, material.without(fold).records())
            rehearsal.add(words, table, material.gold(fold))
        return cls(*material.basics, material.labels, material.records(), rehearsal.judge())

    def suggest(self, texts: Sequence[str], limit: int) -> Sparse:
        table = candidates(passages.read(texts, self.language), self.labels, self.records)
        shape = len(texts), len(self.vocabulary)
        return ranked(table.cells, self.judge(table.features), shape).first(limit)


def candidates(words: Words, labels: Labels, records: Floats) -> Table:
    """The first feature is a probability that needs no classifier, as `Judge` wants."""
    matched = summarise(words, *labels.find(words), labels.traits)
    texts, concepts = np.divmod(matched.cells, len(labels))
    precision, salience = np.exp(records[concepts, 2]), matched.features[:, -1]
    degrees = _node_degrees(matched.cells, labels.neighbours)
    columns = [
        precision * (1 + salience) / 2,
        matched.features,  # frequency, first and last place, spread and term length
        records[concepts],
        np.log1p(degrees),
        degrees / np.bincount(texts)[texts],
        np.log1p(np.minimum(np.diff(words.bounds), LONG))[texts],
    ]
    return Table.of(matched.cells, columns)


def _node_degrees(cells: Integers, neighbours: Sparse) -> Floats:
    """How many other candidates of its text each one is related to."""
    texts, concepts = np.divmod(cells, neighbours.width)
    related = neighbours.take(concepts)
    return related.sums(find(cells, texts[related.rows] * related.width + related.columns) >= 0)
