"""The features of a word for `CnnLstm`: a few of its subwords, and its shape."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from tokenizers.models import WordPiece

from vihje.encoders.weights import Ids
from vihje.text.morphology import LONGEST_WORD
from vihje.text.tokens import normalise_word

# The first three subwords and the last; the first and the last in lower case, which tell a common
# word at the head of a sentence from a name; the shape.
SLOTS = 7
UNKNOWN = "[UNK]"  # its id is 0
SHAPES = {
    "lower": r"a+",
    "capital": r"Aa+",
    "initial": r"A",
    "acronym": r"A{2,4}",
    "upper": r"A{5,}",
    "inflected acronym": r"[A0]*A[A0]*[:'-]a{1,4}",
    "name and noun": r"A.*-a+",
    "two names": r"A.*-A.*",
    "noun and name": r"a.*A.*",
    "year": r"0{4}",
    "day": r"0{1,2}",
    "date": r"0{1,2}\.0{1,2}\.0{2,4}",
    "number": r"[0.,:]*0",
    "number and word": r"0.*",
    "code": r".*0.*",
    "mixed": r"A.*",
    "compound": r"a.*",
    "other": r".*",
}
_SHAPE = re.compile("|".join(f"({pattern})" for pattern in SHAPES.values()), re.DOTALL)
_PARTS = re.compile(r"[^\W_]+|\S")


class WordFeaturizer:
    """Shape ids follow the subword ids, so that one embedding table serves both."""

    def __init__(self, subwords: Sequence[str]) -> None:
        self._size = len(subwords)
        self._model = WordPiece(
            {subword: at for at, subword in enumerate(subwords)}, unk_token=UNKNOWN
        )
        self._slots = lru_cache(maxsize=1 << 16)(self._featurize)

    def __call__(self, words: Sequence[str]) -> Ids:
        return np.frombuffer(b"".join(map(self._slots, words)), np.int32).reshape(-1, SLOTS)

    def split(self, word: str) -> tuple[list[int], list[int]]:
        """The subwords of a word as it is written, and in lower case."""
        lower = word.lower()
        written = self._subwords(word.title() if word.isupper() and len(word) > 4 else word)
        return written, written if word == lower else self._subwords(lower)

    def _featurize(self, word: str) -> bytes:
        word = normalised(word)
        written, lower = self.split(word)
        kind = _SHAPE.fullmatch(shape(word))
        assert kind and kind.lastindex
        first = [*written, 0, 0][:3]
        slots = [*first, written[-1], lower[0], lower[-1], self._size + kind.lastindex - 1]
        return np.array(slots, np.int32).tobytes()

    def _subwords(self, word: str) -> list[int]:
        parts = _PARTS.findall(word)
        return [token.id for part in parts for token in self._model.tokenize(part)] or [0]


def normalised(word: str) -> str:
    return normalise_word(word[:LONGEST_WORD]).encode(errors="replace").decode()


def shape(word: str) -> str:
    """`UPM:n` is `AAA:a`."""
    return "".join(
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
