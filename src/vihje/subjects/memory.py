"""Corrects a model's scores by the feedback on similar texts.

A lesson holds what the model expected of a text and what a person decided. A concept's odds rise
where it was accepted more often than expected, and fall where it was accepted less often. So
feedback that agrees with the model changes little, however much of it there is.
"""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vihje.errors import VihjeError
from vihje.learning.sparse import Floats, Integers, Sparse, bounds_of, distinct, find
from vihje.subjects import lessons, likeness
from vihje.subjects.candidates import ranked
from vihje.subjects.lessons import ACCEPTED, REJECTED
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
FLOOR = 0.002  # the chance of a concept that the model did not suggest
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
    verdicts: Sparse  # lessons by concepts, as are the next three
    accepted: Sparse
    rejected: Sparse
    expected: Sparse
    overall: Floats  # for each concept, the factor on its odds in any text

    def correct(self, texts: Sequence[str], scores: Sparse) -> Sparse:
        near = self._near(texts)
        accepted = near.best(self.accepted, 1000)
        given = self._given(texts)
        cells = distinct(np.concatenate([scores.cells, accepted.first(40).cells, given.cells]))

        ratio = _ratio(accepted.at(cells), near.best(self.expected, 5000).at(cells), *NEARBY)
        before = np.where((own := scores.at(cells)) > 0, np.minimum(own, 0.999), FLOOR)
        odds = before / (1 - before) * ratio * self.overall[cells % scores.width]
        chances = odds / (1 + odds)

        close = near.values**4
        close = near.weighted(close / (DOUBT + near.sums(close))[near.rows])
        rise, fall = (close.best(side, 100).at(cells) for side in (self.accepted, self.rejected))
        chances += (1 - chances) * rise - chances * fall

        verdicts = given.at(cells)
        chances = np.where(verdicts == ACCEPTED, 1, np.minimum(chances, 0.999))
        kept = verdicts != REJECTED
        return ranked(cells[kept], chances[kept], (len(texts), scores.width))

    def teachers(self, text: str, concepts: Sequence[int]) -> list[list[str]]:
        """For each concept, the nearest documents that it was accepted for."""
        near = self._near([text]).first(10).columns
        accepted = self.accepted.take(near)
        return [
            [self.names[row] for row in near[accepted.rows[accepted.columns == concept]]]
            for concept in concepts
        ]

    def _near(self, texts: Sequence[str]) -> Sparse:
        return self.index.nearest(likeness.describe(texts, self.language))

    def _given(self, texts: Sequence[str]) -> Sparse:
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
        bounds, entries = _unpacked(verdicts, lessons.VERDICT)
        known, successors = self._concepts
        own = successors.take(np.maximum(places := find(known, entries["concept"]), 0))
        own = own.where(places[own.rows] >= 0)
        entries = entries[own.rows]
        table = Sparse(own.bounds[bounds], own.columns, own.values, own.width)
        decided = table.weighted(entries["verdict"])
        # Training takes in all but the rejections, and nothing may count twice.
        counts = (np.array(serials) > self._trained)[table.rows] | (decided.values == REJECTED)
        accepted = table.where(counts & (decided.values == ACCEPTED))
        expected = table.weighted(entries["score"]).where(counts)
        matter = table.sums(counts) > 0
        bounds, words = _unpacked(
            [f * m for f, m in zip(features, matter.tolist(), strict=True)], likeness.FEATURE
        )
        described = Sparse(bounds, words["key"], words["weight"].astype(np.float32), 1 << 31)
        totals = (
            np.bincount(side.columns, side.values, own.width) for side in (accepted, expected)
        )
        return Memory(
            self._language,
            {key: row for row, key in enumerate(keys)},
            names,
            likeness.Index.of(described),
            decided.where(decided.values != 0),
            accepted,
            table.where(decided.values == REJECTED),
            expected,
            _ratio(*totals, *OVERALL),
        )

    @cached_property
    def _concepts(self) -> tuple[Integers, Sparse]:
        """The keys of the vocabulary's URIs in order, and the rows in force for each."""
        current = self._vocabulary.current
        keys = np.fromiter(map(lessons.concept_key, current), np.uint64, len(current))
        order = np.argsort(keys)
        return keys[order], Sparse.from_lists([*current.values()], len(self._vocabulary)).take(
            order
        )


def _ratio(accepted: Floats, expected: Floats, prior: float, power: float) -> Floats:
    ratio: Floats = ((prior + accepted) / (prior + expected)) ** power
    return ratio


def _unpacked(blobs: Sequence[bytes], kind: np.dtype[Any]) -> tuple[Integers, Integers]:
    lengths = np.fromiter(map(len, blobs), np.int64, len(blobs)) // kind.itemsize
    return bounds_of(lengths), np.frombuffer(b"".join(blobs), kind)
