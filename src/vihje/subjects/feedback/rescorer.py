"""Corrects a model's scores by the feedback on the nearest texts.

An example holds what the model expected of a text and what a person decided. A concept's odds rise
where it was accepted more often than expected, and fall where it was accepted less often. So
feedback that agrees with the model changes little, however much of it there is.
"""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vihje.cache import Stamp, stamp
from vihje.document import Document
from vihje.errors import VihjeError
from vihje.learning.arrays import Floats, Integers, indptr_of, lookup, unique
from vihje.learning.sparse import Csr
from vihje.subjects.candidates import ranked
from vihje.subjects.feedback import similarity, storage
from vihje.subjects.feedback.storage import ACCEPTED, REJECTED
from vihje.vocabulary import Vocabulary

log = logging.getLogger(__name__)
FLOOR = 0.002  # the probability of a concept that the model did not suggest
CEILING = 0.999  # and the highest for one that was not accepted for the very text
NEARBY = 0.06, 1.5  # for the ratio of accepted to expected: a pseudo-count and a power
OVERALL = 0.5, 0.25  # and the same for that ratio over all the examples
MODEL_WEIGHT = 0.2  # beside the verdicts on near copies
SETTLED = 3e9  # nanoseconds, after which a file's time is sure to show the next change
_LATEST = """SELECT serial, key, name, features, verdicts FROM examples
             WHERE serial IN (SELECT max(serial) FROM examples GROUP BY key)
             AND coalesce(language, ?1) = ?1 ORDER BY serial DESC"""


class KnnRescorer:
    """Its matrices have a row for each example, the latest first, and a column for each concept."""

    def __init__(
        self, rows: Sequence[Any], language: str, concepts: tuple[Integers, Csr], trained: int
    ) -> None:
        serials, keys, self._names, features, blobs = zip(*rows, strict=True)
        self._language, self._rows = language, {key: row for row, key in enumerate(keys)}
        scores, verdicts = _in_force(blobs, *concepts)
        self._verdicts = verdicts.where(verdicts.data != 0)
        # Training takes in all but the rejections, and nothing may count twice.
        counts = (np.array(serials) > trained)[verdicts.rows] | (verdicts.data == REJECTED)
        self._expected = scores.where(counts)
        self._accepted = verdicts.where(counts & (verdicts.data == ACCEPTED))
        self._rejected = verdicts.with_data(-verdicts.data).where(verdicts.data == REJECTED)
        totals = [np.bincount(m.indices, m.data, m.width) for m in (self._accepted, self._expected)]
        self._overall = _ratio(totals[0], totals[1], OVERALL)  # a factor on the odds in any text
        in_use = zip(features, self._expected.lengths.tolist(), strict=True)
        indptr, words = _unpacked([own if n else b"" for own, n in in_use], similarity.FEATURE)
        texts = Csr(indptr, words["key"], words["weight"].astype(np.float32), 1 << 31)
        self._index = similarity.NeighbourIndex.of(texts)

    def rescore(self, documents: Sequence[Document], scores: Csr) -> Csr:
        near, given = self._nearest(documents), self._own_verdicts(documents)
        offered = near.matmul_topk(self._accepted, 40)
        cells = unique(np.concatenate([scores.cells, offered.cells, given.cells]))

        accepted, expected = (_sums(near, m, cells) for m in (self._accepted, self._expected))
        before = np.where((own := scores.at(cells)) > 0, np.minimum(own, CEILING), FLOOR)
        odds = before / (1 - before) * _ratio(accepted, expected, NEARBY)
        odds *= self._overall[cells % scores.width]
        probabilities = odds / (1 + odds)

        weights = near.data**4  # which leaves only near copies
        copies = near.with_data(weights / (MODEL_WEIGHT + near.row_sums(weights))[near.rows])
        rise, fall = (_sums(copies, m, cells) for m in (self._accepted, self._rejected))
        probabilities += (1 - probabilities) * rise - probabilities * fall

        verdicts = given.at(cells)
        probabilities = np.where(verdicts == ACCEPTED, 1, np.minimum(probabilities, CEILING))
        kept = verdicts != REJECTED
        return ranked(cells[kept], probabilities[kept], (len(documents), scores.width))

    def neighbours(self, document: Document, concepts: Sequence[int]) -> list[list[str]]:
        """For each concept, the nearest documents that it was accepted for."""
        near = self._nearest([document]).head(10).indices
        accepted = self._accepted.take(near)
        return [
            [self._names[row] for row in near[accepted.rows[accepted.indices == concept]]]
            for concept in concepts
        ]

    def _nearest(self, documents: Sequence[Document]) -> Csr:
        texts = [document.titled_text for document in documents]
        return self._index.nearest(similarity.features(texts, self._language))

    def _own_verdicts(self, documents: Sequence[Document]) -> Csr:
        keys = map(storage.keys_of, documents)
        rows = np.array([self._rows.get(own, self._rows.get(text, -1)) for own, text in keys], int)
        given = self._verdicts.take(np.maximum(rows, 0))
        return given.where(rows[given.rows] >= 0)


