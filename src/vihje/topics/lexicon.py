"""The two tables that `recipes/topics.py` builds: Finnish word vectors and general topics."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from vihje.encoders.weights import Floats, Weights, softmax
from vihje.text.frequency import key
from vihje.text.morphology import analyse
from vihje.topics.terms import count_terms

_LETTERS = re.compile(r"[^\W\d_]{3}")


@dataclass(frozen=True)
class ProductQuantized:
    """Vectors in which each group of dimensions is one byte: a row of the codebook."""

    codes: NDArray[np.uint8]
    codebook: Floats
    scales: NDArray[np.float16]

    def __getitem__(self, rows: NDArray[np.intp] | slice) -> Floats:
        vectors = self.codebook[self.codes[rows]] * self.scales[rows, None, None]
        return np.asarray(vectors.reshape(-1, self.codes.shape[1] * self.codebook.shape[1]))


@dataclass(frozen=True)
class Lexicon:
    """Vectors of Finnish lemmas. A vector's norm grows with how much the lemma tells of a topic."""

    keys: NDArray[np.uint32]
    entries: ProductQuantized

    def embed(self, texts: Sequence[str]) -> Floats:
        """The sum of each text's lemmas, with sublinear term frequencies."""
        return np.array([*map(self._sum, texts)], np.float32)

    def _sum(self, text: str) -> Floats:
        counts = count_terms(text, lexicon_keys)
        keys, weights = np.array([*counts], np.uint32), 1 + np.log([*counts.values()])
        rows = self._order.take(self.keys.searchsorted(keys, sorter=self._order), mode="clip")
        return np.asarray(weights * (self.keys[rows] == keys) @ self.entries[rows])

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        return self.keys.argsort()


@dataclass(frozen=True)
class Glossary:
    """General topics. Each has a prototype vector, and phrases by which it is looked up."""

    phrases: ProductQuantized
    topics: NDArray[np.uint8]  # the topic of each phrase
    weights: Weights

    @cached_property
    def prototypes(self) -> Floats:
        """The encoder's dimensions, and then the lexicon's."""
        return self.weights.unpack()["prototypes"]

    @cached_property
    def narrower_counts(self) -> Floats:
        """For each phrase, the number of narrower topics that its topic has."""
        return self.weights.unpack()["narrower"][self.topics]

    def cosines(self, vectors: Floats) -> Floats:
        return vectors @ self.phrases[:].T

    def blend(self, logits: Floats) -> Floats:
        """The prototypes, averaged by a softmax over the phrases."""
        return softmax(logits) @ self.prototypes[self.topics]


@lru_cache(maxsize=1 << 16)
def lexicon_keys(word: str) -> list[int]:
    """The keys of a Finnish word's lemma, and of its two parts if it is a compound."""
    lemma, _, _, splits = analyse(word, "fi")
    return [key(term) for term in (lemma, *(splits[-1] if splits else ())) if _LETTERS.match(term)]
