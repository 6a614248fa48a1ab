"""The digest: what has arrived on the watched companies, the worst first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from vihje.archive.archive import Archive
from vihje.archive.digest.matching import Match, WatchList
from vihje.archive.digest.overlooked import Lookout
from vihje.archive.digest.troubles import GRAVITY, OTHER, nameless, troubles
from vihje.archive.digest.watch import Client, registered
from vihje.archive.facets import tone_of
from vihje.archive.story import Source, Story
from vihje.document import Document, Organisation
from vihje.formats.decoding import File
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
    is_dated: bool  # by a source; otherwise the date is that of its arrival
    number: int
    language: str | None
    sources: Sequence[Source]
    later: int | None  # a story that came to its URL since, and may correct it

    @classmethod
    def of(cls, story: Story, one: Organisation, match: Match) -> Self:
        score = one.sentiment.score if one.sentiment else None
        said = match.name, match.code, tone_of(one), score, None, story.sentence(one), match.doubt
        is_dated = any(source.moment for source in story.sources)
        told = story.number, story.analysed.language, story.sources, story.later
        return cls(*said, story.title, story.date, is_dated, *told)

    @property
    def when(self) -> str:
        return self.date if self.is_dated else f"arrived {self.date}"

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
    aliases: Sequence[File] = (),
) -> Digest:
    clients, missing = registered(clients, register, aliases) if register else (clients, [])
    watched, lookout, numbers = WatchList(clients), Lookout(clients), archive.arrived_since(since)
    items, unread, sentences = list[Item](), 0, dict[int, Document]()
    for story in archive.stories(numbers[::-1]):
        named = story.document.organisations
        unread += named is None or any(one.sentiment is None for one in named)
        for item in (_updated(one, story, archive) for one in _items(story, watched, lookout)):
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


def _items(story: Story, watched: WatchList, lookout: Lookout) -> Iterator[Item]:
    """A company that a story names in two ways is listed once, for the worse and the surer."""
    items = []
    for found, ruling in story.decisions.paired(story.analysed):
        one = ruling.applied(found)
        matches = watched.matches(one, ruling.link is not None, story.analysed.language)
        items += [Item.of(story, one, match) for match in matches]
    listed = {item.code for item in items}
    for client, span in lookout.overlooked(story.document, story.title):
        if listed.isdisjoint(client.codes):
            doubt = f"the text says {span.text}, which was not taken for an organisation"
            mentions = [span] if span.end <= len(story.analysed.text) else []
            match = Match(client.name, next(iter(client.codes), None), doubt)
            items.append(Item.of(story, Organisation(client.name, mentions=mentions), match))
    seen = set()
    for item in sorted(items, key=lambda item: (ORDER.index(item.sentiment), bool(item.doubt))):
        if (company := item.code or item.company) not in seen:
            seen.add(company)
            yield item


def _updated(item: Item, story: Story, archive: Archive) -> Item:
    """If the version before had the same sentence, the news is in what has been added."""
    for earlier in archive.stories([story.earlier] if story.earlier else []):
        text = earlier.analysed.text
        if item.sentence in " ".join(text.split()) and (added := story.added_to(text)):
            return replace(item, sentence=f"{item.sentence} […] {added}")
    return item


def _worst_first(item: Item) -> tuple[int, float]:
    return ORDER.index(item.sentiment), -item.gravity if item.sentiment == "negative" else 0
