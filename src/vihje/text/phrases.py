"""Matches inflected phrases: vocabulary labels, name lists and registers of any size.

A word has several readings, each a 64-bit key. A phrase is indexed by a rolling hash of its words'
keys, so matching is a few array look-ups for a whole batch, however many phrases share a word.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vihje.learning.arrays import Integers, concat_ranges, indptr_of, lookup, run_starts, unique
from vihje.learning.sparse import Csr
from vihje.text.tokens import WORD
from vihje.text.words import KeyFunction, MatchType, WordBatch

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
LONGEST_PHRASE = 20


class Matches(NamedTuple):
    """Each match once, with its closest `MatchType`. `start` and `end` index the batch's words."""

    phrase: Integers
    start: Integers
    end: Integers
    match_type: Integers


@dataclass(frozen=True)
class PhraseMatcher:
    prefixes: Integers  # the sorted hashes of every phrase's first word, first two words...
    phrases: Csr  # for each of those, the phrases that end there

    @classmethod
    def of(cls, phrases: Iterable[str], language: str, key_fn: KeyFunction | None = None) -> Self:
        """Phrases are numbered in the order given. Letter case and punctuation do not count.

        With a custom `key_fn`, a phrase is indexed only by each word's first key.
        """
        words = WordBatch.of(
            (WORD.findall(phrase)[:LONGEST_PHRASE] for phrase in phrases), language
        )
        keys, counts = words.keys(key_fn) if key_fn else words.readings
        first, lengths = indptr_of(counts)[:-1], np.diff(words.indptr)
        hashes, ends = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
        for kind in [MatchType.LEMMA] if key_fn else [MatchType.LEMMA, MatchType.STEM]:
            phrase, hashed = np.arange(len(words)), np.zeros(len(words), np.uint64)
            for place in range(lengths.max(initial=0)):
                longer = lengths[phrase] > place
                phrase = phrase[longer]
                hashed = _rolling_hash(
                    hashed[longer], keys[first[words.indptr[phrase] + place] + kind]
                )
                hashes.append(hashed)
                ends.append(np.where(lengths[phrase] == place + 1, phrase, -1))
        prefixes, rows = np.unique(np.concatenate(hashes), return_inverse=True)
        ending = np.concatenate(ends)
        return cls._of_entries(prefixes, rows[ending >= 0], ending[ending >= 0], len(words))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """One matcher of all their phrases, which are numbered on from one part to the next."""
        offsets = np.cumsum([0, *(part.phrases.width for part in parts)])
        prefixes = unique(np.concatenate([part.prefixes for part in parts]))
        rows = np.concatenate([prefixes.searchsorted(p.prefixes[p.phrases.rows]) for p in parts])
        ends = [part.phrases.indices + at for part, at in zip(parts, offsets, strict=False)]
        return cls._of_entries(prefixes, rows, np.concatenate(ends), int(offsets[-1]))

    @classmethod
    def _of_entries(cls, prefixes: Integers, rows: Integers, ends: Integers, count: int) -> Self:
        order = np.argsort(rows, kind="stable")
        table = Csr.from_coo(rows[order], ends[order], 1, (len(prefixes), count))
        return cls(prefixes, table.quantised())

    def find(self, words: WordBatch, key_fn: KeyFunction | None = None) -> Matches:
        """All matches, overlapping ones too, in the order of the text."""
        keys, counts = words.keys(key_fn) if key_fn else words.readings
        first, limit = indptr_of(counts), words.indptr[1:][words.texts]
        start = end = np.arange(len(counts))
        hashed, kind = np.zeros(len(start), np.uint64), np.zeros(len(start), np.int64)
        found = [np.zeros((4, 0), np.int64)]
        while len(start):
            key = keys[concat_ranges(first[end], counts[end])]
            at = np.arange(len(end)).repeat(counts[end])
            hashed = _rolling_hash(hashed[at], key)
            row = lookup(self.prefixes, hashed)
            known = row >= 0
            at, hashed = at[known], hashed[known]
            start, end = start[at], end[at] + 1
            kind = np.maximum(kind[at], (key[known] & np.uint64(3)).astype(np.int64))
            ending = self.phrases.take(row[known])
            found.append(np.array([ending.indices, *(a[ending.rows] for a in (start, end, kind))]))
            more = end < limit[start]
            start, end, kind, hashed = (start[more], end[more], kind[more], hashed[more])
        matches = np.concatenate(found, axis=1)
        identity = matches[1] * self.phrases.width + matches[0]
        order = np.argsort(identity * 4 + matches[3])
        return Matches(*matches[:, order[run_starts(identity[order])]])


def _rolling_hash(before: Integers, key: Integers) -> NDArray[np.uint64]:
    return (before * HASH_MULTIPLIER + (key >> np.uint64(2))).view(np.uint64)
