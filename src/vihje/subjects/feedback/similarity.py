"""Text similarity for feedback. It needs no training, so it works with every method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.arrays import Floats, Integers, indptr_of, lookup, run_starts
from vihje.learning.sparse import Csr
from vihje.subjects import passages
from vihje.text.frequency import rarity
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import analyse
from vihje.text.words import hash64

FEATURE = np.dtype([("key", "<i4"), ("weight", "<f2")])
MAX_FEATURES = 100  # for each text
MAX_POSTINGS = 300  # for each feature, only this many of the latest texts are indexed
NEIGHBOURS = 100
PIVOT = 25  # pivoted length normalisation, so that a few shared words are not a close match


def features(texts: Sequence[str], language: str) -> Csr:
    """Weight each text's lemmas, stems and compound parts by rarity, position and frequency."""
    words = passages.read(texts, language)
    keys, counts = words.lower.keys(_word_features)
    position_weights = 1 + 3 / (1 + (np.arange(len(counts)) - words.indptr[words.texts]) / 20)
    weights = np.repeat(position_weights, counts) * (keys & np.uint64(255)) / 255
    cells = np.repeat(words.texts, counts) << 31 | (keys >> np.uint64(33)).astype(np.int64)
    cells, inverse, frequencies = np.unique(cells, return_inverse=True, return_counts=True)
    weights = np.bincount(inverse, weights, len(cells)) / frequencies * (1 + np.log(frequencies))
    order = np.lexsort((-weights, cells >> 31))
    shape = len(texts), 1 << 31
    return Csr.from_coo(cells >> 31, cells[order] & 0x7FFFFFFF, weights[order], shape).head(
        MAX_FEATURES
    )


@dataclass(frozen=True)
class NeighbourIndex:
    keys: Integers
    weights: Floats  # the IDF-like weight of each key, and last that of an unseen key
    postings: Csr  # a row for each key, a column for each text

    @classmethod
    def of(cls, texts: Csr) -> Self:
        """Build the index from texts' features, given latest first."""
        entries = np.sort(texts.indices.astype(np.int64) << 32 | np.arange(len(texts.rows)))
        starts = np.flatnonzero(run_starts(entries >> 32))
        counts, order = np.diff(starts, append=len(entries)), entries & 0xFFFFFFFF
        weights = 1 / (1 + np.append(counts, 0).astype(np.float32) / (2 + len(texts) / 100))
        rows = texts.rows[order]
        values = texts.data[order] * np.repeat(weights[:-1], counts)
        values /= np.sqrt(np.bincount(rows, values**2) + PIVOT).astype(np.float32)[rows]
        postings = Csr(indptr_of(counts), rows, values, len(texts))
        return cls(entries[starts] >> 32, weights, postings.head(MAX_POSTINGS))

    def nearest(self, texts: Csr) -> Csr:
        """The texts that are most like each one, with their similarity from 0 to 1."""
        columns = lookup(self.keys, texts.indices)
        values = texts.data * self.weights[columns]
        values /= np.sqrt(texts.row_sums(values**2) + PIVOT)[texts.rows]
        vectors = Csr(texts.indptr, columns, values, len(self.keys)).where(columns >= 0)
        return vectors.matmul_topk(self.postings, NEIGHBOURS)


def _word_features(word: str, language: str) -> list[int]:
    """Return a word's feature hashes, each with its weight in the lowest byte."""
    lemma, _, stem, splits = analyse(word, language)
    if lemma in LANGUAGES[language].stop_words:
        return []
    weights = {part: 0.7 * rarity(part, language) for split in splits for part in split}
    weights |= {lemma: rarity(lemma, language), f"{stem}*": 0.5 * rarity(lemma, language)}
    return [hash64(form) & ~255 | round(255 * weight) for form, weight in weights.items()]
