"""Suggestions beside the gold subjects, and what is known of the concepts among them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vihje.document import Document, Subject
from vihje.vocabulary import Concept, Vocabulary
from vihje.vocabulary.concepts import UNTAGGED


@dataclass(frozen=True)
class Ranking:
    document: Document
    gold: list[str]
    suggested: dict[str, float | None]  # the best first

    @property
    def hits(self) -> list[bool]:
        return [uri in self.gold for uri in self.suggested]


class Cut(NamedTuple):
    """The `--limit` and `--threshold` that decide which suggestions are kept."""

    limit: int
    threshold: float = 0.0


class Rankings:
    """A row for each document and a column for each rank."""

    def __init__(self, rankings: Sequence[Ranking]) -> None:
        self.by_document = rankings
        given = [score for ranking in rankings for score in ranking.suggested.values()]
        # Another tool, or a second annotator, may give no scores or ones on another scale.
        self.are_scored = bool(given) and all(s is not None and 0 <= s <= 1 for s in given)
        lengths = np.array([len(ranking.suggested) for ranking in rankings])
        self.depth = max(int(lengths.max()), 1)
        filled = np.arange(self.depth) < lengths[:, None]
        self.scores = np.full(filled.shape, -1.0)
        self.scores[filled] = given if self.are_scored else 0
        self.hits = np.zeros_like(filled)
        self.hits[filled] = [hit for ranking in rankings for hit in ranking.hits]
        self.relevant = np.array([len(ranking.gold) for ranking in rankings])

    def kept(self, cut: Cut) -> NDArray[np.bool_]:
        return (self.scores >= cut.threshold) & (np.arange(self.depth) < cut.limit)


class ConceptLookup:
    """Concepts by URI: from a vocabulary, or else with the label that a document gave."""

    def __init__(
        self,
        documents: Sequence[Document],
        vocabularies: Mapping[str, Vocabulary],
        language: str | None,
    ) -> None:
        counts = Counter(document.language for document in documents)
        codes = sorted(vocabularies, key=lambda code: -counts[code])
        self._vocabularies = [vocabularies[code] for code in codes]
        self._language = language or next(iter(codes), UNTAGGED)
        self._labels = {
            s.uri: s.label for document in documents for s in document.subjects or () if s.label
        }

    def __getitem__(self, uri: str) -> Concept:
        for vocabulary in self._vocabularies:
            for row in vocabulary.resolve(Subject(uri)):
                return vocabulary[row]
        return Concept(uri, {UNTAGGED: self._labels.get(uri, uri)})

    def label(self, uri: str) -> str:
        return self[uri].label(self._language)
