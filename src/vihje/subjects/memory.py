"""Corrects a model's scores by the feedback on similar texts.

A lesson holds what the model expected of a text and what a person decided. A concept's odds rise
where it was accepted more often than expected, and fall where it was accepted less often. So
feedback that agrees with the model changes little, however much of it there is.
"""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.learning.arrays import Floats, Integers, indptr_of, lookup, unique
from vihje.learning.sparse import Csr
from vihje.subjects import lessons, likeness
from vihje.subjects.candidates import ranked
from vihje.subjects.lessons import ACCEPTED, REJECTED
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
FLOOR = 0.002  # the chance of a concept that the model did not suggest
SURE = 0.999  # and the most for one that was not accepted for the very text
NEARBY = 0.06, 1.5  # for the ratio of accepted to expected: a pseudo-count and a power
OVERALL = 0.5, 0.25  # and the same for that ratio over all the lessons
DOUBT = 0.2  # the weight of the model beside the verdicts on near copies
SETTLED = 3e9  # nanoseconds, after which a file's time is sure to show the next change


@dataclass(frozen=True)
class Memory:
    language: str
    rows: dict[bytes, int]  # of the lessons, by their texts' keys
    names: Sequence[str]
    index: likeness.Index
    verdicts: Csr  # lessons by concepts, as are the next three
    accepted: Csr
    rejected: Csr
    expected: Csr
    overall: Floats  # for each concept, the factor on its odds in any text

    def correct(self, documents: Sequence[Document], scores: Csr) -> Csr:
        texts = [document.titled_text for document in documents]
        near, given = self._near(texts), self._given(texts)
        offered = near.matmul_topk(self.accepted, 40)
        cells = unique(np.concatenate([scores.cells, offered.cells, given.cells]))

        accepted, expected = (_sums(near, side, cells) for side in (self.accepted, self.expected))
        before = np.where((own := scores.at(cells)) > 0, np.minimum(own, SURE), FLOOR)
        odds = before / (1 - before) * _ratio(accepted, expected, *NEARBY)
        odds *= self.overall[cells % scores.width]
        probabilities = odds / (1 + odds)

        copies = near.with_data(near.data**4)
        copies = copies.with_data(copies.data / (DOUBT + copies.row_sums(copies.data))[copies.rows])
        rise, fall = (_sums(copies, side, cells) for side in (self.accepted, self.rejected))
        probabilities += (1 - probabilities) * rise - probabilities * fall

        verdicts = given.at(cells)
        probabilities = np.where(verdicts == ACCEPTED, 1, np.minimum(probabilities, SURE))
        kept = verdicts != REJECTED
        return ranked(cells[kept], probabilities[kept], (len(texts), scores.width))

    def teachers(self, document: Document, concepts: Sequence[int]) -> list[list[str]]:
        """For each concept, the nearest documents that it was accepted for."""
        near = self._near([document.titled_text]).head(10).indices
        accepted = self.accepted.take(near)
        return [
            [self.names[row] for row in near[accepted.rows[accepted.indices == concept]]]
            for concept in concepts
        ]

    def _near(self, texts: Sequence[str]) -> Csr:
        return self.index.nearest(likeness.describe(texts, self.language))

    def _given(self, texts: Sequence[str]) -> Csr:
        """The verdicts on these very texts."""
        rows = np.array([self.rows.get(lessons.text_key(text), -1) for text in texts], np.int64)
        given = self.verdicts.take(np.maximum(rows, 0))
        return given.where(rows[given.rows] >= 0)


