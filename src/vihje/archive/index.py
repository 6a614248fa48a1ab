"""A project's dates and facets as arrays, in which facets are counted far faster than in SQL."""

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
        ("fold", "i8"),
        ("flags", "u2"),
        ("confidence", "f4"),
        ("start", "i8"),  # of its entries
        ("length", "i8"),
    ]
)
ABSENT = np.array(("NaT", 0, 0, 0, 0, 0, 0), DOCUMENT)
LABEL = np.dtype([("facet", "i8"), ("kind", "i1")])
PRECISIONS = {"D": 10, "W": 10, "M": 7, "Y": 4}
# SQLite takes the other columns from the row with the greatest project: its own, if there is one.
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
    """Each row once for each period that it has a document in."""

    unit: str  # as NumPy names it
    starts: NDArray[np.datetime64]  # of every period from the first to the last
    periods: Integers  # places in `starts`
    rows: Integers


@dataclass(frozen=True)
class FacetIndex:
    """It never changes, so any thread may read it. A mask is indexed by a document's number."""

    revision: int = 0
    documents: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, DOCUMENT))
    labels: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, LABEL))
    entries: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, ENTRY))
    owners: Integers = field(default_factory=lambda: np.zeros(0, np.intp))  # of the entries
    _totals: dict[int, Integers] = field(default_factory=dict)  # of `counts`, by its flags

    def updated(self, db: sqlite3.Connection, project: str) -> "FacetIndex":
        """With what has changed since. New entries are appended, and the old ones are blanked."""
        first, last = (scalar(db, f"SELECT {end}(revision) FROM changes") for end in ("min", "max"))
        if self.revision and not (first and first <= self.revision <= last):  # another file
            return FacetIndex().updated(db, project)
        if not (rows := db.execute(_CHANGED, [project, self.revision]).fetchall()):
            return self
        if len(self.entries) > 2 * self.documents["length"].sum():  # mostly blanks
            return FacetIndex().updated(db, project)
        changed, blobs = np.array([row[0] for row in rows]), [row[1] for row in rows]
        documents = _grown(self.documents, changed.max() + 1, ABSENT)
        entries = np.frombuffer(bytearray().join([self.entries.tobytes(), *blobs]), ENTRY)
        entries[concat_ranges(documents["start"][changed], documents["length"][changed])] = 0
        documents[changed] = np.array([row[2:9] for row in rows], DOCUMENT)
        lengths = documents["length"][changed]
        documents["start"][changed] = len(self.entries) + indptr_of(lengths)[:-1]
        owners = np.append(self.owners, changed.repeat(lengths))
        return FacetIndex(last, documents, self._with_new_labels(db), entries, owners)

    def _with_new_labels(self, db: sqlite3.Connection) -> NDArray[np.void]:
        query = "SELECT number, coalesce(facet, number), kind FROM labels WHERE number >= ?"
        new = db.execute(query, [len(self.labels)]).fetchall()
        labels = _grown(self.labels, max([0, *(row[0] for row in new)]) + 1, np.zeros(1, LABEL))
        labels[[row[0] for row in new]] = [(facet, KINDS.index(kind)) for _, facet, kind in new]
        return labels

    @cached_property
    def facets(self) -> Integers:
        """Of the entries."""
        facets: Integers = self.labels["facet"].take(self.entries["label"])
        return facets

    @cached_property
    def latest_labels(self) -> Integers:
        """For each facet, its label in the document that changed last; or 0 if none has it."""
        latest = np.zeros(len(self.labels), np.intp)
        latest[self.facets] = self.entries["label"]
        return latest

    @cached_property
    def rows(self) -> Integers:
        """For each document, the first of those that are folded with it."""
        _, firsts, places = np.unique(self.documents["fold"], True, True)
        return firsts[places]

    @cached_property
    def has_copies(self) -> Mask:
        is_shared: Mask = np.bincount(self.rows)[self.rows] > 1
        return is_shared

    @cached_property
    def days(self) -> Integers:
        """Each document's date, in days since 1970."""
        days: Integers = self.documents["moment"].astype("M8[D]").astype(np.int64)
        return days

    @cached_property
    def newest(self) -> Integers:
        """The documents in order. Of two with one date, the later to arrive comes first."""
        present = np.flatnonzero(~np.isnat(self.documents["moment"]))
        return present[np.argsort(self.documents["moment"][present], kind="stable")[::-1]]

    def among(self, numbers: Integers) -> Mask:
        chosen = np.zeros(len(self.documents), bool)
        chosen[numbers] = True
        return chosen

    def fold(self, numbers: Integers) -> Integers:
        """Of some documents in order, the first of each row."""
        firsts = np.empty(len(self.documents), np.intp)
        firsts[self.rows[numbers[::-1]]] = numbers[::-1]
        return numbers[np.equal(firsts[self.rows[numbers]], numbers)]

    def copies(self, number: int) -> list[int]:
        """The other documents of its row."""
        row = np.flatnonzero(self.rows == self.rows[number]).tolist()
        return [other for other in row if other != number]

    def flags(self, facets: list[int]) -> Integers:
        """Each document's flags for some facets, or -1 if it has none of them."""
        flags = np.full(len(self.documents), -1, np.int32)
        for facet in facets:
            owners = self.owners[own := np.flatnonzero(self.facets == facet)]
            flags[owners] = np.maximum(flags[owners], 0) | self.entries["flags"][own]
        return flags

    def within(self, start: np.datetime64 | None, end: np.datetime64 | None) -> Mask:
        """Whose whole day, month or year is within two periods and those between them."""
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
        """For each facet, how many rows have a chosen document that has it, with those flags."""
        if 2 * np.count_nonzero(alone := chosen & ~self.has_copies) < len(chosen):
            counts = self._tally(alone, flags)
        else:  # it is quicker to count what is left out
            if flags not in self._totals:
                self._totals[flags] = self._tally(~self.has_copies, flags)
            counts = self._totals[flags] - self._tally(~chosen & ~self.has_copies, flags)
        folded = self._entries_of(chosen & self.has_copies, flags)
        once = unique(self.rows[self.owners[folded]] << 32 | self.facets[folded]) & 0xFFFFFFFF
        return counts + np.bincount(once, minlength=len(counts))

    def _tally(self, chosen: Mask, flags: int) -> Integers:
        return np.bincount(self.facets[self._entries_of(chosen, flags)], minlength=len(self.labels))

    def _entries_of(self, chosen: Mask, flags: int) -> Integers:
        numbers = np.flatnonzero(chosen)
        at = concat_ranges(self.documents["start"][numbers], self.documents["length"][numbers])
        return at[self.entries["flags"][at] & flags == flags] if flags else at

    def commonest(self, kind: str, counts: Integers, limit: int) -> list[int]:
        facets = np.flatnonzero(counts)
        facets = facets[self.labels["kind"][self.latest_labels[facets]] == KINDS.index(kind)]
        best: list[int] = (np.sort(-counts[facets] << 32 | facets)[:limit] & 0xFFFFFFFF).tolist()
        return best

    def timeline(self, chosen: Mask, units: str, most: int) -> Timeline:
        """In the first unit that gives at most so many periods, and dates most documents."""
        precision = self.documents["precision"] * chosen
        for unit in units:
            numbers = np.flatnonzero(precision >= PRECISIONS[unit])
            if not len(days := self.days[numbers]):
                continue
            lag = 3 * (unit == "W")  # NumPy's weeks begin on Thursday
            calendar = np.arange(days.min(), days.max() + 1) + lag
            periods = calendar.astype("M8[D]").astype(f"M8[{unit}]")
            starts = np.arange(periods[0], periods[-1] + 1)
            is_fit = len(starts) <= most and 2 * len(days) >= np.count_nonzero(precision)
            if is_fit or unit == "Y":
                places = (periods - periods[0]).astype(int)[days - days.min()]
                cells = unique(places << 32 | self.rows[numbers])
                starts = starts.astype("M8[D]") - lag if lag else starts
                return Timeline(unit, starts, cells >> 32, cells & 0xFFFFFFFF)
        return Timeline(units[0], np.zeros(0, "M8[D]"), numbers, numbers)


def _grown(values: NDArray[Any], length: int, filler: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values, filler.repeat(max(length - len(values), 0))])
