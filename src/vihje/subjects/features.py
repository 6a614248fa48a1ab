"""Texts as sparse vectors of lemmas, compound parts, word pairs and character n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, indptr_of, lookup, run_starts
from vihje.learning.sparse import Csr
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import analyse
from vihje.text.phrases import HASH_MULTIPLIER
from vihje.text.words import MatchType, WordBatch, hash64, reading_hashes

NGRAM_LENGTH = 4
WEIGHTS = np.array([1.0, 0.5, 0.7, 0.7], np.float32)  # by MatchType; an n-gram counts as a stem


def count(words: WordBatch, char_ngrams: bool) -> Csr:
    """Return a matrix of sublinear term frequencies. The columns are 31-bit feature hashes.

    Stems and character n-grams help a small corpus. A large one gains more from word pairs.
    """
    keys, counts = words.readings
    lemmas = keys[indptr_of(counts)[:-1]]
    is_content = lookup(_stop_words(words.language), lemmas) < 0
    kept, texts = np.repeat(is_content, counts), np.repeat(words.texts, counts)
    if char_ngrams:
        more, counts = words.lower.keys(_char_ngrams)
        more_texts = np.repeat(words.texts, counts)
    else:
        kept &= keys & np.uint64(3) != MatchType.STEM
        lemmas, owners = lemmas[is_content], words.texts[is_content]
        pairs = np.flatnonzero(owners[1:] == owners[:-1])
        more = (lemmas[pairs] * HASH_MULTIPLIER + lemmas[pairs + 1]) | np.uint64(MatchType.HEAD)
        more_texts = owners[pairs]
    keys = np.concatenate([keys[kept], more]).view(np.int64)
    texts = np.concatenate([texts[kept], more_texts])
    cells = np.sort(texts << 33 | keys >> 31 & 0x1FFFFFFFC | keys & 3)
    weights, cells = WEIGHTS[cells & 3], cells >> 2
    first = np.flatnonzero(run_starts(cells))
    tf = np.add.reduceat(weights, first)
    tf = np.where(tf > 1, 1 + np.log(tf), tf)
    cells = cells[first]
    return Csr.from_coo(cells >> 31, cells & 0x7FFFFFFF, tf, (len(words), 1 << 31))


@dataclass(frozen=True)
class Tfidf:
    """The features worth keeping, and their inverse document frequencies."""

    keys: Integers
    idf: Floats

    @classmethod
    def fit(cls, counts: Csr, min_df: int = 1) -> Self:
        keys, texts = np.unique(counts.indices, return_counts=True)
        keys, texts = keys[texts >= min_df], texts[texts >= min_df]
        return cls(keys, (np.log((len(counts) + 1) / texts) ** 0.75).astype(np.float16))

    def vectors(self, counts: Csr) -> Csr:
        columns = lookup(self.keys, counts.indices)
        known = Csr(counts.indptr, columns, counts.data, len(self.keys)).where(columns >= 0)
        return known.with_data(known.data * self.idf[known.indices]).normalised()


@cache
def _stop_words(language: str) -> Integers:
    return np.sort(
        np.array(
            reading_hashes(dict.fromkeys(LANGUAGES[language].stop_words, MatchType.LEMMA)),
            np.uint64,
        )
    )


def _char_ngrams(word: str, language: str) -> Sequence[int]:
    lemma = analyse(word, language).lemma
    if lemma in LANGUAGES[language].stop_words:
        return []
    marked = f"<{lemma[:30]}>"
    return [
        _ngram_key(marked[at : at + NGRAM_LENGTH]) for at in range(len(marked) - NGRAM_LENGTH + 1)
    ]


@lru_cache(1 << 17)
def _ngram_key(letters: str) -> int:
    return hash64(f"#{letters}") & ~3 | MatchType.STEM
