"""A batch of words as arrays of keys. Each distinct word is analysed once."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from vihje.learning.arrays import Integers, indptr_of
from vihje.text.morphology import analyse

MAX_CACHED = 600_000  # distinct words, at about 200 bytes each
RECENT = 50_000  # those that an analysis keeps between batches, so that its memory stays flat
KeyFunction = Callable[[str, str], Iterable[int]]  # from a word and its language to its keys


class MatchType(IntEnum):
    """How closely a word of the text matches, the closest first. A key's last two bits hold it."""

    LEMMA = 0
    STEM = 1
    HEAD = 2  # the last part of a compound
    MODIFIER = 3  # an earlier part


LEMMA, STEM, HEAD, MODIFIER = map(int, MatchType)  # plain numbers are quicker


@dataclass(frozen=True)
class WordBatch:
    """The words of a batch of texts, one after another."""

    words: list[str]
    indptr: Integers  # where each text's words begin
    language: str

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]], language: str) -> Self:
        """From each text's words, as `WORD.findall` gives them."""
        texts = list(texts)
        indptr = indptr_of(np.array([*map(len, texts)], np.int64))
        return cls(list(chain.from_iterable(texts)), indptr, language)

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __getitem__(self, texts: slice) -> Self:
        indptr = self.indptr[texts.start : texts.stop + 1]
        return type(self)(self.words[indptr[0] : indptr[-1]], indptr - indptr[0], self.language)

    def head(self, counts: Integers) -> Self:
        """So many of each text's first words."""
        spans = zip(self.indptr.tolist(), counts.tolist(), strict=False)
        return self.of((self.words[start : start + n] for start, n in spans), self.language)

    @cached_property
    def texts(self) -> Integers:
        """The text of each word."""
        return np.repeat(np.arange(len(self)), np.diff(self.indptr))

    @cached_property
    def lower(self) -> Self:
        return type(self)([*map(str.lower, self.words)], self.indptr, self.language)

    @property
    def readings(self) -> tuple[Integers, Integers]:
        """The ways to read each word. Its first two keys are its lemma's and its own stem's."""
        # In Python 3.11 a `cached_property` has one lock, and every thread would wait for a book.
        if "_readings" not in vars(self):
            vars(self)["_readings"] = self.lower.keys(_readings)
        readings: tuple[Integers, Integers] = vars(self)["_readings"]
        return readings

    def keys(self, of: KeyFunction) -> tuple[Integers, Integers]:
        """The 64-bit keys that `of` gives for the words, and how many each word has."""
        cache = _caches.setdefault((of, self.language), _KeyCache(of, self.language))
        packed = list(map(cache.__getitem__, self.words))
        counts = np.fromiter(map(len, packed), np.int64, len(packed)) // 8
        return np.frombuffer(b"".join(packed), np.uint64), counts


def hashed(form: str) -> int:
    return xxh3_64_intdigest(form.encode())


def keyed(fits: Mapping[str, int]) -> list[int]:
    """The keys of forms that each fit their word in some way."""
    return [xxh3_64_intdigest(form.encode()) & ~3 | fit for form, fit in fits.items()]


def _readings(word: str, language: str) -> list[int]:
    lemma, stem, lemma_stem, splits = analyse(word, language)
    fits = {lemma: LEMMA, stem + "*": STEM, lemma_stem + "*": STEM}
    for modifier, head in splits:
        fits.setdefault(head, HEAD)
        fits.setdefault(modifier, MODIFIER)
    return keyed(fits)


class _KeyCache(dict[str, bytes]):
    """Packed keys by word: three times as quick as `lru_cache`, in half the room."""

    def __init__(self, of: KeyFunction, language: str) -> None:
        self.of, self.language = of, language
        self.older: dict[str, bytes] = {}

    def __missing__(self, word: str) -> bytes:
        if len(self) > MAX_CACHED:
            self.clear()
        packed = self.older.get(word) or array("Q", self.of(word, self.language)).tobytes()
        self[word] = packed
        return packed


_caches: dict[tuple[KeyFunction, str], _KeyCache] = {}


def forget_rare_words() -> None:
    """Drop those that have not been met of late. The common ones come back from `older`."""
    for cache in [*_caches.values()]:
        if len(cache) > RECENT:
            cache.older = cache.copy()
            cache.clear()
