"""The digest: what has arrived on the watched companies, the worst first."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from textwrap import shorten

from vihje.archive.archive import Archive
from vihje.archive.digest.matching import Company, WatchList
from vihje.archive.digest.messages import Message
from vihje.archive.digest.watch import Client
from vihje.archive.facets import events_of, sentiment_of
from vihje.archive.stored import Source, Stored
from vihje.archive.terms import known_language
from vihje.document import EVENT_KINDS, Document, Link, Organisation
from vihje.organisations import KnowledgeBase, Linker
from vihje.text.companies import code_spellings
from vihje.text.tokens import sentences

SECTIONS = "bad", "unread", "unsure", "other"
SEVERITY = (*EVENT_KINDS, "negative", "unrated", "neutral", "positive")
SKIPPED_LAYERS = "subjects", "keywords", "topics"


@dataclass(frozen=True)
class Item:
    """One company in one story, with the near copies that say the same of it."""

    section: str
    company: str
    code: str | None
    status: str | None  # in the register
    parent: str | None  # the watched group, if the news is a subsidiary's
    sentiment: str
    score: float | None
    events: dict[str, float | None]  # the probability of each kind, the most severe first
    sentence: str
    doubt: Message | None
    title: str | None
    date: str
    is_dated: bool  # whether a source gave the date; otherwise it is the day of arrival
    number: int
    copies: list[int]
    index: int | None  # in the story's organisations
    language: str | None
    sources: Sequence[Source]
    later: int | None  # a later story at the same URL, which may correct this one
    is_seen: bool

    @property
    def trouble(self) -> str | None:
        return next(iter(self.events), None)

    @property
    def probability(self) -> float | None:
        """The probability of the most severe event, or else of the sentiment."""
        return next(iter(self.events.values()), self.score)


@dataclass(frozen=True)
class Digest:
    since: datetime
    clients: int
    stories: int  # all that arrived, on watched companies or not
    unjudged: int  # of those, the ones whose organisations or sentiment were not analysed
    sections: dict[str, list[Item]]
    notes: list[tuple[Client, Message]]  # on rows of the watch list


def compile_digest(
    archive: Archive, clients: Sequence[Client], since: datetime, linker: Linker | None = None
) -> Digest:
    """The linker gives the register, against which the watch list is checked."""
    numbers, register = [*archive.arrivals(since)], linker.knowledge_base if linker else None
    links, unjudged = list[Link](), 0
    for story in archive.get_many(numbers, without=SKIPPED_LAYERS):
        unjudged += not _is_analysed(story.document)
        for one in story.document.organisations or []:
            links += Link(one.name, one.code or ""), *(one.alternatives or ()), *(one.parents or ())
    # A client in an unanalysed story is found only by name, which earlier stories may provide.
    nameless = {code for one in clients if not one.name for code in code_spellings(one.code)}
    if unjudged and nameless and not register:
        covered = archive.organisations(limit=sys.maxsize)
        links += [Link(one.label, one.value) for one in covered if one.code in nameless]
    watched = WatchList(clients, KnowledgeBase.of(links), register)
    merged: dict[tuple[object, ...], Item] = {}
    for story in archive.get_many(numbers, without=SKIPPED_LAYERS):
        for item in _items(story, watched, register):
            item = _with_additions(item, story, archive)
            findings = item.section, item.code or item.company, item.sentiment, *item.events
            first = merged.setdefault(key := (story.story, story.earlier, *findings), item)
            if first is not item:
                copies, sources = [*first.copies, item.number], [*first.sources, *item.sources]
                merged[key] = replace(
                    first,
                    copies=copies,
                    sources=sources,
                    later=first.later or item.later,
                    is_seen=first.is_seen or item.is_seen,
                )
    items = sorted(merged.values(), key=_worst_first)
    sections = {name: [item for item in items if item.section == name] for name in SECTIONS}
    return Digest(since, len(clients), len(numbers), unjudged, sections, watched.notes)


def _is_analysed(document: Document) -> bool:
    """Whether organisations and sentiment were computed. Another layer's language error is fine."""
    if document.organisations:
        return all(one.sentiment for one in document.organisations)
    is_other_layer = document.error_code == "language" and bool(document.names)
    return document.organisations is not None and (is_other_layer or not document.error)


def _items(story: Stored, watched: WatchList, register: KnowledgeBase | None) -> list[Item]:
    """A company that a story names in several ways is listed once, for the worst and surest."""
    items = [_item(story, *match, register) for match in watched.matches(story)]
    items.sort(key=lambda item: (item.index is None, _worst_first(item)[0], bool(item.doubt)))
    by_code = {item.code or item.company: item for item in reversed(items)}
    by_index = {item.index for item in by_code.values() if not (item.doubt or item.parent)}
    return [item for item in by_code.values() if not (item.doubt and item.index in by_index)]


def _item(
    story: Stored,
    index: int | None,
    found: Organisation,
    company: Company,
    register: KnowledgeBase | None,
) -> Item:
    events = {event.kind: event for event in found.events or ()}
    found = replace(found, events=[events[kind] for kind in events_of(found)])
    sentiment, doubt = sentiment_of(found), company.doubt
    section = "unsure" if doubt else "bad" if found.events or sentiment == "negative" else "other"
    if not (found.sentiment or found.events or _is_analysed(story.document)):
        section, doubt = "unread", doubt if index is not None else None
    current = register and register.by_code(company.code)
    return Item(
        *(section, company.name, company.code),
        status=current.status if current else found.status if found.code == company.code else None,
        parent=company.parent,
        sentiment=sentiment,
        score=found.sentiment.score if found.sentiment else None,
        events={event.kind: event.score for event in found.events or ()},
        sentence=story.sentence(found),
        doubt=doubt,
        title=story.title,
        date=story.date or story.arrived[:10],
        is_dated=bool(story.date),
        number=story.number,
        copies=[],
        index=index,
        language=story.analysed.language,
        sources=story.sources,
        later=story.later,
        is_seen=story.is_seen,
    )


def _with_additions(item: Item, story: Stored, archive: Archive) -> Item:
    """If the story's earlier version had the same sentence, also quote the new sentences."""
    text = story.analysed.text
    for earlier in archive.get_many(
        [story.earlier] if story.earlier else [], without=SKIPPED_LAYERS
    ):
        before = " ".join(earlier.analysed.titled_text.split())
        own = (text[a:b].split() for a, b in sentences(text, known_language(item.language)))
        added = " ".join(one for one in map(" ".join, own) if one not in before)
        if added and item.sentence in before:
            return replace(item, sentence=f"{item.sentence} […] {shorten(added, 600)}")
    return item


def _worst_first(item: Item) -> tuple[float, ...]:
    probability = 1 if item.probability is None else item.probability
    return (
        SEVERITY.index(item.trouble or item.sentiment),
        -probability,
        -item.number,
        item.index or 0,
    )
