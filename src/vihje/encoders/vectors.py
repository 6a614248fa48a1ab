"""Word vectors from the files of fastText and word2vec."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np

from vihje.encoders.weights import Floats
from vihje.errors import problem
from vihje.formats.decoding import File, open_bytes, read_lines, suffix
from vihje.text.tokens import WORD, normalise_word

MAX_WORDS = 200_000  # the files begin with the commonest
REMEDY = "Give a .vec file, with a word and its numbers on each line, or word2vec's .bin."


@dataclass(frozen=True)
class WordVectors:
    words: Sequence[str]
    vectors: Floats

    @classmethod
    def read(cls, path: File) -> Self:
        entries = _binary(path) if suffix(path) == ".bin" else _text(path)
        rows = dict(islice(entries, MAX_WORDS))
        if not rows:
            raise problem(path, "there are no word vectors in it", REMEDY)
        return cls([*rows], np.nan_to_num([*rows.values()]))

    def mean(self, texts: Sequence[str]) -> Floats:
        """A row for each text, of zeros if none of its words is known."""
        means = np.zeros((len(texts), self.vectors.shape[1]), np.float32)
        for mean, text in zip(means, texts, strict=True):
            words = map(normalise_word, WORD.findall(text))
            found = (self._rows.get(word, self._rows.get(word.lower())) for word in words)
            if rows := [row for row in found if row is not None]:
                mean[:] = self.vectors[rows].mean(axis=0)
        return means

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def _text(path: File) -> Iterator[tuple[str, Floats]]:
    width = 0
    for number, line in enumerate(read_lines(path), 1):
        word, _, rest = line.replace("\t", " ").lstrip(" ").partition(" ")
        numbers = rest.split()
        if not line.strip() or (not width and word.isdigit() and len(numbers) == 1):
            continue  # the sizes may come first
        width = width or len(numbers)
        try:
            yield word, np.array(numbers, np.float32).reshape(max(width, 1))
        except ValueError as error:
            raise problem(path, "this is not a word vector", REMEDY, f"line {number}") from error


def _binary(path: File) -> Iterator[tuple[str, Floats]]:
    with open_bytes(path) as file:
        try:
            count, width = map(int, file.readline(16).split())
            for _ in range(count):
                word = b"".join(iter(lambda: file.read(1).strip(b" "), b""))
                vector = np.frombuffer(file.read(4 * min(width, 1 << 16)), "<f4", width)
                yield word.decode(errors="replace").strip(), vector
        except ValueError as error:
            raise problem(path, "this is not a whole word2vec file", REMEDY) from error