class Follower:
    """Keeps up with the feedback in a model's folder, whichever process writes it."""

    def __init__(self, folder: str, vocabulary: Vocabulary, language: str, trained: int) -> None:
        """`trained` is the serial number of the last lesson that the model was trained on."""
        self._file, self._vocabulary = Path(folder, lessons.FILE).absolute(), vocabulary
        self._language, self._trained = language, trained
        self._lock = threading.Lock()
        self._stamp: object = None
        self._state: object = None
        self._memory: Memory | None = None
        self._refresh()

    def __call__(self) -> Memory | None:
        with self._lock:
            try:
                self._refresh()
            except VihjeError as error:  # as while the folder is being copied over
                log.warning("%s The feedback that was read earlier stays in use.", error)
            return self._memory

    def _refresh(self) -> None:
        try:
            file = self._file.stat()
        except (FileNotFoundError, NotADirectoryError):
            self._stamp = self._state = self._memory = None
            return
        if (stamp := (file.st_ino, file.st_size, file.st_mtime_ns)) == self._stamp:
            return
        is_settled = abs(time.time_ns() - file.st_mtime_ns) > SETTLED
        if (state := lessons.state(self._file.parent)) != self._state:
            rows = lessons.read(self._file.parent, "serial, key, name, features, verdicts")
            self._memory = self._remember(*zip(*rows, strict=True)) if rows else None
        self._stamp, self._state = stamp if is_settled else None, state

    def _remember(self, *columns: Sequence[Any]) -> Memory:
        serials, keys, names, features, verdicts = columns
        scores, decided = self._judged(verdicts)
        # Training takes in all but the rejections, and nothing may count twice.
        counts = (np.array(serials) > self._trained)[decided.rows] | (decided.data == REJECTED)
        accepted = decided.where(counts & (decided.data == ACCEPTED))
        expected, rejected = scores.where(counts), decided.where(decided.data == REJECTED)
        matter = zip(features, expected.lengths.tolist(), strict=True)
        indptr, words = _unpacked([own if any_ else b"" for own, any_ in matter], likeness.FEATURE)
        described = Csr(indptr, words["key"], words["weight"].astype(np.float32), 1 << 31)
        uses, due = (np.bincount(t.indices, t.data, t.width) for t in (accepted, expected))
        return Memory(
            self._language,
            {key: row for row, key in enumerate(keys)},
            names,
            likeness.Index.of(described),
            decided.where(decided.data != 0),
            accepted,
            rejected.with_data(-rejected.data),
            expected,
            _ratio(uses, due, *OVERALL),
        )

    def _judged(self, verdicts: Sequence[bytes]) -> tuple[Csr, Csr]:
        """Each lesson's scores and verdicts, by the concepts now in force."""
        indptr, entries = _unpacked(verdicts, lessons.VERDICT)
        known, successors = self._concepts
        places = lookup(known, entries["concept"])
        heirs = successors.take(np.maximum(places, 0))
        heirs = heirs.where(places[heirs.rows] >= 0)
        table = replace(heirs, indptr=heirs.indptr[indptr])
        score, verdict = (entries[name][heirs.rows] for name in ("score", "verdict"))
        return table.with_data(score), table.with_data(verdict)

    @cached_property
    def _concepts(self) -> tuple[Integers, Csr]:
        """The keys of the vocabulary's URIs in order, and the rows in force for each."""
        current = self._vocabulary.current
        keys = np.fromiter(map(lessons.concept_key, current), np.uint64, len(current))
        order = np.argsort(keys)
        return keys[order], Csr.from_lists([*current.values()], len(self._vocabulary)).take(order)


def _sums(near: Csr, table: Csr, cells: Integers) -> Floats:
    """The product of the two in the given cells."""
    taken = table.take(near.indices)
    places = lookup(cells, near.rows[taken.rows] * np.int64(table.width) + taken.indices)
    return np.bincount(places + 1, near.data[taken.rows] * taken.data, len(cells) + 1)[1:]


def _ratio(accepted: Floats, expected: Floats, prior: float, power: float) -> Floats:
    ratio: Floats = ((prior + accepted) / (prior + expected)) ** power
    return ratio


def _unpacked(blobs: Sequence[bytes], kind: np.dtype[Any]) -> tuple[Integers, Integers]:
    lengths = np.fromiter(map(len, blobs), np.int64, len(blobs)) // kind.itemsize
    return indptr_of(lengths), np.frombuffer(b"".join(blobs), kind)
