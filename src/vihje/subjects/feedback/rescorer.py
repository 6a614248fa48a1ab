"""Corrects a model's scores by the feedback on the nearest texts.

An example holds the model's scores for a text and a person's decisions on it. A concept's odds rise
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
MIN_SCORE = 0.002  # assumed for a concept that the model did not suggest
MAX_SCORE = 0.999  # only a concept accepted for this exact text scores higher
LOCAL_PRIOR = 0.06, 1.5  # pseudo-count and exponent of accepted / expected among neighbours
GLOBAL_PRIOR = 0.5, 0.25  # the same among all examples
MODEL_WEIGHT = 0.2  # the weight of the model's score against decisions on near copies
MTIME_RESOLUTION = 3e9  # nanoseconds; a newer file could change without its mtime changing
_LATEST = """SELECT serial, key, name, features, verdicts FROM examples
             WHERE serial IN (SELECT max(serial) FROM examples GROUP BY key)
             AND coalesce(language, ?1) = ?1 ORDER BY serial DESC"""


class KnnRescorer:
    """A k-nearest-neighbour rescorer. Rows are examples, latest first, and columns are concepts."""

    def __init__(
        self, rows: Sequence[Any], language: str, concepts: tuple[Integers, Csr], trained: int
    ) -> None:
        serials, keys, self._names, features, blobs = zip(*rows, strict=True)
        self._language, self._rows = language, {key: row for row, key in enumerate(keys)}
        scores, decisions = _current_matrices(blobs, *concepts)
        self._decisions = decisions.where(decisions.data != 0)
        # Skip what the model was already trained on. It is never trained on rejections.
        is_used = (np.array(serials) > trained)[decisions.rows] | (decisions.data == REJECTED)
        self._expected = scores.where(is_used)
        self._accepted = decisions.where(is_used & (decisions.data == ACCEPTED))
        self._rejected = decisions.with_data(-decisions.data).where(decisions.data == REJECTED)
        totals = [np.bincount(m.indices, m.data, m.width) for m in (self._accepted, self._expected)]
        self._global_ratio = _ratio(totals[0], totals[1], GLOBAL_PRIOR)  # scales all odds
        in_use = zip(features, self._expected.lengths.tolist(), strict=True)
        indptr, words = _unpacked([own if n else b"" for own, n in in_use], similarity.FEATURE)
        texts = Csr(indptr, words["key"], words["weight"].astype(np.float32), 1 << 31)
        self._index = similarity.NeighbourIndex.of(texts)

    def rescore(self, documents: Sequence[Document], scores: Csr) -> Csr:
        near, given = self._nearest(documents), self._exact_decisions(documents)
        candidates = near.matmul_topk(self._accepted, 40)
        cells = unique(np.concatenate([scores.cells, candidates.cells, given.cells]))

        accepted, expected = (_matmul_at(near, m, cells) for m in (self._accepted, self._expected))
        before = np.where((own := scores.at(cells)) > 0, np.minimum(own, MAX_SCORE), MIN_SCORE)
        odds = before / (1 - before) * _ratio(accepted, expected, LOCAL_PRIOR)
        odds *= self._global_ratio[cells % scores.width]
        probabilities = odds / (1 + odds)

        weights = near.data**4  # only near copies keep a noticeable weight
        copies = near.with_data(weights / (MODEL_WEIGHT + near.row_sums(weights))[near.rows])
        rise, fall = (_matmul_at(copies, m, cells) for m in (self._accepted, self._rejected))
        probabilities += (1 - probabilities) * rise - probabilities * fall

        decisions = given.at(cells)
        probabilities = np.where(decisions == ACCEPTED, 1, np.minimum(probabilities, MAX_SCORE))
        kept = decisions != REJECTED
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

    def _exact_decisions(self, documents: Sequence[Document]) -> Csr:
        keys = map(storage.keys_of, documents)
        rows = np.array([self._rows.get(own, self._rows.get(text, -1)) for own, text in keys], int)
        given = self._decisions.take(np.maximum(rows, 0))
        return given.where(rows[given.rows] >= 0)


class FeedbackReloader:
    """Returns a rescorer for a model's feedback, rebuilding it when the file changes."""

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
        is_settled = all(abs(time.time_ns() - modified) > MTIME_RESOLUTION for modified, *_ in now)
        query = "SELECT min(serial), max(serial), count() FROM examples"
        if (state := storage.read(self._file, query)) != self._state:
            rows = storage.read(self._file, _LATEST, self._language)
            self._rescorer = (
                KnnRescorer(rows, self._language, self._concepts, self._trained) if rows else None
            )
        self._stamp, self._state = now if is_settled else None, state

    @cached_property
    def _concepts(self) -> tuple[Integers, Csr]:
        """The sorted hashes of the vocabulary's URIs, and the current concept rows for each."""
        current = self._vocabulary.current
        keys = np.fromiter(map(storage.concept_key, current), np.uint64, len(current))
        order = np.argsort(keys)
        return keys[order], Csr.from_lists([*current.values()], len(self._vocabulary)).take(order)


def _current_matrices(blobs: Sequence[bytes], keys: Integers, successors: Csr) -> tuple[Csr, Csr]:
    """Return the examples' scores and decisions, with replaced concepts mapped to successors."""
    indptr, entries = _unpacked(blobs, storage.DECISION)
    places = lookup(keys, entries["concept"])
    found = successors.take(np.maximum(places, 0))
    found = found.where(places[found.rows] >= 0)
    matrix = replace(found, indptr=found.indptr[indptr])
    scores, decisions = (entries[name][found.rows] for name in ("score", "decision"))
    return matrix.with_data(scores), matrix.with_data(decisions)


def _matmul_at(near: Csr, matrix: Csr, cells: Integers) -> NDArray[Any]:
    """Return the matrix product `nearest @ matrix` at the given flat indices."""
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
