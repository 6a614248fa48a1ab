"""A document in the archive: its sources, and one project's findings and decisions."""

import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from vihje.archive.database import Database, MissingError, from_json
from vihje.archive.decisions import Correction, Decisions
from vihje.archive.terms import known_language
from vihje.document import Document, Organisation
from vihje.text.base_form import base_form
from vihje.text.tokens import sentences

OUTLET_KEYS = ("source", "publisher", "outlet", "lähde", "allikas", "väljaanne")
WEB_ADDRESS = re.compile(
    r"(?:(https?://)|(?=[\w.-]+\.[a-z]{2,}/|www\.))(?:www\.)?([^\s/?#]+)\S*", re.IGNORECASE
)
MAX_SENTENCE = 600
BATCH = 256  # documents that are read in one transaction
MAX_VERSIONS = 5  # a URL with more documents is a list page, not versions of one article


class Place(NamedTuple):
    """Identifies an organisation within a document. Every field that is given must match."""

    start: int | None = None  # the start offset of one of its mentions in the text
    name: str | None = None  # its current name, after any correction
    index: int | None = None  # type: ignore[assignment]  # in `Stored.organisations`


@dataclass(frozen=True)
class Source:
    """A place that a document came from. `name` is the outlet's, or else the host's."""

    id: str | int | None
    title: str | None
    url: str | None
    date: str | None
    name: str | None
    arrived: str

    @classmethod
    def of(
        cls, source_id: str | int | None, metadata: dict[str, object], arrived: str = ""
    ) -> Self:
        known = {
            str(key).lower(): str(value).strip()
            for key, value in metadata.items()
            if value and isinstance(value, str | int | float)
        }
        address = WEB_ADDRESS.fullmatch(known.get("url", ""))
        name = next(filter(None, map(known.get, OUTLET_KEYS)), address and address[2])
        title, url, date = map(known.get, ("title", "url", "date"))
        return cls(source_id, title, url, date, name, arrived)

    @property
    def origin(self) -> tuple[object, ...]:
        """The key that distinguishes a document's sources. A file's folder is ignored."""
        if self.url or self.name or not isinstance(self.id, str):
            return self.name, self.url if self.url or self.name else self.id
        return None, re.sub(r"^.*[/\\]|:\d+$", "", self.id)

    @property
    def link(self) -> str | None:
        """The URL, if it is one that a page may safely link to."""
        if address := WEB_ADDRESS.fullmatch(self.url or ""):
            return self.url if address[1] else f"https://{self.url}"
        return None


