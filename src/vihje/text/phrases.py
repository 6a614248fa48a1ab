"""The one matcher of inflected phrases, for labels, names and registers of any size.

A word has several readings, each a 64-bit key. A phrase is filed under a rolling hash of its words'
keys, so matching is a few array look-ups for a whole batch, however many phrases share a word.
"""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple, Self

import numpy as np
from xxhash import xxh3_64_intdigest

from vihje.learning.sparse import Integers, Sparse, bounds_of, find, ranges
from vihje.text.morphology import analyse
from vihje.text.tokens import WORD

MIX = np.uint64(0x9E3779B97F4A7C15)
LONGEST_PHRASE = 20


class Fit(IntEnum):
    """How closely a word of the text matches, the closest first. A key's last two bits hold it."""

    LEMMA = 0
    STEM = 1
    HEAD = 2  # the last part of a compound
    MODIFIER = 3  # an earlier part


@dataclass(frozen=True)
class Words:
    """The words of a batch of texts, one after another."""

    words: list[str]
    bounds: Integers  # where each text's words begin
    language: str

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]], language: str) -> Self:
        """From each text's words, as `WORD.findall` gives them."""
        texts = list(texts)
        bounds = bounds_of(np.array([*map(len, texts)], np.int64))
        return cls(list(chain.from_iterable(texts)), bounds, language)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def texts(self) -> Integers:
        """The text of each word."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    def keys(self, of: Callable[[str, str], bytes]) -> tuple[Integers, Integers]:
        """The packed keys that `of` gives for each word, and how many each word has."""
        packed = list(map(of, self.words, repeat(self.language)))
        counts = np.fromiter(map(len, packed), np.int64, len(packed)) // 8
        return np.frombuffer(b"".join(packed), np.uint64), counts


class Matches(NamedTuple):
    """Each match once, with its closest fit. `start` and `end` index the batch's words."""

    phrase: Integers
    start: Integers
    end: Integers
    fit: Integers


@dataclass(frozen=True)
class Phrases:
    beginnings: Integers  # the sorted hashes of every phrase's first word, first two words...
    phrases: Sparse  # for each of those, the phrases that end there

    @classmethod
    def of(cls, phrases: Iterable[str], language: str) -> Self:
        """Phrases are numbered in the order given. Letter case and punctuation do not count."""
        words = Words.of((WORD.findall(phrase)[:LONGEST_PHRASE] for phrase in phrases), language)
        keys, counts = words.keys(readings)
        first, lengths = bounds_of(counts)[:-1], np.diff(words.bounds)
        hashes, ends = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
        for fit in Fit.LEMMA, Fit.STEM:
            phrase, hashed = np.arange(len(words)), np.zeros(len(words), np.uint64)
            for place in range(lengths.max(initial=0)):
                longer = lengths[phrase] > place
                phrase = phrase[longer]
                hashed = _roll(hashed[longer], keys[first[words.bounds[phrase] + place] + fit])
                hashes.append(hashed)
                ends.append(np.where(lengths[phrase] == place + 1, phrase, -1))
        beginnings, rows = np.unique(np.concatenate(hashes), return_inverse=True)
        ending = np.concatenate(ends)
        order = np.flatnonzero(ending >= 0)
        order = order[np.argsort(rows[order], kind="stable")]
        table = Sparse.of(rows[order], ending[order], 1, (len(beginnings), len(words)))
        return cls(beginnings, table.compact())

    def find(self, words: Words) -> Matches:
        """All matches, overlapping ones too, in the order of the text."""
        keys, counts = words.keys(readings)
        first, limit = bounds_of(counts), words.bounds[1:][words.texts]
        start = end = np.arange(len(counts))
        hashed, fit = np.zeros(len(start), np.uint64), np.zeros(len(start), np.int64)
        found = [np.zeros((4, 0), np.int64)]
        while len(start):
            key, at = keys[ranges(first[end], counts[end])], np.repeat(range(len(end)), counts[end])
            hashed = _roll(hashed[at], key)
            row = find(self.beginnings, hashed)
            known = row >= 0
            at, hashed = at[known], hashed[known]
            start, end = start[at], end[at] + 1
            fit = np.maximum(fit[at], (key[known] & np.uint64(3)).astype(np.int64))
            ending = self.phrases.take(row[known])
            found.append(np.stack([ending.columns, *(a[ending.rows] for a in (start, end, fit))]))
            room = end < limit[start]
            start, end, fit, hashed = start[room], end[room], fit[room], hashed[room]
        matches = np.concatenate(found, axis=1)
        identity = matches[1] * self.phrases.width + matches[0]
        order = np.argsort(identity * 4 + matches[3])
        return Matches(*matches[:, order[np.diff(identity[order], prepend=-1) > 0]])


@lru_cache(maxsize=1 << 18)
def readings(word: str, language: str) -> bytes:
    """A word's packed keys. The first two are its lemma's and its own stem's."""
    found = analyse(word, language)
    fits = {found.lemma: Fit.LEMMA, f"{found.stem}*": Fit.STEM, f"{found.lemma_stem}*": Fit.STEM}
    for modifier, head in found.splits:
        fits.setdefault(head, Fit.HEAD)
        fits.setdefault(modifier, Fit.MODIFIER)
    return array("Q", [hashed(form) & ~3 | fit for form, fit in fits.items()]).tobytes()


def hashed(form: str) -> int:
    return xxh3_64_intdigest(form.encode())


def _roll(before: Integers, key: Integers) -> Integers:
    return before * MIX + (key >> np.uint64(2))
