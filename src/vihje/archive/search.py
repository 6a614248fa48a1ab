"""Find stories by their words and facets, and count the facets of what was found."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vihje.archive.catalogue import Catalogue, Chosen, Moments
from vihje.archive.database import storable
from vihje.archive.facets import TONES, is_called, key_of, tone_of, topics_of, value_of
from vihje.archive.story import Source, Story
from vihje.archive.terms import MOST_WORDS, Clause, Snippet
from vihje.errors import VihjeError, choose
from vihje.formats.dates import iso_date
from vihje.learning.arrays import Integers
from vihje.organisations.variants import profile
from vihje.text.tokens import WORD

SHOWN = 12  # values of each facet
CONSULTED = 20  # stories, to learn whom a brand or a short name stands for
MOST_PERIODS = {"D": 62, "M": 60}  # in the facet of dates, before a longer period is taken
SENTIMENTS = {tone: at for at, tone in reversed([*enumerate(TONES)]) if at}
UNREAD = ("subjects", "keywords", "names")  # in a list of hits


@dataclass(frozen=True)
class Query:
    """All of it must hold. A facet is given by its value or its label.

    With an organisation, the sentiment is that organisation's. `start` and `end` are years, months
    or days, and both are included.
    """

    text: str = ""
    topic: Sequence[str] = ()
    subject: Sequence[str] = ()
    organisation: Sequence[str | int] = ()
    sentiment: Sequence[str] = ()
    start: str | None = None
    end: str | None = None

    def given(self, kind: str) -> list[str]:
        values = getattr(self, kind)
        several = [values] if isinstance(values, str | int | None) else values
        return [*dict.fromkeys(str(value) for value in several if value)]


@dataclass(frozen=True)
class Count:
    value: str
    label: str
    count: int


@dataclass(frozen=True)
class Named:
    value: str
    label: str
    sentiment: str | None


@dataclass(frozen=True)
class Hit:
    number: int
    date: str
    title: str | None
    language: str | None
    sources: Sequence[Source]
    snippet: Snippet
    topics: list[str]
    organisations: list[Named]
    later: int | None  # a story that came to its URL since, and may correct it


@dataclass(frozen=True)
class Results:
    total: int
    offset: int
    hits: list[Hit]
    facets: dict[str, list[Count]]


@dataclass(frozen=True)
class Snapshot:
    """The archive at one moment: a transaction, and the catalogue that agrees with it."""

    db: sqlite3.Connection
    catalogue: Catalogue

    def search(self, query: Query, offset: int, limit: int) -> Results:
        chosen, clauses = self.chosen(query), Clause.all_in(query.text)
        counts = self.catalogue.counts(chosen)
        facets = {}
        for kind in "topic", "subject", "organisation":
            asked = [number for given in query.given(kind) for number in self.facets(kind, given)]
            common = self.catalogue.commonest(kind, counts, SHOWN)
            facets[kind] = self.counted([*dict.fromkeys(common + asked)], counts)
        facets["sentiment"] = self._sentiments(query, chosen, counts)
        facets["date"] = _periods(self.catalogue.moments[chosen])
        page = self.catalogue.newest(chosen, offset, limit)
        hits = [_hit(Story.load(self.db, number, UNREAD), clauses) for number in page]
        return Results(int(chosen.sum()), offset, hits, facets)

    def chosen(self, query: Query) -> Chosen:
        chosen, clauses = self.catalogue.everything(), Clause.all_in(query.text)
        if present := [clause for clause in clauses if clause.is_wanted]:
            chosen &= self._matching(present, " AND ")
        if absent := [clause for clause in clauses if not clause.is_wanted]:
            chosen &= ~self._matching(absent, " OR ")
        for kind in "topic", "subject":
            for given in query.given(kind):
                chosen &= self.tones(kind, given) >= 0
        sentiments = [given.lower() for given in query.given("sentiment")]
        wanted = [choose("sentiment", given, SENTIMENTS) for given in sentiments]
        for at, given in enumerate(query.given("organisation")):
            tones = self.tones("organisation", given)
            chosen &= np.isin(tones, wanted) if wanted and not at else tones >= 0
        for given in () if query.given("organisation") else sentiments:
            chosen &= self.tones("sentiment", given) >= 0
        if query.start:
            chosen &= self.catalogue.moments >= _period(query.start)
        if query.end:
            chosen &= self.catalogue.moments < _period(query.end) + 1
        return chosen

    def facets(self, kind: str, given: str) -> list[int]:
        """The facet with that value, or else those with that label or mentioned by that name."""
        query = "SELECT number FROM facets WHERE kind = ? AND value = ?"
        if exact := self.db.execute(query, [kind, storable(given)]).fetchone():
            return [*exact]
        query = "SELECT number, label FROM facets WHERE kind = ? AND key = ?"
        rows = self.db.execute(query, [kind, key_of(kind, given)])
        form = profile(given).form  # which may be left out, but may not be another
        found = [n for n, label in rows if not form or profile(label).form in (None, form)]
        return found or (self._mentioned(given) if kind == "organisation" else [])

    def tones(self, kind: str, given: str) -> Integers:
        return self.catalogue.tones(self.facets(kind, given))

    def counted(self, facets: Sequence[int], counts: Integers) -> list[Count]:
        query = "SELECT value, label FROM facets WHERE number = ?"
        rows = ((self.db.execute(query, [facet]).fetchone(), facet) for facet in facets)
        return [Count(value, label, int(counts[facet])) for (value, label), facet in rows]

    def _mentioned(self, name: str) -> list[int]:
        """Whom the latest stories with that name call by it."""
        if not (words := WORD.findall(name)[:MOST_WORDS]):
            return []
        holders = self._matching([Clause(words, is_phrase=True, is_wanted=True)], "")
        latest = self.catalogue.newest(holders, 0, CONSULTED)
        documents = (Story.load(self.db, number, UNREAD).document for number in latest)
        values = dict.fromkeys(
            value_of(one)
            for document in documents
            for one in document.organisations or []
            if is_called(one, name, document.language)
        )
        query = "SELECT number FROM facets WHERE kind = 'organisation' AND value = ?"
        return [number for value in values for (number,) in self.db.execute(query, [value])]

    def _matching(self, clauses: Sequence[Clause], joint: str) -> Chosen:
        rows = self.db.execute("SELECT value FROM facets WHERE kind = 'language'")
        languages = [language for (language,) in rows] or ["en"]
        expression = joint.join(clause.expression(languages) for clause in clauses)
        # One string, because a hundred thousand rows would take longer to fetch than to find.
        query = "SELECT group_concat(rowid) FROM terms WHERE terms MATCH ?"
        numbers = self.db.execute(query, [expression]).fetchone()[0] or ""
        return self.catalogue.among(np.fromstring(numbers, np.intp, sep=","))

    def _sentiments(self, query: Query, chosen: Chosen, counts: Integers) -> list[Count]:
        if organisations := query.given("organisation"):
            tones = self.tones("organisation", organisations[0])[chosen]
            found = {tone: (tones == at).sum() for tone, at in SENTIMENTS.items()}
        else:
            found = {tone: counts[self.facets("sentiment", tone)].sum() for tone in SENTIMENTS}
        asked = query.given("sentiment")
        return [Count(tone, tone, int(n)) for tone, n in found.items() if n or tone in asked]


def _hit(story: Story, clauses: Sequence[Clause]) -> Hit:
    document = story.document
    named = [
        Named(value_of(one), one.name, tone_of(one) if one.sentiment else None)
        for one in document.organisations or []
    ]
    snippet = Snippet.of(document.text, document.language, clauses)
    about = story.number, story.date, story.title, document.language, story.sources
    return Hit(*about, snippet, topics_of(document), named, story.later)


def _period(given: str) -> np.datetime64:
    """A year, a month or a day, which NumPy keeps as such: one more is the next."""
    try:
        return np.datetime64(iso_date(given).partition("T")[0])
    except (ValueError, OverflowError) as error:
        message = f"{given!r:.40} is not a clear date. Write it as 2026-05-04, 2026-05 or 2026."
        raise VihjeError(message) from error


def _periods(moments: Moments) -> list[Count]:
    days, counts = np.unique(moments.astype("datetime64[D]"), return_counts=True)
    for unit in "DMY":
        periods = days.astype(f"datetime64[{unit}]")
        if not len(days) or np.ptp(periods).astype(int) < MOST_PERIODS.get(unit, np.inf):
            break
    periods, firsts = np.unique(periods, return_index=True)
    totals = zip(map(str, periods), np.add.reduceat(counts, firsts).tolist(), strict=True)
    return [Count(period, period, total) for period, total in totals]
