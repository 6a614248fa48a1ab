"""Indexed documents as numbers, a row for each."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.learning.arrays import Integers, unique
from vihje.learning.sparse import Csr
from vihje.subjects import features
from vihje.subjects.lexical import LexicalModel
from vihje.text.words import MatchType, WordBatch


@dataclass(frozen=True)
class Examples:
    counts: Csr  # each document's features
    subjects: Csr  # its concepts
    matched: Csr  # the concepts whose labels it holds: 1 for its own, and 0 for the others
    names: bytes  # its identifier, a line each

    @classmethod
    def of(
        cls, words: WordBatch, subjects: Csr, names: Sequence[str], labels: LexicalModel | None
    ) -> Self:
        cells, shape = np.zeros(0, np.int64), (len(words), subjects.width)
        if labels:
            matches = labels.phrases.find(words)
            cells = unique(labels.cells(words, matches)[matches.fit <= MatchType.STEM])
        matched = Csr.from_coo(*np.divmod(cells, subjects.width), subjects.at(cells), shape)
        lines = "".join(name.replace("\n", " ") + "\n" for name in names).encode(errors="replace")
        return cls(
            features.count(words, bool(labels and labels.char_ngrams)), subjects, matched, lines
        )

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Csr.vstack([part.counts for part in parts]),
            Csr.vstack([part.subjects for part in parts]),
            Csr.vstack([part.matched for part in parts]),
            b"".join(part.names for part in parts),
        )

    def __len__(self) -> int:
        return len(self.subjects)

    def packed_names(self, rows: Integers) -> Integers:
        lines = self.names.split(b"\n")
        return np.frombuffer(zlib.compress(b"\n".join(lines[row] for row in rows), 1), np.uint8)
