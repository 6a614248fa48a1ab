"""Texts and words as an encoder's pieces, and long sequences as overlapping windows."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vihje.encoders.splitting import Split
from vihje.encoders.weights import Ids
from vihje.text.morphology import LONGEST_WORD
from vihje.text.tokens import plain


class Pieces:
    def __init__(self, split: Split, marks: Sequence[int]) -> None:
        self._split = split
        self._first, self._last = marks
        self.of_word = lru_cache(maxsize=1 << 16)(self._of_word)

    def of_text(self, text: str) -> Ids:
        """A text as the encoder's own tokenizer splits it."""
        return np.array(self._encode(text), np.int32)

    def of_words(self, words: Sequence[str]) -> tuple[Ids, Ids]:
        """The pieces of all words, and the place of each word's first piece. None is left out."""
        split = [self.of_word(word) for word in words]
        sizes = np.fromiter(map(len, split), np.int32, len(split))
        ids = np.array([piece for pieces in split for piece in pieces], np.int32)
        return ids, sizes.cumsum(dtype=np.int32) - sizes

    def framed(self, ids: Ids) -> Ids:
        """Between the two marks that begin and end an encoder's input."""
        return np.concatenate([[self._first], ids, [self._last]], dtype=np.int32)

    def _of_word(self, word: str) -> list[int]:
        # RoBERTa knows the beginning of a word by the space before it.
        return self._encode(f" {plain(word[:LONGEST_WORD])}") or [self._last]

    def _encode(self, text: str) -> list[int]:
        return self._split(text.encode(errors="replace").decode())  # a lone surrogate is refused


class Window(NamedTuple):
    read: slice  # of the whole sequence
    kept: slice  # of what was read


def windows(length: int, size: int, margin: int) -> Iterator[Window]:
    """Windows of at most `size`, whose kept parts follow each other and have context around."""
    margin = min(margin, size // 4)
    count = max(-(-(length - 2 * margin) // (size - 2 * margin)), 1)
    cuts = [margin + (length - 2 * margin) * number // count for number in range(1, count)]
    for start, end in pairwise([0, *cuts, length]):
        first = max(start - margin, 0)
        yield Window(slice(first, min(end + margin, length)), slice(start - first, end - first))