@dataclass(frozen=True)
class Stored:
    number: int
    story: int  # shared by near copies
    arrived: str
    published: str | None  # the earliest date or time that a source gives
    analysed: Document  # with the id and the metadata of its first source
    decisions: Decisions
    sources: Sequence[Source]
    versions: Sequence[int] = ()  # the documents that came from the same URLs

    @classmethod
    def load(
        cls,
        db: sqlite3.Connection,
        project: str,
        number: int,
        without: Collection[str] = (),
        max_sources: int = -1,
    ) -> Self:
        """Read a document. `without` and `max_sources` skip layers and sources, for speed."""
        query = """SELECT story, arrived, date, language, text, findings, decisions
                   FROM documents JOIN texts ON texts.document = number
                   LEFT JOIN analyses ON analyses.document = number AND project IN (?, '')
                   WHERE number = ? ORDER BY project DESC"""
        if not (row := 0 < number < 1 << 63 and db.execute(query, [project, number]).fetchone()):
            raise MissingError(f"The archive has no document {number}.")
        story, arrived, date, language, text, findings, decisions = row
        query = "SELECT record, arrived FROM sources WHERE document = ? ORDER BY rowid LIMIT ?"
        rows = [(from_json(rest), at) for rest, at in db.execute(query, [number, max_sources])]
        sources = [Source.of(record["id"], record["metadata"], at) for record, at in rows]
        sources = [*{source.origin: source for source in sources}.values()]  # one per origin
        layers = {k: v for k, v in from_json(findings or "{}").items() if k not in without}
        analysed = Document.from_record({"text": text, "language": language} | rows[0][0] | layers)
        rest = analysed, Decisions.from_json(decisions), sources, [*_versions(db, sources)]
        return cls(number, story, arrived, date, *rest)

    @cached_property
    def document(self) -> Document:
        """The findings with the decisions applied."""
        return self.decisions.apply(self.analysed)

    @cached_property
    def organisations(self) -> list[tuple[Organisation, Correction]]:
        """Each corrected organisation with its correction, including removed organisations."""
        return [(fix.apply(found), fix) for found, fix in self.decisions.pair(self.analysed)]

    @property
    def title(self) -> str | None:
        return next((source.title for source in self.sources if source.title), None)

    @property
    def date(self) -> str | None:
        """A day, or only a month or a year if no source says more."""
        return self.published and self.published[:10]

    @property
    def is_seen(self) -> bool:
        return "seen" in self.decisions.marks

    @property
    def is_reviewed(self) -> bool:
        decisions = self.decisions
        return bool(decisions.subjects or decisions.corrections or "reviewed" in decisions.marks)

    @property
    def earlier(self) -> int | None:
        return max((other for other in self.versions if other < self.number), default=None)

    @property
    def later(self) -> int | None:
        """The latest document that has since come from the same URL, and may be a correction."""
        return max((other for other in self.versions if other > self.number), default=None)

    def exported(self) -> Document:
        """Return the record to export, with the archive's date, numbers and sources as metadata."""
        place = {"number": self.number, "story": self.story, "arrived": self.arrived}
        added = {"date": self.published} if self.published else {}
        archive = {"archive": place | {"sources": [*map(vars, self.sources)]}}
        document = replace(self.document, metadata=self.document.metadata | added | archive)
        if not (decided := self.decisions.subjects):
            return document
        # An accepted subject is certain, so that `learn` can tell it from a suggestion.
        subjects = [
            replace(s, score=1.0) if s.uri in decided else s for s in document.subjects or ()
        ]
        return replace(
            document, subjects=subjects, rejected_subjects=document.rejected_subjects or []
        )

    def gold(self, layer: str) -> Document | None:
        """Return training data with only the decisions on a layer, or None if there are none."""
        name = f"archive:{self.number}" if self.analysed.id is None else self.analysed.id
        return self.decisions.as_gold(replace(self.analysed, id=name), layer)

    def correction(self, at: Place) -> Correction:
        for index, (one, correction) in enumerate(self.organisations):
            is_there = at.start in (None, *(mention.start for mention in one.mentions))
            if is_there and at.name in (None, one.name) and at.index in (None, index):
                return correction
        raise MissingError(f"Document {self.number} has no such organisation.")

    def name_for(self, found: Organisation, code: str | None) -> str:
        """Return the registered name if the code was a candidate, or else the text's base form."""
        links = {one.code: one.name for one in found.alternatives or []} | {found.code: found.name}
        if code in links or not found.all_mentions:
            return links.get(code, found.name)
        words = (found.mentions or found.all_mentions)[0].text.split()
        return base_form(words, known_language(self.analysed.language))

    def sentence(self, organisation: Organisation) -> str:
        """Return the evidence for the organisation's event or sentiment, or its first sentence."""
        text = self.analysed.text
        findings = filter(None, [*(organisation.events or ()), organisation.sentiment])
        if evidence := next((one.sentence for one in findings if one.sentence), None):
            sentence = evidence.text
        elif organisation.mentions:
            at = organisation.mentions[0].start
            spans = sentences(text, known_language(self.analysed.language))
            sentence = next((text[start:end] for start, end in spans if at < end), "")
        else:
            sentence = self.title or text
        sentence = " ".join(sentence.split())
        return sentence if len(sentence) <= MAX_SENTENCE else f"{sentence[:MAX_SENTENCE]}…"


def load_many(
    database: Database, project: str, numbers: Sequence[int], without: Collection[str] = ()
) -> Iterator[Stored]:
    for start in range(0, len(numbers), BATCH):
        batch = []
        with database.reading() as db:
            for number in numbers[start : start + BATCH]:
                with suppress(MissingError):
                    batch.append(Stored.load(db, project, number, without))
        yield from batch


def _versions(db: sqlite3.Connection, sources: Sequence[Source]) -> Iterator[int]:
    query = "SELECT DISTINCT document FROM sources WHERE url = ? LIMIT ?"
    for url in filter(None, (source.url for source in sources)):
        there = db.execute(query, [url, MAX_VERSIONS + 1]).fetchall()
        if len(there) <= MAX_VERSIONS:
            yield from (number for (number,) in there)
