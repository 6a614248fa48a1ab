"""One organisation in the archive: how much was written when, what was bad, and who was with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vihje.archive.catalogue import Moments
from vihje.archive.database import MissingError, storable
from vihje.archive.facets import TONES, key_of, tone_of, value_of
from vihje.archive.search import SHOWN, UNREAD, Count, Query, Snapshot
from vihje.archive.story import Source, Story
from vihje.learning.arrays import Integers

LATEST = 10
MOST_PERIODS = 45
STEPS = {"day": "D", "week": "W", "month": "M", "year": "Y"}


@dataclass(frozen=True)
class Covered(Count):
    code: str | None


@dataclass(frozen=True)
class Period:
    date: str  # its first day
    unrated: int
    positive: int
    neutral: int
    negative: int


@dataclass(frozen=True)
class BadNews:
    number: int
    date: str
    title: str | None
    sources: Sequence[Source]
    sentence: str
    score: float | None


@dataclass(frozen=True)
class Coverage:
    value: str
    label: str
    code: str | None
    total: int
    step: str
    coverage: list[Period]
    negative: list[BadNews]
    alongside: list[Count]


def organisations(archive: Snapshot, name: str, limit: int) -> list[Covered]:
    """The most covered of those with a word that begins so, or with that code."""
    counts = archive.catalogue.counts(archive.catalogue.everything())
    if key := key_of("organisation", name):
        query = """SELECT number FROM facets WHERE kind = 'organisation'
                   AND (instr(' ' || key, ?) OR value = ?)"""
        rows = archive.db.execute(query, [f" {key}", storable(name).strip()])
        counts = counts * np.isin(np.arange(len(counts)), [number for (number,) in rows])
    best = archive.catalogue.commonest("organisation", counts, limit)
    return [*map(_covered, archive.counted(best, counts))]


def coverage(archive: Snapshot, given: str, dates: Query) -> Coverage:
    catalogue = archive.catalogue
    if not (facets := archive.facets("organisation", given)):
        raise MissingError(f"The archive has no organisation {given!r:.80}.")
    facet = max(facets, key=lambda facet: (catalogue.tones([facet]) >= 0).sum())  # of namesakes
    tones = catalogue.tones([facet])
    chosen = archive.chosen(dates) & (tones >= 0)
    counts = catalogue.counts(chosen)
    own = _covered(*archive.counted([facet], counts))
    counts[facet] = 0
    latest = catalogue.newest(chosen & (tones == TONES.index("negative")), 0, LATEST)
    return Coverage(
        *(own.value, own.label, own.code, own.count),
        *_periods(catalogue.moments[chosen], tones[chosen]),
        [_bad_news(Story.load(archive.db, number, UNREAD), own.value) for number in latest],
        archive.counted(catalogue.commonest("organisation", counts, SHOWN), counts),
    )


def _covered(count: Count) -> Covered:
    is_linked = count.value != key_of("organisation", count.label)
    return Covered(count.value, count.label, count.count, count.value if is_linked else None)


def _bad_news(story: Story, value: str) -> BadNews:
    named = story.document.organisations or []
    own = next(one for one in named if (value_of(one), tone_of(one)) == (value, "negative"))
    score = own.sentiment.score if own.sentiment else None
    return BadNews(story.number, story.date, story.title, story.sources, story.sentence(own), score)


def _periods(moments: Moments, tones: Integers) -> tuple[str, list[Period]]:
    """In the shortest step that a chart has room for."""
    if not len(moments):
        return "day", []
    for step, unit in STEPS.items():
        lag = np.timedelta64(3 * (step == "week"), "D")  # NumPy's weeks begin on Thursday
        periods = (moments + lag).astype(f"datetime64[{unit}]")
        places = (periods - periods.min()).astype(int)
        if places.max() < MOST_PERIODS:
            break
    table = np.zeros((places.max() + 1, len(TONES)), int)
    np.add.at(table, (places, tones), 1)
    days = (periods.min() + np.arange(len(table))).astype("datetime64[D]") - lag
    return step, [Period(str(day), *row) for day, row in zip(days, table.tolist(), strict=True)]
