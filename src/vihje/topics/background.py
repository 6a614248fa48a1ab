"""What the default knows besides its encoder. `recipes/topics.py` builds it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vihje import store
from vihje.encoders.weights import Floats, Weights, softmax
from vihje.text.frequency import key
from vihje.text.morphology import analyse
from vihje.text.tokens import words_of

FOLDER = Path(__file__).with_name("general")
_LETTERS = re.compile(r"[^\W\d_]{3}")


@dataclass(frozen=True)
class Coded:
    """Vectors whose every few numbers are one byte: a row of the codebook."""

    codes: NDArray[np.uint8]
    codebook: Floats
    scales: NDArray[np.float16]

    @cached_property
    def vectors(self) -> Floats:
        return self.codebook[self.codes].reshape(len(self.codes), -1) * self.scales[:, None]


@dataclass(frozen=True)
class Lexicon:
    """Finnish lemmas as vectors, the longer the more a lemma tells of a text's subject."""

    keys: NDArray[np.uint32]
    entries: Coded

    def sums(self, texts: Sequence[str]) -> Floats:
        vectors = self.entries.vectors
        sums = np.zeros((len(texts), vectors.shape[1]), np.float32)
        for total, text in zip(sums, texts, strict=True):
            found = (self._rows.get(term) for word in words_of(text) for term in terms(word))
            counts = Counter(row for row in found if row is not None)
            total[:] = np.array([1 + log(n) for n in counts.values()]) @ vectors[[*counts]]
        return sums

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {term: row for row, term in enumerate(self.keys.tolist())}


@dataclass(frozen=True)
class Glossary:
    """General topics. Each has a prototype, and cues: its names and phrases that are typical."""

    cues: Coded
    owners: NDArray[np.uint8]  # the topic of each cue
    packed: Weights

    @cached_property
    def prototypes(self) -> Floats:
        """In the encoder's space, and then in the lexicon's."""
        return self.packed.unpack()["prototypes"]

    def recall(self, vectors: Floats, sharpness: float) -> tuple[Floats, Floats]:
        """For each unit vector, a blend of the topics whose cues are near, and the best cosine."""
        cosines = vectors @ self.cues.vectors.T
        return softmax(sharpness * cosines) @ self._by_cue, cosines.max(axis=1, keepdims=True)

    @cached_property
    def _by_cue(self) -> Floats:
        return self.prototypes[self.owners]


@dataclass(frozen=True)
class Background:
    encoder: str
    text_centre: Floats  # the encoder's mean vector for sentences
    phrase_centre: Floats  # and for single terms, which lie elsewhere
    lexicon: Lexicon
    glossary: Glossary


@cache
def packaged() -> Background:
    return store.load(FOLDER, "topics", {"background": Background})


@lru_cache(maxsize=1 << 16)
def terms(word: str) -> list[int]:
    """The keys of a Finnish word's lemma, and of its two parts if it is a compound."""
    lemma, _, _, splits = analyse(word, "fi")
    return [key(term) for term in (lemma, *(splits[-1] if splits else ())) if _LETTERS.match(term)]
