"""Searches documents by words and facets, collapses near copies, and counts facets."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Self

import numpy as np

from vihje.archive.database import scalar, to_utf8
from vihje.archive.facets import (
    ANALYSED,
    FLAGS,
    KINDS,
    REVIEWED,
    events_of,
    key_of,
    sentiment_of,
    topics_of,
    value_of,
)
from vihje.archive.index import FacetIndex
from vihje.archive.stored import Source, Stored
from vihje.archive.terms import MAX_WORDS, Clause, Snippet
from vihje.document import EVENT_KINDS, SENTIMENTS, Organisation
from vihje.errors import VihjeError, choose
from vihje.formats.dates import iso_date
from vihje.learning.arrays import Integers, Mask
from vihje.text.companies import company_key, is_called, split_name
from vihje.text.normalise import label_key
from vihje.text.tokens import WORD

FACET_LIMIT = 12  # values shown for each facet
NAME_SAMPLE = 20  # documents read to find which organisation a brand or short name means
MAX_PERIODS = 62  # values in the date facet; with more, a longer period is used
SKIPPED_LAYERS = ("subjects", "keywords", "names", "title_names")  # not shown in hits
SORTS = ("newest", "relevance", "uncertain")
FLAG_FACETS = {"sentiment": SENTIMENTS, "event": EVENT_KINDS}


@dataclass(frozen=True)
class Query:
    """A search in which all conditions must hold. A facet is given by its value or its label.

    If `organisation` is given, `sentiment` and `event` apply to the first one. `start`, `end` and
    each `date` are years, months or days, and both ends are included. `since` is the earliest time
    of arrival in the archive.
    """

    text: str = ""
    topic: Sequence[str] = ()
    subject: Sequence[str] = ()
    organisation: Sequence[str | int] = ()
    sentiment: Sequence[str] = ()
    start: str | None = None
    end: str | None = None
    event: Sequence[str] = ()
    date: Sequence[str] = ()
    since: datetime | None = None
    reviewed: bool | None = None
    analysed: bool | None = None  # whether organisations and their sentiment have been computed
    sort: str = "newest"

    def given(self, kind: str) -> list[str]:
        values = getattr(self, kind)
        several = [values] if isinstance(values, str | int | None) else values
        return [*dict.fromkeys(str(value) for value in several if value)]

    @property
    def flags(self) -> int:
        """The bit flags of the requested sentiments and events."""
        chosen = {
            choose(kind, label_key(given), {name: FLAGS[name] for name in names})
            for kind, names in FLAG_FACETS.items()
            for given in self.given(kind)
        }
        return sum(chosen)


@dataclass(frozen=True)
class Count:
    value: str
    label: str
    count: int


@dataclass(frozen=True)
class HitOrganisation:
    value: str
    label: str
    sentiment: str | None
    events: list[str]

    @classmethod
    def of(cls, one: Organisation) -> Self:
        sentiment = sentiment_of(one) if one.sentiment else None
        return cls(value_of(one), one.name, sentiment, events_of(one))


@dataclass(frozen=True)
class Hit:
    """A document and its near copies that have the same organisations, sentiments and events."""

    number: int
    story: int
    copies: list[int]
    date: str | None
    arrived: str
    title: str | None
    language: str | None
    sources: Sequence[Source]
    snippet: Snippet
    topics: list[str]
    organisations: list[HitOrganisation]
    later: int | None  # a later document from the same URL, which may be a correction
    reviewed: bool
    confidence: float | None


@dataclass(frozen=True)
class Results:
    total: int
    offset: int
    hits: list[Hit]
    facets: dict[str, list[Count]]
    undated: int  # hits missing from the date facet, as their date is absent or too imprecise


@dataclass(frozen=True)
class Snapshot:
    """A consistent view of a project: a read transaction and the matching facet index."""

    db: sqlite3.Connection
    project: str
    index: FacetIndex

    def search(self, query: Query, offset: int, limit: int) -> Results:
        index, numbers = self.index, self.find(query)
        chosen, firsts = index.mask_of(numbers), index.collapse(numbers)
        asked = {kind: [self.facets(kind, one) for one in query.given(kind)] for kind in KINDS}
        # Count as if each organisation were chosen, which applies the sentiment filters to it.
        companies = asked["organisation"]
        counts, counted = index.counts(chosen, 0 if companies else query.flags), {}
        for kind, choices in asked.items():
            shown = chain(index.most_common(kind, counts, FACET_LIMIT), *choices)
            counted[kind] = self.counted([*dict.fromkeys(shown)], counts)
        flags = index.documents["flags"][firsts]
        shown_flags = index.flags(companies[0])[firsts] if companies else flags
        for kind, names in FLAG_FACETS.items():
            counted[kind] = count_flags(shown_flags, names, query.flags)
        reviewed = int(np.count_nonzero(flags & REVIEWED))
        review = {"reviewed": reviewed, "unreviewed": len(firsts) - reviewed}
        counted["review"] = [Count(name, name, count) for name, count in review.items() if count]
        timeline = index.timeline(chosen, "DMY", MAX_PERIODS)
        periods = zip(
            map(str, timeline.starts), np.bincount(timeline.periods).tolist(), strict=True
        )
        counted["date"] = [Count(period, period, count) for period, count in periods if count]
        selected = {one.value for facets in companies for one in self.counted(facets, counts)}
        clauses = Clause.parse(query.text)
        hits = [self._hit(number, clauses, selected) for number in firsts[offset:][:limit].tolist()]
        undated = len(firsts) - int(index.mask_of(timeline.hits).sum())
        return Results(len(firsts), offset, hits, counted, undated)

    def find(self, query: Query) -> Integers:
        """Return the numbers of the matching documents, in the requested order."""
        index, clauses = self.index, Clause.parse(query.text)
        sort = choose("order", query.sort, {name: name for name in SORTS})
        chosen, order = np.ones(len(index.documents), bool), index.newest
        if wanted := [clause for clause in clauses if clause.is_wanted]:
            matching = self._matching(wanted, " AND ", sort == "relevance")
            chosen, order = index.mask_of(matching), matching if sort == "relevance" else order
        if unwanted := [clause for clause in clauses if not clause.is_wanted]:
            chosen[self._matching(unwanted, " OR ")] = False
        for mask in self._filters(query):
            chosen &= mask
        numbers = order[chosen[order]]
        if sort == "uncertain":
            return numbers[np.argsort(index.documents["confidence"][numbers], kind="stable")]
        return numbers

    def facets(self, kind: str, given: str) -> list[int]:
        """Find facets by value, or else by label, or else by a name that the texts use."""
        if exact := self._labelled(kind, "value", to_utf8(given)):
            return [*exact]
        labelled = self._labelled(kind, "key", key_of(kind, given))
        if kind != "organisation":
            return [*labelled]
        form = split_name(given)[1]  # the legal form may be omitted, but must not differ
        found = [
            f for f, name in labelled.items() if not form or split_name(name)[1] in (None, form)
        ]
        found = found or [*self._labelled(kind, "value", company_key(given))]
        return found or self._mentioned_as(given)

    def counted(self, chosen: Sequence[int], counts: Integers) -> list[Count]:
        query, labels = "SELECT value, label FROM labels WHERE number = ?", self.index.latest_labels
        rows = ((self.db.execute(query, [int(labels[f])]).fetchone(), f) for f in chosen)
        return [Count(value, label, int(counts[facet])) for (value, label), facet in rows]

    def load(self, number: int) -> Stored:
        return Stored.load(self.db, self.project, number, SKIPPED_LAYERS)

    def _filters(self, query: Query) -> Iterator[Mask]:
        index, wanted = self.index, query.flags
        flags = index.documents["flags"]
        yield flags & wanted == wanted
        for kind in KINDS:
            for at, given in enumerate(query.given(kind)):
                facet_flags = index.flags(self.facets(kind, given))
                needed = wanted if kind == "organisation" and not at else 0
                yield (facet_flags >= 0) & (facet_flags & needed == needed)
        for flag, is_set in (REVIEWED, query.reviewed), (ANALYSED, query.analysed):
            if is_set is not None:
                yield (flags & flag > 0) == is_set
        for start, end in [(query.start, query.end), *((one, one) for one in query.given("date"))]:
            if start or end:
                yield index.within(_period(start), _period(end))
        if query.since:
            arrived = "SELECT number FROM documents WHERE arrived >= ?"
            yield index.mask_of(self._numbers(arrived, timestamp(query.since)))

    def _labelled(self, kind: str, column: str, value: str) -> dict[int, str]:
        """The facets of this project that have such a label."""
        query = f"SELECT coalesce(facet, number), label FROM labels WHERE kind = ? AND {column} = ?"
        rows = self.db.execute(query, [kind, value])
        return {facet: label for facet, label in rows if self.index.latest_labels[facet]}

    def _mentioned_as(self, name: str) -> list[int]:
        """Return the organisations that the latest matching documents mention by this name."""
        if not (words := WORD.findall(name.lower())[:MAX_WORDS]):
            return []
        latest = self._matching([Clause(tuple(words), True, True)], "")[::-1][:NAME_SAMPLE]
        values = dict.fromkeys(
            value_of(one)
            for document in (self.load(number).document for number in latest.tolist())
            for one in document.organisations or []
            if any(is_called(span.text, name, document.language) for span in one.all_mentions)
        )
        return [f for value in values for f in self._labelled("organisation", "value", value)]

    def _matching(self, clauses: Sequence[Clause], operator: str, ranked: bool = False) -> Integers:
        languages = [code for (code,) in self.db.execute("SELECT code FROM languages")] or ["en"]
        expression = operator.join(clause.expression(languages) for clause in clauses)
        query = "SELECT rowid AS number FROM terms WHERE terms MATCH ?"
        # The weights are for the columns title, text and loose.
        ranking = " ORDER BY bm25(terms, 3, 1, 0.3), rowid DESC LIMIT -1"
        return self._numbers(query + ranking * ranked, expression)

    def _numbers(self, query: str, value: str) -> Integers:
        """Fetch numbers as one joined string, which is much faster than fetching many rows."""
        joined = scalar(self.db, f"SELECT group_concat(number) FROM ({query})", value)
        return np.fromstring(joined or "", np.intp, sep=",")

    def _hit(self, number: int, clauses: Sequence[Clause], selected: set[str]) -> Hit:
        stored, copies = self.load(number), self.index.copies(number)
        document, confidence = stored.document, float(self.index.documents["confidence"][number])
        organisations = map(HitOrganisation.of, document.organisations or [])
        return Hit(
            *(number, stored.story, copies, stored.date, stored.arrived, stored.title),
            language=document.language,
            sources=[*stored.sources, *(s for one in copies for s in self.load(one).sources)],
            snippet=Snippet.of(document.text, document.language, clauses),
            topics=topics_of(document),
            organisations=sorted(organisations, key=lambda one: one.value not in selected),
            later=stored.later,
            reviewed=stored.is_reviewed,
            confidence=round(confidence, 4) if confidence <= 1 else None,
        )


def count_flags(flags: Integers, names: Sequence[str], asked: int = 0) -> list[Count]:
    counts = {name: int(np.count_nonzero(flags & FLAGS[name])) for name in names}
    return [
        Count(name, name, count) for name, count in counts.items() if count or asked & FLAGS[name]
    ]


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _period(given: str | None) -> np.datetime64 | None:
    """Parse a year, month or day into a datetime64 of that unit, so `+ 1` is the next period."""
    try:
        return np.datetime64(iso_date(given).partition("T")[0]) if given else None
    except ValueError as error:
        message = f"{given!r:.40} is not a clear date. Write it as 2026-05-04, 2026-05 or 2026."
        raise VihjeError(message, "date") from error
