"""Find documents by their words and facets, fold near copies, and count the facets."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

import numpy as np

from vihje.archive.database import scalar, storable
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
from vihje.archive.terms import MOST_WORDS, Clause, Snippet
from vihje.document import EVENT_KINDS, SENTIMENTS, Organisation
from vihje.errors import VihjeError, choose
from vihje.formats.dates import iso_date
from vihje.learning.arrays import Integers, Mask
from vihje.text.companies import company_key, is_called, split_name
from vihje.text.normalise import label_key
from vihje.text.tokens import WORD

SHOWN = 12  # values of each facet
CONSULTED = 20  # documents, to learn whom a brand or a short name stands for
MOST_PERIODS = 62  # in the facet of dates, before a longer period is taken
UNREAD = ("subjects", "keywords", "names", "title_names")  # in a list of hits
SORTS = ("newest", "relevance", "uncertain")
FLAGGED = {"sentiment": SENTIMENTS, "event": EVENT_KINDS}


@dataclass(frozen=True)
class Query:
    """All of it must hold. A facet is given by its value or its label.

    With organisations, the sentiment and the events are the first one's. `start`, `end` and each
    `date` are years, months or days, and both ends are included. `since` is about arrival.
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
    analysed: bool | None = None  # for organisations, and the sentiment toward each
    sort: str = "newest"

    def given(self, kind: str) -> list[str]:
        values = getattr(self, kind)
        several = [values] if isinstance(values, str | int | None) else values
        return [*dict.fromkeys(str(value) for value in several if value)]

    @property
    def flags(self) -> int:
        """Of the sentiments and events that it asks for."""
        chosen = {
            choose(kind, label_key(given), {name: FLAGS[name] for name in names})
            for kind, names in FLAGGED.items()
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
    """A document, and the near copies that say the same of every company."""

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
    later: int | None  # a document that came to its URL since, and may correct it
    reviewed: bool
    confidence: float | None


@dataclass(frozen=True)
class Results:
    total: int
    offset: int
    hits: list[Hit]
    facets: dict[str, list[Count]]
    undated: int  # hits that the facet of dates lacks, since they have no date or a vaguer one


@dataclass(frozen=True)
class Snapshot:
    """A project at one moment: a transaction, and the index that agrees with it."""

    db: sqlite3.Connection
    project: str
    index: FacetIndex

    def search(self, query: Query, offset: int, limit: int) -> Results:
        index, numbers = self.index, self.find(query)
        chosen, rows = index.among(numbers), index.fold(numbers)
        asked = {kind: [self.facets(kind, one) for one in query.given(kind)] for kind in KINDS}
        # Once an organisation is clicked, the chosen sentiments and events will be its own.
        companies = asked["organisation"]
        counts, counted = index.counts(chosen, 0 if companies else query.flags), {}
        for kind, own in asked.items():
            shown = [*index.commonest(kind, counts, SHOWN), *(f for some in own for f in some)]
            counted[kind] = self.counted([*dict.fromkeys(shown)], counts)
        flags = index.documents["flags"][rows]
        own_flags = index.flags(companies[0])[rows] if companies else flags
        for kind, names in FLAGGED.items():
            counted[kind] = count_flags(own_flags, names, query.flags)
        reviewed = int(np.count_nonzero(flags & REVIEWED))
        review = {"reviewed": reviewed, "unreviewed": len(rows) - reviewed}
        counted["review"] = [Count(name, name, count) for name, count in review.items() if count]
        timeline = index.timeline(chosen, "DMY", MOST_PERIODS)
        periods = zip(
            map(str, timeline.starts), np.bincount(timeline.periods).tolist(), strict=True
        )
        counted["date"] = [Count(period, period, count) for period, count in periods if count]
        first = {one.value for some in companies for one in self.counted(some, counts)}
        clauses = Clause.parse(query.text)
        hits = [self._hit(number, clauses, first) for number in rows[offset:][:limit].tolist()]
        undated = len(rows) - int(index.among(timeline.rows).sum())
        return Results(len(rows), offset, hits, counted, undated)

    def find(self, query: Query) -> Integers:
        """The numbers of the documents that fit, in the order asked for."""
        index, clauses = self.index, Clause.parse(query.text)
        sort = choose("order", query.sort, {name: name for name in SORTS})
        chosen, order = np.ones(len(index.documents), bool), index.newest
        if wanted := [clause for clause in clauses if clause.is_wanted]:
            matching = self._matching(wanted, " AND ", sort == "relevance")
            chosen, order = index.among(matching), matching if sort == "relevance" else order
        if unwanted := [clause for clause in clauses if not clause.is_wanted]:
            chosen[self._matching(unwanted, " OR ")] = False
        for mask in self._filters(query):
            chosen &= mask
        numbers = order[chosen[order]]
        if sort == "uncertain":
            return numbers[np.argsort(index.documents["confidence"][numbers], kind="stable")]
        return numbers

    def facets(self, kind: str, given: str) -> list[int]:
        """The facet with that value, or else those with that label or mentioned by that name."""
        if exact := self._labelled(kind, "value", storable(given)):
            return [*exact]
        labelled = self._labelled(kind, "key", key_of(kind, given))
        if kind != "organisation":
            return [*labelled]
        form = split_name(given)[1]  # which may be left out, but may not be another
        found = [
            f for f, name in labelled.items() if not form or split_name(name)[1] in (None, form)
        ]
        return found or [*self._labelled(kind, "value", company_key(given))] or self._called(given)

    def counted(self, chosen: Sequence[int], counts: Integers) -> list[Count]:
        query, labels = "SELECT value, label FROM labels WHERE number = ?", self.index.latest_labels
        rows = ((self.db.execute(query, [int(labels[f])]).fetchone(), f) for f in chosen)
        return [Count(value, label, int(counts[facet])) for (value, label), facet in rows]

    def load(self, number: int) -> Stored:
        return Stored.load(self.db, self.project, number, UNREAD)

    def _filters(self, query: Query) -> Iterator[Mask]:
        index, wanted = self.index, query.flags
        flags = index.documents["flags"]
        yield flags & wanted == wanted
        for kind in KINDS:
            for at, given in enumerate(query.given(kind)):
                own = index.flags(self.facets(kind, given))
                needed = wanted if kind == "organisation" and not at else 0
                yield (own >= 0) & (own & needed == needed)
        for flag, is_set in (REVIEWED, query.reviewed), (ANALYSED, query.analysed):
            if is_set is not None:
                yield (flags & flag > 0) == is_set
        for start, end in [(query.start, query.end), *((one, one) for one in query.given("date"))]:
            if start or end:
                yield index.within(_period(start), _period(end))
        if query.since:
            arrived = "SELECT number FROM documents WHERE arrived >= ?"
            yield index.among(self._numbers(arrived, timestamp(query.since)))

    def _labelled(self, kind: str, column: str, value: str) -> dict[int, str]:
        """The facets of this project that have such a label."""
        query = f"SELECT coalesce(facet, number), label FROM labels WHERE kind = ? AND {column} = ?"
        rows = self.db.execute(query, [kind, value])
        return {facet: label for facet, label in rows if self.index.latest_labels[facet]}

    def _called(self, name: str) -> list[int]:
        """Whom the latest documents with that name call by it."""
        if not (words := WORD.findall(name.lower())[:MOST_WORDS]):
            return []
        latest = self._matching([Clause(tuple(words), True, True)], "")[::-1][:CONSULTED]
        values = dict.fromkeys(
            value_of(one)
            for document in (self.load(number).document for number in latest.tolist())
            for one in document.organisations or []
            if any(is_called(span.text, name, document.language) for span in one.all_mentions)
        )
        return [f for value in values for f in self._labelled("organisation", "value", value)]

    def _matching(self, clauses: Sequence[Clause], joint: str, is_ranked: bool = False) -> Integers:
        languages = [code for (code,) in self.db.execute("SELECT code FROM languages")] or ["en"]
        expression = joint.join(clause.expression(languages) for clause in clauses)
        query = "SELECT rowid AS number FROM terms WHERE terms MATCH ?"
        # The weights are those of a word in the title, in the text, and as a part or a guess.
        ranking = " ORDER BY bm25(terms, 3, 1, 0.3), rowid DESC LIMIT -1"
        return self._numbers(query + ranking * is_ranked, expression)

    def _numbers(self, query: str, value: str) -> Integers:
        """As one string, because a hundred thousand rows take longer to fetch than to find."""
        joined = scalar(self.db, f"SELECT group_concat(number) FROM ({query})", value)
        return np.fromstring(joined or "", np.intp, sep=",")

    def _hit(self, number: int, clauses: Sequence[Clause], first: set[str]) -> Hit:
        stored, copies = self.load(number), self.index.copies(number)
        document, confidence = stored.document, float(self.index.documents["confidence"][number])
        named = map(HitOrganisation.of, document.organisations or [])
        return Hit(
            *(number, stored.story, copies, stored.date, stored.arrived, stored.title),
            language=document.language,
            sources=[*stored.sources, *(s for one in copies for s in self.load(one).sources)],
            snippet=Snippet.of(document.text, document.language, clauses),
            topics=topics_of(document),
            organisations=sorted(named, key=lambda one: one.value not in first),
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
    """A year, a month or a day, which NumPy keeps as such: one more is the next."""
    try:
        return np.datetime64(iso_date(given).partition("T")[0]) if given else None
    except (ValueError, OverflowError) as error:
        message = f"{given!r:.40} is not a clear date. Write it as 2026-05-04, 2026-05 or 2026."
        raise VihjeError(message, "date") from error
