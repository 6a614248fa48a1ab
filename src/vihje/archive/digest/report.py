"""The digest: what has arrived on the watched companies, the worst first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from vihje.archive.archive import Archive
from vihje.archive.digest.matching import WatchList
from vihje.archive.digest.troubles import GRAVITY, OTHER, nameless, troubles
from vihje.archive.digest.watch import Client, registered
from vihje.archive.facets import tone_of
from vihje.archive.story import Source, Story
from vihje.document import Document
from vihje.organisations.register import Register

ORDER = ("negative", "unrated", "neutral", "positive")
Classify = Callable[[Sequence[Document]], list[str]]


@dataclass(frozen=True)
class Item:
    """One company in one story."""

    company: str
    code: str | None
    sentiment: str
    score: float | None
    trouble: str | None
    sentence: str
    doubt: str
    title: str | None
    date: str
    number: int
    language: str | None
    sources: Sequence[Source]

    @property
    def gravity(self) -> float:
        return GRAVITY[self.trouble or OTHER] * (1 if self.score is None else self.score)


@dataclass(frozen=True)
class Digest:
    since: datetime
    stories: int  # that arrived, on anyone
    unread: int  # of those, with no organisations or sentiment analysed
    clients: int
    bad: list[Item]
    unsure: list[Item]
    other: list[Item]
    missing: list[Client]  # from the register


def compile_digest(
    archive: Archive,
    clients: Sequence[Client],
    since: datetime,
    register: Register | None = None,
    classify: Classify | None = troubles,
) -> Digest:
    clients, missing = registered(clients, register) if register else (clients, [])
    watched, numbers = WatchList(clients), archive.arrived_since(since)
    items, unread, sentences = list[Item](), 0, dict[int, Document]()
    for story in archive.stories(numbers[::-1]):
        named = story.document.organisations
        unread += named is None or any(one.sentiment is None for one in named)
        for item in _items(story, watched):
            if item.sentiment == "negative":
                sentences[len(items)] = nameless(item.sentence, story.document)
            items.append(item)
    if classify:
        for at, kind in zip(sentences, classify([*sentences.values()]), strict=True):
            items[at] = replace(items[at], trouble=kind)
    items.sort(key=_worst_first)
    sure = [item for item in items if not item.doubt]
    return Digest(
        *(since, len(numbers), unread, len(clients)),
        bad=[item for item in sure if item.sentiment == "negative"],
        unsure=[item for item in items if item.doubt],
        other=[item for item in sure if item.sentiment != "negative"],
        missing=missing,
    )


def _items(story: Story, watched: WatchList) -> Iterator[Item]:
    """A company that a story names in two ways is listed once, for the worse and the surer."""
    items = []
    for found, ruling in story.decisions.paired(story.analysed):
        one = ruling.applied(found)
        score = one.sentiment.score if one.sentiment else None
        about = story.title, story.date, story.number, story.analysed.language, story.sources
        items += [
            Item(m.name, m.code, tone_of(one), score, None, story.sentence(one), m.doubt, *about)
            for m in watched.matches(one, is_decided=ruling.link is not None)
        ]
    seen = set()
    for item in sorted(items, key=lambda item: (ORDER.index(item.sentiment), bool(item.doubt))):
        if (company := item.code or item.company) not in seen:
            seen.add(company)
            yield item


def _worst_first(item: Item) -> tuple[int, float]:
    return ORDER.index(item.sentiment), -item.gravity if item.sentiment == "negative" else 0
