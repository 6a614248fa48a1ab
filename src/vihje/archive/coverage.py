"""One organisation in the archive: how much was written when, what was bad, and who was with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vihje.archive.database import MissingError, storable
from vihje.archive.facets import FLAGS, events_of, key_of, sentiment_of, value_of
from vihje.archive.search import SHOWN, Count, Query, Snapshot, count_flags
from vihje.archive.stored import Source, Stored
from vihje.document import EVENT_KINDS, SENTIMENTS, Organisation
from vihje.text.spelling import readings

LATEST = 10
MOST_PERIODS = 45
STEPS = {"D": "day", "W": "week", "M": "month", "Y": "year"}
BAD = sum(FLAGS[name] for name in ("negative", *EVENT_KINDS))


@dataclass(frozen=True)
class OrganisationCount(Count):
    code: str | None


@dataclass(frozen=True)
class Period:
    date: str  # its first day
    unrated: int
    negative: int
    neutral: int
    positive: int


@dataclass(frozen=True)
class BadNews:
    number: int
    date: str | None
    title: str | None
    sources: Sequence[Source]
    sentence: str
    score: float | None
    events: list[str]


@dataclass(frozen=True)
class Coverage:
    value: str
    label: str
    code: str | None
    total: int
    step: str
    coverage: list[Period]
    undated: int  # stories in no period, since they have no date or a vaguer one
    sentiments: list[Count]
    events: list[Count]
    negative: list[BadNews]  # the latest with a negative sentiment or an event
    alongside: list[Count]


def organisations(archive: Snapshot, name: str, limit: int) -> list[OrganisationCount]:
    """The most covered of those with that code, or with a word that begins so in any inflection."""
    counts = archive.index.counts(archive.index.among(archive.index.newest))
    if key := key_of("organisation", name):
        *before, last = key.split()
        forms = {form for language in ("fi", "et") for form in readings(last, language)}
        starts = [" ".join(["", *before, form]) + " " * (form != last) for form in forms]
        holds = " OR ".join(["instr(' ' || key || ' ', ?)"] * len(starts))
        query = f"""SELECT coalesce(facet, number) FROM labels
                    WHERE kind = 'organisation' AND (value = ? OR {holds})"""
        rows = archive.db.execute(query, [storable(name).strip(), *starts])
        counts = counts * np.isin(np.arange(len(counts)), [facet for (facet,) in rows])
    best = archive.index.commonest("organisation", counts, limit)
    return [*map(_with_code, archive.counted(best, counts))]


def coverage(archive: Snapshot, given: str, dates: Query) -> Coverage:
    index = archive.index
    if not (facets := archive.facets("organisation", given)):
        raise MissingError(f"The archive has no organisation {given!r:.80}.")
    facet = max(facets, key=lambda facet: (index.flags([facet]) >= 0).sum())  # of namesakes
    flags, numbers = index.flags([facet]), archive.find(dates)
    numbers = numbers[flags[numbers] >= 0]
    chosen, rows = index.among(numbers), index.fold(numbers)
    counts = index.counts(chosen)
    own = _with_code(*archive.counted([facet], counts))
    counts[facet] = 0
    timeline = index.timeline(chosen, "".join(STEPS), MOST_PERIODS)
    table = np.zeros((len(timeline.starts), 1 + len(SENTIMENTS)), int)
    columns = sum(at * (flags & FLAGS[name] > 0) for at, name in enumerate(SENTIMENTS, 1))
    np.add.at(table, (timeline.periods, np.take(columns, timeline.rows)), 1)
    days = map(str, timeline.starts.astype("M8[D]"))
    latest = rows[flags[rows] & BAD > 0][:LATEST].tolist()
    return Coverage(
        *(own.value, own.label, own.code, own.count, STEPS[timeline.unit]),
        coverage=[Period(day, *row) for day, row in zip(days, table.tolist(), strict=True)],
        undated=len(rows) - len(np.unique(timeline.rows)),
        sentiments=count_flags(flags[rows], SENTIMENTS),
        events=count_flags(flags[rows], EVENT_KINDS),
        negative=[_bad_news(archive.load(number), own.value) for number in latest],
        alongside=archive.counted(index.commonest("organisation", counts, SHOWN), counts),
    )


def _with_code(count: Count) -> OrganisationCount:
    is_linked = count.value != value_of(Organisation(count.label))
    return OrganisationCount(
        count.value, count.label, count.count, count.value if is_linked else None
    )


def _bad_news(stored: Stored, value: str) -> BadNews:
    named = [one for one in stored.document.organisations or [] if value_of(one) == value]
    own = max(named, key=lambda one: (bool(one.events), sentiment_of(one) == "negative"))
    score = own.sentiment.score if own.sentiment and sentiment_of(own) == "negative" else None
    about = stored.number, stored.date, stored.title, stored.sources
    return BadNews(*about, stored.sentence(own), score, events_of(own))
