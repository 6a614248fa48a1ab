"""Every story's date and facets as arrays, in which facets are counted far faster than in SQL."""

import sqlite3
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vihje.archive.facets import ENTRY, KINDS
from vihje.learning.arrays import Integers

Chosen = NDArray[np.bool_]  # by a story's number
Moments = NDArray[np.datetime64]


@dataclass(frozen=True)
class Catalogue:
    """It never changes, so any thread may read it. `updated` makes the next."""

    revision: int
    moments: Moments  # by a story's number; NaT where there is none
    kinds: Integers  # by a facet's number
    stories: Integers  # each story once for each of its facets...
    entries: Integers  # ...which these name, with an organisation's tone

    @classmethod
    def empty(cls) -> "Catalogue":
        return cls(0, *(np.zeros(0, kind) for kind in ("datetime64[s]", np.int8, np.intp, ENTRY)))

    def updated(self, db: sqlite3.Connection) -> "Catalogue":
        query = "SELECT (SELECT min(revision) FROM cards), (SELECT max(revision) FROM cards)"
        first, last = db.execute(query).fetchone()
        if self.revision and not (first and first <= self.revision <= last):  # another file
            return self.empty().updated(db)
        query = "SELECT revision, story, moment, entries FROM cards WHERE revision > ?"
        if not (cards := db.execute(query, [self.revision]).fetchall()):
            return self
        revisions, stories, seconds, entries = zip(*cards, strict=True)
        changed = np.array(stories, np.intp)
        moments = _grown(self.moments, changed.max() + 1, np.datetime64("NaT"))
        moments[changed] = np.array(seconds, "datetime64[s]")
        kept = (
            slice(None) if changed.min() >= len(self.moments) else ~np.isin(self.stories, changed)
        )
        owners = np.repeat(changed, [len(packed) // ENTRY.itemsize for packed in entries])
        return Catalogue(
            max(revisions),
            moments,
            self._kinds(db),
            np.concatenate([self.stories[kept], owners]),
            np.concatenate([self.entries[kept], np.frombuffer(b"".join(entries), ENTRY)]),
        )

    def everything(self) -> Chosen:
        return ~np.isnat(self.moments)

    def among(self, numbers: Integers) -> Chosen:
        chosen = np.zeros(len(self.moments), bool)
        chosen[numbers] = True
        return chosen

    def tones(self, facets: list[int]) -> Integers:
        """Each story's place in `TONES` for one of some facets, or -1 if it has none of them."""
        tones = np.full(len(self.moments), -1, np.int8)
        for facet in facets:
            own = np.flatnonzero(self.entries >> 2 == facet)
            tones[self.stories[own]] = self.entries[own] & 3
        return tones

    def counts(self, chosen: Chosen) -> Integers:
        """How many of the chosen stories have each facet."""
        facets = self.entries[chosen[self.stories]] >> 2
        return np.bincount(facets, minlength=len(self.kinds))

    def commonest(self, kind: str, counts: Integers, limit: int) -> list[int]:
        facets = np.flatnonzero((self.kinds == KINDS.index(kind)) & (counts > 0))
        best: list[int] = facets[np.argsort(-counts[facets], kind="stable")[:limit]].tolist()
        return best

    def newest(self, chosen: Chosen, offset: int = 0, limit: int | None = None) -> list[int]:
        numbers = np.flatnonzero(chosen)
        # One key: of two stories with the same date, the later to arrive comes first.
        keys = -(self.moments[numbers].astype(np.int64) * len(chosen) + numbers)
        if limit is not None and offset + limit < len(keys):
            best = np.argpartition(keys, offset + limit)[: offset + limit]
            numbers, keys = numbers[best], keys[best]
        page: list[int] = numbers[np.argsort(keys)[offset:]].tolist()
        return page

    def _kinds(self, db: sqlite3.Connection) -> Integers:
        query = "SELECT number, kind FROM facets WHERE number >= ? ORDER BY number"
        new = db.execute(query, [len(self.kinds)]).fetchall()
        kinds = _grown(self.kinds, new[-1][0] + 1 if new else 0, -1)
        kinds[[number for number, _ in new]] = [KINDS.index(kind) for _, kind in new]
        return kinds


def _grown(values: NDArray[Any], length: int, filler: Any) -> NDArray[Any]:
    return np.concatenate([values, np.full(max(length - len(values), 0), filler, values.dtype)])
