"""Candidate concepts from every source, with what each source thinks of each."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vihje import store
from vihje.learning.arrays import Floats, unique
from vihje.learning.ranker import Ranker, sigmoid
from vihje.learning.sparse import Csr
from vihje.subjects import features
from vihje.subjects.associative import AssociativeModel
from vihje.subjects.candidates import Candidates, rank_features, ranked
from vihje.subjects.lexical import LexicalModel
from vihje.text.words import WordBatch

LABEL_RANKER = Path(__file__).with_name("label-ranker")


@dataclass(frozen=True)
class Background:
    """What a general model has learned, as one more source."""

    char_ngrams: bool
    associative: AssociativeModel
    concepts: Csr  # its concepts by ours
    concept_stats: Floats  # its associative's, for each of ours

    @classmethod
    def of(
        cls, associative: AssociativeModel, char_ngrams: bool, rows: list[list[int]], size: int
    ) -> Self:
        concepts = Csr.from_lists(rows, size)
        concept_stats = np.zeros((size, associative.concept_stats.shape[1]), np.float16)
        concept_stats[concepts.indices] = associative.concept_stats[concepts.rows]
        return cls(char_ngrams, associative, concepts.quantised(), concept_stats)

    def rankings(self, words: WordBatch) -> list[Csr]:
        rankings = self.associative.rankings(features.count(words, self.char_ngrams))
        return [ranking.matmul_topk(self.concepts, 50) for ranking in rankings]


@dataclass(frozen=True)
class Sources:
    lexical: LexicalModel
    label_ranker: Ranker
    associative: AssociativeModel | None = None
    background: Background | None = None

    @classmethod
    def of(cls, labels: LexicalModel, background: Background | None = None) -> Self:
        ranker = store.load(LABEL_RANKER, "subjects", {"label-ranker": Ranker})
        return cls(labels, ranker, background=background)

    def by_labels(self, words: WordBatch) -> Csr:
        """Concepts by their labels alone."""
        return self._lexical(words, features.count(words, self.lexical.char_ngrams))[1]

    def candidates(self, words: WordBatch) -> Candidates:
        """The concepts worth ranking. Their first feature is a probability that needs no ranker."""
        counts = features.count(words, self.lexical.char_ngrams)
        described, lexical = self._lexical(words, counts)
        if not self.associative:
            return Candidates.of(described.cells, [lexical.at(described.cells)])
        learned, votes = self.associative.rankings(counts)
        likely = learned.head(10)
        likely = likely.with_data(sigmoid(likely.data + self.associative.bias))
        sources = [  # each with how many of its best become candidates
            (lexical, 20),
            (learned, 30),
            (votes, 12),
            (likely.matmul_topk(self.associative.cooccurrence, 20), 4),
            (likely.matmul_topk(self.lexical.relations, 20), 2),
        ]
        if self.background:
            sources += zip(self.background.rankings(words), (20, 5), strict=True)
        cells = unique(np.concatenate([source.head(n).cells for source, n in sources]))
        texts, concepts = np.divmod(cells, len(self.lexical))
        columns = [
            1 - (1 - lexical.at(cells)) / (1 + votes.at(cells)),
            *(rank_features(source, cells) for source, _ in sources),
            described.at(cells),
            self.associative.concept_stats[concepts],
            np.log1p(counts.lengths)[texts],
        ]
        if self.background:
            columns.append(self.background.concept_stats[concepts])
        return Candidates.of(cells, columns)

    def _lexical(self, words: WordBatch, counts: Csr) -> tuple[Candidates, Csr]:
        described = self.lexical.describe(words, counts)
        probabilities = self.label_ranker(described.features)
        return described, ranked(described.cells, probabilities, (len(words), len(self.lexical)))
