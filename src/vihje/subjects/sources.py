"""Candidate concepts from every source, with what each source thinks of each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vihje import store
from vihje.learning.arrays import Floats, distinct
from vihje.learning.ranker import Ranker, sigmoid
from vihje.learning.sparse import Sparse
from vihje.subjects import features
from vihje.subjects.candidates import Table, ranked, standing
from vihje.subjects.experience import Experience
from vihje.subjects.labels import Labels
from vihje.text.words import Words

LABEL_RANKER = Path(__file__).with_name("label-ranker")


@dataclass(frozen=True)
class Background:
    """What a general model has learned, as one more source."""

    grams: bool
    experience: Experience
    concepts: Sparse  # its concepts by ours
    records: Floats  # its experience's, for each of ours

    @classmethod
    def of(cls, experience: Experience, grams: bool, rows: list[list[int]], size: int) -> Self:
        concepts = Sparse.from_lists(rows, size)
        records = np.zeros((size, experience.records.shape[1]), np.float16)
        records[concepts.columns] = experience.records[concepts.rows]
        return cls(grams, experience, concepts.compact(), records)

    def rankings(self, words: Words) -> list[Sparse]:
        rankings = self.experience.rankings(features.count(words, self.grams))
        return [ranking.best(self.concepts, 50) for ranking in rankings]


@dataclass(frozen=True)
class Sources:
    labels: Labels
    label_ranker: Ranker
    experience: Experience | None = None
    background: Background | None = None

    @classmethod
    def of(cls, labels: Labels, background: Background | None = None) -> Self:
        ranker = store.load(LABEL_RANKER, "subjects", {"label-ranker": Ranker})
        return cls(labels, ranker, background=background)

    def by_labels(self, words: Words) -> Sparse:
        """Concepts by their labels alone."""
        return self._lexical(words, features.count(words, self.labels.grams))[1]

    def candidates(self, words: Words) -> Table:
        """The concepts worth ranking. Their first feature is a probability that needs no ranker."""
        counts = features.count(words, self.labels.grams)
        described, lexical = self._lexical(words, counts)
        if not self.experience:
            return Table.of(described.cells, [lexical.at(described.cells)])
        learned, votes = self.experience.rankings(counts)
        likely = learned.first(10)
        likely = likely.weighted(sigmoid(likely.values + self.experience.bias))
        sources = [  # each with how many of its best become candidates
            (lexical, 20),
            (learned, 30),
            (votes, 12),
            (likely.best(self.experience.company, 20), 4),
            (likely.best(self.labels.neighbours, 20), 2),
        ]
        if self.background:
            sources += zip(self.background.rankings(words), (20, 5), strict=True)
        cells = distinct(np.concatenate([source.first(n).cells for source, n in sources]))
        texts, concepts = np.divmod(cells, len(self.labels))
        columns = [
            1 - (1 - lexical.at(cells)) / (1 + votes.at(cells)),
            *(standing(source, cells) for source, _ in sources),
            described.at(cells),
            self.experience.records[concepts],
            np.log1p(counts.lengths)[texts],
        ]
        if self.background:
            columns.append(self.background.records[concepts])
        return Table.of(cells, columns)

    def _lexical(self, words: Words, counts: Sparse) -> tuple[Table, Sparse]:
        described = self.labels.describe(words, counts)
        chances = self.label_ranker(described.features)
        return described, ranked(described.cells, chances, (len(words), len(self.labels)))
