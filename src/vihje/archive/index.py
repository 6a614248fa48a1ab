"""An in-memory index of a project's dates and facets. NumPy counts them much faster than SQL.

An entry is one facet of one document. A hit is a group of near copies with the same collapse key,
and is identified by the number of its first document. A mask is indexed by document number.
"""

import sqlite3
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vihje.archive.database import scalar
from vihje.archive.facets import ENTRY, KINDS
from vihje.learning.arrays import Integers, Mask, concat_ranges, indptr_of, unique

# `moment` is the date, or else the arrival, and `precision` is the length of the date's ISO form.
DOCUMENT = np.dtype(
    [
        ("moment", "M8[s]"),
        ("precision", "i1"),
        ("collapse_key", "i8"),
        ("flags", "u2"),
        ("confidence", "f4"),
        ("start", "i8"),  # where its entries begin
        ("length", "i8"),
    ]
)
ABSENT = np.array(("NaT", 0, 0, 0, 0, 0, 0), DOCUMENT)
LABEL = np.dtype([("facet", "i8"), ("kind", "i1")])
PRECISIONS = {"D": 10, "W": 10, "M": 7, "Y": 4}
# max(project) makes SQLite take the other columns from the project's own row, if it has one.
_CHANGED = f"""
    SELECT changes.document, coalesce(entries, x''), coalesce(date, substr(arrived, 1, 19), 'NaT'),
        min(coalesce(length(date), 0), 10), coalesce(fold, -changes.document), coalesce(flags, 0),
        coalesce(confidence, 2), 0, coalesce(length(entries), 0) / {ENTRY.itemsize}, max(project)
    FROM changes LEFT JOIN documents ON number = changes.document
    LEFT JOIN analyses INDEXED BY analysis_facets
        ON analyses.document = changes.document AND project IN (?, '')
    WHERE revision > ? GROUP BY revision
"""


class Timeline(NamedTuple):
    """Pairs of a period and a hit that has a document in that period."""

    unit: str  # a datetime64 unit, such as "M"
    starts: NDArray[np.datetime64]  # the start of each period from first to last
    periods: Integers  # indices into `starts`
    hits: Integers


