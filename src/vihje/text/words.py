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
MAX_KEPT = 50_000  # the words kept between batches, so that memory use stays flat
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
        """Keep the first `counts[i]` words of text `i`."""
        spans = zip(self.indptr.tolist(), counts.tolist(), strict=False)
        return self.of((self.words[start : start + n] for start, n in spans), self.language)

    @cached_property
    def texts(self) -> Integers:
        """The index of the text that each word belongs to."""
        return np.repeat(np.arange(len(self)), np.diff(self.indptr))

    @cached_property
    def lower(self) -> Self:
        return type(self)([*map(str.lower, self.words)], self.indptr, self.language)

    @property
    def readings(self) -> tuple[Integers, Integers]:
        """The ways to read each word. Its first two keys are its lemma's and its own stem's."""
        # In Python 3.11 a `cached_property` has one lock, so one long text would block all threads.
        if "_readings" not in vars(self):
            vars(self)["_readings"] = self.lower.keys(_reading_keys)
        readings: tuple[Integers, Integers] = vars(self)["_readings"]
        return readings

    def keys(self, key_fn: KeyFunction) -> tuple[Integers, Integers]:
        """Return the words' 64-bit keys, concatenated, and the number of keys of each word."""
        cache = _caches.setdefault((key_fn, self.language), _KeyCache(key_fn, self.language))
        packed = list(map(cache.__getitem__, self.words))
        counts = np.fromiter(map(len, packed), np.int64, len(packed)) // 8
        return np.frombuffer(b"".join(packed), np.uint64), counts


def hash64(form: str) -> int:
    return xxh3_64_intdigest(form.encode())


def reading_hashes(match_types: Mapping[str, int]) -> list[int]:
    """Hash each form into a key whose last two bits hold its match type."""
    return [xxh3_64_intdigest(form.encode()) & ~3 | kind for form, kind in match_types.items()]


def _reading_keys(word: str, language: str) -> list[int]:
    lemma, stem, lemma_stem, splits = analyse(word, language)
    match_types = {lemma: LEMMA, stem + "*": STEM, lemma_stem + "*": STEM}
    for modifier, head in splits:
        match_types.setdefault(head, HEAD)
        match_types.setdefault(modifier, MODIFIER)
    return reading_hashes(match_types)


class _KeyCache(dict[str, bytes]):
    """Packed keys by word: three times as fast as `lru_cache`, in half the memory."""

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
    """Evict the words not seen recently. Frequent ones are restored from `older`."""
    for cache in [*_caches.values()]:
        if len(cache) > MAX_KEPT:
            cache.older = cache.copy()
            cache.clear()
