"""Texts and words as an encoder's subwords."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from vihje.encoders.tokens import Words, sentence_starts
from vihje.encoders.trie_tokenizer import Tokenize
from vihje.encoders.weights import Ids
from vihje.encoders.windows import Window, windows
from vihje.text.morphology import LONGEST_WORD
from vihje.text.tokens import normalise_word

WINDOW, MARGIN = 254, 16  # in subwords


class WordWindow(NamedTuple):
    ids: Ids  # with the special tokens
    words: slice  # the words that get their results from this window
    firsts: Ids  # the index in `ids` of each such word's first subword


class SubwordTokenizer:
    """With `by_sentence`, windows end where sentences do, and so need not overlap."""

    def __init__(
        self, tokenize: Tokenize, special_ids: Sequence[int], max_length: int, by_sentence: bool
    ) -> None:
        self._tokenize, self._by_sentence = tokenize, by_sentence
        self.settings = [special_ids, max_length, by_sentence]
        self._cls, self._sep = special_ids
        self.max_length = max_length - 2  # without the special tokens
        self._of_word = lru_cache(maxsize=1 << 16)(self._tokenize_word)

    def of_text(self, text: str) -> Ids:
        """A text as the encoder's own tokenizer splits it."""
        return np.array(self._ids(text), np.int32)

    def of_words(self, words: Words) -> tuple[Ids, Ids]:
        """Return all subword ids and the index of each word's first. No word is left empty."""
        split = [*map(self._of_word, words)]
        sizes = np.fromiter(map(len, split), np.int32, len(split))
        return np.fromiter(chain(*split), np.int32), sizes.cumsum(dtype=np.int32) - sizes

    def cut(
        self, ids: Ids, size: int, margin: int, breaks: Sequence[int] = ()
    ) -> tuple[list[Ids], list[Window]]:
        """The network's inputs, with their special tokens, and where in `ids` each lies."""
        plan = [*windows(len(ids), min(size, self.max_length), margin, breaks)]
        return [np.hstack([self._cls, ids[read], self._sep], dtype="i4") for read, _ in plan], plan

    def windows(self, words: Words) -> Iterator[WordWindow]:
        """Split a text into windows, in the same way for training and for inference."""
        ids, firsts = self.of_words(words)
        breaks = firsts[sentence_starts(words)].tolist() if self._by_sentence else []
        for window, (read, kept) in zip(*self.cut(ids, WINDOW, MARGIN, breaks), strict=True):
            own = slice(*firsts.searchsorted([read.start + kept.start, read.start + kept.stop]))
            yield WordWindow(window, own, firsts[own] - read.start + 1)

    def _tokenize_word(self, word: str) -> list[int]:
        # RoBERTa knows the beginning of a word by the space before it.
        return self._ids(f" {normalise_word(word[:LONGEST_WORD])}") or [self._sep]

    def _ids(self, text: str) -> list[int]:
        return self._tokenize(text.encode(errors="replace").decode())  # it refuses lone surrogates