@dataclass(frozen=True)
class FacetIndex:
    """An immutable index, which any thread may read. `updated` returns a new one."""

    revision: int = 0
    documents: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, DOCUMENT))
    labels: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, LABEL))
    entries: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, ENTRY))
    entry_docs: Integers = field(default_factory=lambda: np.zeros(0, np.intp))
    _totals: dict[int, Integers] = field(default_factory=dict)  # cached by `counts`, for each flags

    def updated(self, db: sqlite3.Connection, project: str) -> "FacetIndex":
        """Return an index with the latest changes. New entries are appended and old ones zeroed."""
        first, last = (scalar(db, f"SELECT {end}(revision) FROM changes") for end in ("min", "max"))
        if self.revision and not (first and first <= self.revision <= last):  # file replaced
            return FacetIndex().updated(db, project)
        if not (rows := db.execute(_CHANGED, [project, self.revision]).fetchall()):
            return self
        if len(self.entries) > 2 * self.documents["length"].sum():  # compact when mostly stale
            return FacetIndex().updated(db, project)
        changed, blobs = np.array([row[0] for row in rows]), [row[1] for row in rows]
        documents = _padded(self.documents, changed.max() + 1, ABSENT)
        entries = np.frombuffer(bytearray().join([self.entries.tobytes(), *blobs]), ENTRY)
        entries[concat_ranges(documents["start"][changed], documents["length"][changed])] = 0
        documents[changed] = np.array([row[2:9] for row in rows], DOCUMENT)
        lengths = documents["length"][changed]
        documents["start"][changed] = len(self.entries) + indptr_of(lengths)[:-1]
        numbers = np.append(self.entry_docs, changed.repeat(lengths))
        return FacetIndex(last, documents, self._with_new_labels(db), entries, numbers)

    def _with_new_labels(self, db: sqlite3.Connection) -> NDArray[np.void]:
        query = "SELECT number, coalesce(facet, number), kind FROM labels WHERE number >= ?"
        new = db.execute(query, [len(self.labels)]).fetchall()
        labels = _padded(self.labels, max([0, *(row[0] for row in new)]) + 1, np.zeros(1, LABEL))
        labels[[row[0] for row in new]] = [(facet, KINDS.index(kind)) for _, facet, kind in new]
        return labels

    @cached_property
    def facets(self) -> Integers:
        """The facet of each entry."""
        facets: Integers = self.labels["facet"].take(self.entries["label"])
        return facets

    @cached_property
    def latest_labels(self) -> Integers:
        """For each facet, its label in the document that changed last; or 0 if none has it."""
        latest = np.zeros(len(self.labels), np.intp)
        latest[self.facets] = self.entries["label"]
        return latest

    @cached_property
    def hits(self) -> Integers:
        """For each document, the hit that it belongs to."""
        _, firsts, places = np.unique(self.documents["collapse_key"], True, True)
        return firsts[places]

    @cached_property
    def has_copies(self) -> Mask:
        is_shared: Mask = np.bincount(self.hits)[self.hits] > 1
        return is_shared

    @cached_property
    def days(self) -> Integers:
        """Each document's date, in days since 1970."""
        days: Integers = self.documents["moment"].astype("M8[D]").astype(np.int64)
        return days

    @cached_property
    def newest(self) -> Integers:
        """Document numbers, newest first. Of two with the same date, the later arrival is first."""
        present = np.flatnonzero(~np.isnat(self.documents["moment"]))
        return present[np.argsort(self.documents["moment"][present], kind="stable")[::-1]]

    def mask_of(self, numbers: Integers) -> Mask:
        chosen = np.zeros(len(self.documents), bool)
        chosen[numbers] = True
        return chosen

    def collapse(self, numbers: Integers) -> Integers:
        """Keep only the first of the given documents in each hit, preserving their order."""
        firsts = np.empty(len(self.documents), np.intp)
        firsts[self.hits[numbers[::-1]]] = numbers[::-1]
        return numbers[np.equal(firsts[self.hits[numbers]], numbers)]

    def copies(self, number: int) -> list[int]:
        """Return the other documents of the same hit."""
        hit = np.flatnonzero(self.hits == self.hits[number]).tolist()
        return [other for other in hit if other != number]

    def flags(self, facets: list[int]) -> Integers:
        """Each document's flags for some facets, or -1 if it has none of them."""
        flags = np.full(len(self.documents), -1, np.int32)
        for facet in facets:
            numbers = self.entry_docs[at := np.flatnonzero(self.facets == facet)]
            flags[numbers] = np.maximum(flags[numbers], 0) | self.entries["flags"][at]
        return flags

    def within(self, start: np.datetime64 | None, end: np.datetime64 | None) -> Mask:
        """Mask the documents whose whole day, month or year lies from `start` through `end`."""
        moments, precision = self.documents["moment"], self.documents["precision"]
        inside: Mask = precision > 0
        if start is not None:
            inside &= moments >= start
        if end is not None:
            for unit in "DMY":
                limit = np.asarray(end + 1).astype(f"M8[{unit}]")
                inside &= (moments < limit) | (precision > PRECISIONS[unit])
        return inside

    def counts(self, chosen: Mask, flags: int = 0) -> Integers:
        """Count for each facet the hits that have a chosen document with that facet and `flags`."""
        if 2 * np.count_nonzero(alone := chosen & ~self.has_copies) < len(chosen):
            counts = self._tally(alone, flags)
        else:  # it is quicker to count what is left out
            if flags not in self._totals:
                self._totals[flags] = self._tally(~self.has_copies, flags)
            counts = self._totals[flags] - self._tally(~chosen & ~self.has_copies, flags)
        of_copies = self._entries_of(chosen & self.has_copies, flags)
        pairs = unique(self.hits[self.entry_docs[of_copies]] << 32 | self.facets[of_copies])
        return counts + np.bincount(pairs & 0xFFFFFFFF, minlength=len(counts))

    def _tally(self, chosen: Mask, flags: int) -> Integers:
        return np.bincount(self.facets[self._entries_of(chosen, flags)], minlength=len(self.labels))

    def _entries_of(self, chosen: Mask, flags: int) -> Integers:
        numbers = np.flatnonzero(chosen)
        at = concat_ranges(self.documents["start"][numbers], self.documents["length"][numbers])
        return at[self.entries["flags"][at] & flags == flags] if flags else at

    def most_common(self, kind: str, counts: Integers, limit: int) -> list[int]:
        facets = np.flatnonzero(counts)
        facets = facets[self.labels["kind"][self.latest_labels[facets]] == KINDS.index(kind)]
        best: list[int] = (np.sort(-counts[facets] << 32 | facets)[:limit] & 0xFFFFFFFF).tolist()
        return best

    def timeline(self, chosen: Mask, units: str, max_periods: int) -> Timeline:
        """Bin hits by the first unit that fits `max_periods` and that most dates are precise to."""
        precision = self.documents["precision"] * chosen
        for unit in units:
            numbers = np.flatnonzero(precision >= PRECISIONS[unit])
            if not len(days := self.days[numbers]):
                continue
            shift = 3 * (unit == "W")  # NumPy's weeks begin on Thursday
            calendar = np.arange(days.min(), days.max() + 1) + shift
            periods = calendar.astype("M8[D]").astype(f"M8[{unit}]")
            starts = np.arange(periods[0], periods[-1] + 1)
            fits = len(starts) <= max_periods and 2 * len(days) >= np.count_nonzero(precision)
            if fits or unit == "Y":
                places = (periods - periods[0]).astype(int)[days - days.min()]
                cells = unique(places << 32 | self.hits[numbers])
                starts = starts.astype("M8[D]") - shift if shift else starts
                return Timeline(unit, starts, cells >> 32, cells & 0xFFFFFFFF)
        return Timeline(units[0], np.zeros(0, "M8[D]"), numbers, numbers)


def _padded(values: NDArray[Any], length: int, filler: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values, filler.repeat(max(length - len(values), 0))])
