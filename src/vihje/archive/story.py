"""A story: one text, its findings, people's decisions on them, and every source that told it."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self

from xxhash import xxh3_64_intdigest

from vihje.archive.database import MissingError
from vihje.archive.decisions import Decisions, Ruling
from vihje.archive.terms import known_language
from vihje.document import Document, Organisation
from vihje.formats.dates import iso_date
from vihje.text.tokens import sentences

OUTLET_KEYS = ("source", "publisher", "outlet", "lähde", "allikas", "väljaanne")
WEB_ADDRESS = re.compile(r"https?://(?:www\.)?([^\s/?#]+)\S*", re.IGNORECASE)
LONGEST_SENTENCE = 600
MOST_VERSIONS = 5  # stories at one URL; more are the rows of a list


class Place(NamedTuple):
    """Which organisation: by where a mention starts, by the name that it has now, or by both.

    One that only the title names has no mention, and an alias may stand for several.
    """

    start: int | None = None
    name: str | None = None


@dataclass(frozen=True)
class Source:
    """A document that told the story. `name` is the outlet's, or else the host's."""

    id: str | int | None
    title: str | None
    url: str | None
    date: str | None
    name: str | None
    arrived: str

    @classmethod
    def of(cls, document: Document, arrived: str = "") -> Self:
        known = {
            str(key).lower(): str(value).strip()
            for key, value in document.metadata.items()
            if value and isinstance(value, str | int | float)
        }
        address = WEB_ADDRESS.fullmatch(known.get("url", ""))
        name = next(filter(None, map(known.get, OUTLET_KEYS)), address and address[1])
        title, url, date = map(known.get, ("title", "url", "date"))
        return cls(document.id, title, url, date, name, arrived)

    @property
    def origin(self) -> str | int | None:
        """What tells it from an outlet's other documents. A file is the same in any folder."""
        if self.url or self.name:
            return self.url
        return re.split(r"[/\\]", self.id)[-1] if isinstance(self.id, str) else self.id

    @property
    def link(self) -> str | None:
        """The URL, if it is one that a page may safely link to."""
        return self.url if self.url and WEB_ADDRESS.fullmatch(self.url) else None

    @property
    def moment(self) -> datetime | None:
        """By the source's own clock, so that the day is the one that it gives."""
        with suppress(ValueError, OverflowError):
            date = iso_date(self.date)
            return datetime.fromisoformat(date + "-01-01"[len(date) - 4 :]).replace(tzinfo=None)
        return None


@dataclass(frozen=True)
class Story:
    number: int
    arrived: str
    analysed: Document
    decisions: Decisions
    sources: Sequence[Source]
    versions: Sequence[int] = ()  # the stories at its URLs

    @classmethod
    def load(cls, db: sqlite3.Connection, number: int, without: Collection[str] = ()) -> Self:
        """Leaving out some layers makes it quicker."""
        query = "SELECT arrived, decisions, record FROM stories WHERE number = ?"
        if not (row := 0 < number < 1 << 63 and db.execute(query, [number]).fetchone()):
            raise MissingError(f"The archive has no document {number}.")
        record = {key: part for key, part in json.loads(row[2]).items() if key not in without}
        query = "SELECT record, arrived FROM sources WHERE story = ? ORDER BY rowid"
        sources: dict[object, Source] = {}
        for told, arrived in db.execute(query, [number]):
            source = Source.of(Document.from_record(json.loads(told)), arrived)
            sources.setdefault((source.origin, source.name), source)  # not each edit
        analysed, own = Document.from_record(record), [*sources.values()]
        return cls(number, row[0], analysed, Decisions.loaded(row[1]), own, [*_versions(db, own)])

    @cached_property
    def document(self) -> Document:
        """The findings as people have left them."""
        return self.decisions.applied(self.analysed)

    @property
    def title(self) -> str | None:
        return next((source.title for source in self.sources if source.title), None)

    @cached_property
    def moment(self) -> datetime:
        """When it was first published, or else when it arrived."""
        known = filter(None, (source.moment for source in self.sources))
        return min(known, default=datetime.fromisoformat(self.arrived).replace(tzinfo=None))

    @property
    def date(self) -> str:
        return self.moment.date().isoformat()

    @property
    def earlier(self) -> int | None:
        return max((other for other in self.versions if other < self.number), default=None)

    @property
    def later(self) -> int | None:
        """The latest story that has come to its URL since, and may correct it."""
        return max((other for other in self.versions if other > self.number), default=None)

    def exported(self) -> Document:
        """A record that says where it is in the archive, and who else told it."""
        sources = [vars(source) for source in self.sources]
        place = {"archive": {"number": self.number, "arrived": self.arrived, "sources": sources}}
        return replace(self.document, metadata=self.document.metadata | place)

    def gold(self, layer: str) -> Document | None:
        """Training data: only what people have decided of a layer."""
        name = f"archive:{self.number}" if self.analysed.id is None else self.analysed.id
        return self.decisions.as_gold(replace(self.analysed, id=name), layer)

    def ruling(self, at: Place) -> Ruling:
        for found, ruling in self.decisions.paired(self.analysed):
            is_there = at.start in (None, *(mention.start for mention in found.mentions))
            if is_there and at.name in (None, ruling.applied(found).name):
                return ruling
        raise MissingError(f"Document {self.number} has no such organisation.")

    def sentence(self, organisation: Organisation) -> str:
        """The one that its sentiment rests on, or else the first that names it, or the title."""
        text, sentiment = self.analysed.text, organisation.sentiment
        if sentiment and sentiment.sentence:
            said = sentiment.sentence.text
        elif organisation.mentions:
            at = organisation.mentions[0].start
            said = next((text[start:end] for start, end in self._sentences if at < end), "")
        else:
            said = self.title or text
        return _brief(said)

    def added_to(self, earlier: str) -> str:
        """The sentences that an earlier text lacks."""
        own = (" ".join(self.analysed.text[start:end].split()) for start, end in self._sentences)
        known = " ".join(earlier.split())
        return _brief(" ".join(sentence for sentence in own if sentence not in known))

    @cached_property
    def _sentences(self) -> list[tuple[int, int]]:
        return sentences(self.analysed.text, known_language(self.analysed.language))


def url_hash(url: str) -> int:
    return xxh3_64_intdigest(url.encode()) >> 16


def _versions(db: sqlite3.Connection, sources: Sequence[Source]) -> Iterator[int]:
    query = "SELECT story FROM sketches WHERE hash = ? LIMIT ?"
    for url in filter(None, (source.url for source in sources)):
        there = db.execute(query, [url_hash(url), MOST_VERSIONS + 1]).fetchall()
        if len(there) <= MOST_VERSIONS:
            yield from (number for (number,) in there)


def _brief(said: str) -> str:
    said = " ".join(said.split())
    return said if len(said) <= LONGEST_SENTENCE else f"{said[:LONGEST_SENTENCE]}…"