class FeedbackReloader:
    """Gives a rescorer for a model's feedback as it is now, whichever process has written it."""

    def __init__(self, model: str, vocabulary: Vocabulary, language: str) -> None:
        self._file, self._trained = storage.path_of(model), storage.last_trained(model)
        self._vocabulary, self._language, self._lock = vocabulary, language, threading.Lock()
        self._stamp: Stamp | None = None
        self._state: object = None
        self._rescorer: KnnRescorer | None = None
        self._refresh()

    def __call__(self) -> KnnRescorer | None:
        with self._lock:
            try:
                self._refresh()
            except VihjeError as error:  # as while the folder is being copied over
                log.warning("%s The feedback that was read earlier stays in use.", error)
            return self._rescorer

    def _refresh(self) -> None:
        if (now := stamp(self._file)) == self._stamp:
            return
        is_settled = all(abs(time.time_ns() - modified) > SETTLED for modified, *_ in now)
        query = "SELECT min(serial), max(serial), count() FROM examples"
        if (state := storage.read(self._file, query)) != self._state:
            rows = storage.read(self._file, _LATEST, self._language)
            self._rescorer = (
                KnnRescorer(rows, self._language, self._concepts, self._trained) if rows else None
            )
        self._stamp, self._state = now if is_settled else None, state

    @cached_property
    def _concepts(self) -> tuple[Integers, Csr]:
        """The keys of the vocabulary's URIs in order, and the rows in force for each."""
        current = self._vocabulary.current
        keys = np.fromiter(map(storage.concept_key, current), np.uint64, len(current))
        order = np.argsort(keys)
        return keys[order], Csr.from_lists([*current.values()], len(self._vocabulary)).take(order)


def _in_force(blobs: Sequence[bytes], keys: Integers, successors: Csr) -> tuple[Csr, Csr]:
    """Each example's scores and verdicts, by the concepts now in force."""
    indptr, entries = _unpacked(blobs, storage.VERDICT)
    places = lookup(keys, entries["concept"])
    found = successors.take(np.maximum(places, 0))
    found = found.where(places[found.rows] >= 0)
    matrix = replace(found, indptr=found.indptr[indptr])
    scores, verdicts = (entries[name][found.rows] for name in ("score", "verdict"))
    return matrix.with_data(scores), matrix.with_data(verdicts)


def _sums(near: Csr, matrix: Csr, cells: Integers) -> NDArray[Any]:
    """The product of the two in the given cells."""
    taken = matrix.take(near.indices)
    places = lookup(cells, near.rows[taken.rows] * np.int64(matrix.width) + taken.indices)
    return np.bincount(places + 1, near.data[taken.rows] * taken.data, len(cells) + 1)[1:]


def _ratio(accepted: NDArray[Any], expected: NDArray[Any], prior: tuple[float, float]) -> Floats:
    count, power = prior
    ratio: Floats = ((count + accepted) / (count + expected)) ** power
    return ratio


def _unpacked(blobs: Sequence[bytes], kind: np.dtype[Any]) -> tuple[Integers, NDArray[Any]]:
    lengths = np.fromiter(map(len, blobs), np.int64, len(blobs)) // kind.itemsize
    return indptr_of(lengths), np.frombuffer(b"".join(blobs), kind)
