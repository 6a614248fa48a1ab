"""Texts as sparse vectors of lemmas, compound parts, word pairs and letter sequences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, bounds_of, find, firsts
from vihje.learning.sparse import Sparse
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import analyse
from vihje.text.phrases import MIX
from vihje.text.words import Fit, Words, hashed, keyed

GRAM = 4
WEIGHTS = np.array([1.0, 0.5, 0.7, 0.7], np.float32)  # by Fit; a letter sequence counts as a stem


def count(words: Words, grams: bool) -> Sparse:
    """How much of each feature each text has. The columns are 31-bit hashes.

    Stems and letter sequences help a small corpus. A large one gains more from word pairs.
    """
    keys, counts = words.readings
    lemmas = keys[bounds_of(counts)[:-1]]
    telling = find(_stop_words(words.language), lemmas) < 0
    kept, texts = np.repeat(telling, counts), np.repeat(words.texts, counts)
    if grams:
        more, counts = words.lower.keys(_grams)
        more_texts = np.repeat(words.texts, counts)
    else:
        kept &= keys & np.uint64(3) != Fit.STEM
        lemmas, owners = lemmas[telling], words.texts[telling]
        pairs = np.flatnonzero(owners[1:] == owners[:-1])
        more = (lemmas[pairs] * MIX + lemmas[pairs + 1]) | np.uint64(Fit.HEAD)
        more_texts = owners[pairs]
    keys = np.concatenate([keys[kept], more]).view(np.int64)
    texts = np.concatenate([texts[kept], more_texts])
    cells = np.sort(texts << 33 | keys >> 31 & 0x1FFFFFFFC | keys & 3)
    weights, cells = WEIGHTS[cells & 3], cells >> 2
    first = np.flatnonzero(firsts(cells))
    amounts = np.add.reduceat(weights, first)
    amounts = np.where(amounts > 1, 1 + np.log(amounts), amounts)
    cells = cells[first]
    return Sparse.of(cells >> 31, cells & 0x7FFFFFFF, amounts, (len(words), 1 << 31))


@dataclass(frozen=True)
class Space:
    """The features worth keeping, and how telling each is."""

    keys: Integers
    weights: Floats

    @classmethod
    def fit(cls, counts: Sparse, fewest: int = 1) -> Self:
        keys, texts = np.unique(counts.columns, return_counts=True)
        keys, texts = keys[texts >= fewest], texts[texts >= fewest]
        return cls(keys, (np.log((len(counts) + 1) / texts) ** 0.75).astype(np.float16))

    def vectors(self, counts: Sparse) -> Sparse:
        columns = find(self.keys, counts.columns)
        known = Sparse(counts.bounds, columns, counts.values, len(self.keys)).where(columns >= 0)
        return known.weighted(known.values * self.weights[known.columns]).normalised()


@cache
def _stop_words(language: str) -> Integers:
    return np.sort(
        np.array(keyed(dict.fromkeys(LANGUAGES[language].stop_words, Fit.LEMMA)), np.uint64)
    )


def _grams(word: str, language: str) -> Sequence[int]:
    lemma = analyse(word, language).lemma
    if lemma in LANGUAGES[language].stop_words:
        return []
    marked = f"<{lemma[:30]}>"
    return [_gram(marked[at : at + GRAM]) for at in range(len(marked) - GRAM + 1)]


@lru_cache(1 << 17)
def _gram(letters: str) -> int:
    return hashed(f"#{letters}") & ~3 | Fit.STEM
