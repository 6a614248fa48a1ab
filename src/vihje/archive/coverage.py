"""One organisation's media coverage: its timeline, negative stories and co-mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vihje.archive.database import MissingError, to_utf8
from vihje.archive.facets import FLAGS, events_of, key_of, sentiment_of, value_of
from vihje.archive.search import FACET_LIMIT, Count, Query, Snapshot, count_flags
from vihje.archive.stored import Source, Stored
from vihje.document import EVENT_KINDS, SENTIMENTS, Organisation
from vihje.text.spelling import readings

MAX_BAD_NEWS = 10
MAX_PERIODS = 45
STEPS = {"D": "day", "W": "week", "M": "month", "Y": "year"}
NEGATIVE_FLAGS = sum(FLAGS[name] for name in ("negative", *EVENT_KINDS))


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
    undated: int  # stories whose date is missing, or less precise than `step`
    sentiments: list[Count]
    events: list[Count]
    negative: list[BadNews]  # the latest with a negative sentiment or an event
    alongside: list[Count]  # the organisations that are most often named with it


def organisations(snapshot: Snapshot, name: str, limit: int) -> list[OrganisationCount]:
    """Return the most covered organisations that match a code or an inflected name prefix."""
    counts = snapshot.index.counts(snapshot.index.mask_of(snapshot.index.newest))
    if key := key_of("organisation", name):
        *before, last = key.split()
        forms = {form for language in ("fi", "et") for form in readings(last, language)}
        starts = [" ".join(["", *before, form]) + " " * (form != last) for form in forms]
        condition = " OR ".join(["instr(' ' || key || ' ', ?)"] * len(starts))
        query = f"""SELECT coalesce(facet, number) FROM labels
                    WHERE kind = 'organisation' AND (value = ? OR {condition})"""
        rows = snapshot.db.execute(query, [to_utf8(name).strip(), *starts])
        counts = counts * np.isin(np.arange(len(counts)), [facet for (facet,) in rows])
    best = snapshot.index.most_common("organisation", counts, limit)
    return [*map(_with_code, snapshot.counted(best, counts))]


def coverage(snapshot: Snapshot, given: str, dates: Query) -> Coverage:
    index = snapshot.index
    if not (facets := snapshot.facets("organisation", given)):
        raise MissingError(f"The archive has no organisation {given!r:.80}.")
    facet = max(facets, key=lambda facet: (index.flags([facet]) >= 0).sum())  # most covered
    flags, numbers = index.flags([facet]), snapshot.find(dates)
    numbers = numbers[flags[numbers] >= 0]
    chosen, hits = index.mask_of(numbers), index.collapse(numbers)
    counts = index.counts(chosen)
    main = _with_code(*snapshot.counted([facet], counts))
    counts[facet] = 0
    timeline = index.timeline(chosen, "".join(STEPS), MAX_PERIODS)
    table = np.zeros((len(timeline.starts), 1 + len(SENTIMENTS)), int)
    columns = sum(at * (flags & FLAGS[name] > 0) for at, name in enumerate(SENTIMENTS, 1))
    np.add.at(table, (timeline.periods, np.take(columns, timeline.hits)), 1)
    days = map(str, timeline.starts.astype("M8[D]"))
    latest = hits[flags[hits] & NEGATIVE_FLAGS > 0][:MAX_BAD_NEWS].tolist()
    return Coverage(
        *(main.value, main.label, main.code, main.count, STEPS[timeline.unit]),
        coverage=[Period(day, *row) for day, row in zip(days, table.tolist(), strict=True)],
        undated=len(hits) - len(np.unique(timeline.hits)),
        sentiments=count_flags(flags[hits], SENTIMENTS),
        events=count_flags(flags[hits], EVENT_KINDS),
        negative=[_bad_news(snapshot.load(number), main.value) for number in latest],
        alongside=snapshot.counted(index.most_common("organisation", counts, FACET_LIMIT), counts),
    )


def _with_code(count: Count) -> OrganisationCount:
    is_linked = count.value != value_of(Organisation(count.label))
    return OrganisationCount(
        count.value, count.label, count.count, count.value if is_linked else None
    )


def _bad_news(stored: Stored, value: str) -> BadNews:
    matching = [one for one in stored.document.organisations or [] if value_of(one) == value]
    worst = max(matching, key=lambda one: (bool(one.events), sentiment_of(one) == "negative"))
    score = worst.sentiment.score if worst.sentiment and sentiment_of(worst) == "negative" else None
    about = stored.number, stored.date, stored.title, stored.sources
    return BadNews(*about, stored.sentence(worst), score, events_of(worst))
