"""Adding a document: as a new story, as one more source of a known story, or as itself again."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from xxhash import xxh3_128_digest

from vihje.archive.copies import Shift, alignment
from vihje.archive.database import dumped
from vihje.archive.decisions import Decisions
from vihje.archive.facets import file_under_facets
from vihje.archive.findings import merged, moved
from vihje.archive.story import Source, Story, url_hash
from vihje.archive.terms import GAP, indexed
from vihje.archive.updates import says_more
from vihje.archive.wording import Wording
from vihje.document import LISTS, Document

Outcome = Literal["new", "copy", "again"]
HOLDERS, CANDIDATES = 8, 4  # the latest stories with each hash, and those that are compared


class Arrival:
    """What can be worked out before the archive is locked."""

    def __init__(self, document: Document) -> None:
        self.record, self.document = dumped(document.to_record()), document
        if any(mark in self.record for mark in ("\ufffd", "NaN", "Infinity")):
            # As it will read back: a number that JSON lacks is null.
            record = json.loads(self.record, parse_constant=lambda _: None)
            self.record, self.document = dumped(record), Document.from_record(record)
        self.wording = Wording(self.document)
        self.sketch = self.wording.sketch
        self.terms = indexed(self.document.titled_text, document.language)
        # An origin alone proves nothing: two folders may each have a 1.txt.
        source = self.wording.source
        told = [self.document.text, source.title, source.origin, source.date, source.name]
        self.identity = xxh3_128_digest(dumped(told).encode())

    def known_as(self, db: sqlite3.Connection) -> int | None:
        query = "SELECT story FROM sources WHERE identity = ?"
        return next((number for (number,) in db.execute(query, [self.identity])), None)

    def store(self, db: sqlite3.Connection, now: str) -> tuple[int, Outcome]:
        known = self.known_as(db)
        for number in [known] if known else self._candidates(db):
            story = Story.load(db, number)
            told = Wording(story.analysed)
            runs = alignment(told, self.wording)
            if known or (runs and not says_more(told, self.wording, runs)):
                if not known:
                    self._add_source(db, number, now, story.analysed.text)
                self._add_terms(db, number)
                self._revise(db, story, Shift(told, self.wording, runs) if runs else None)
                return number, "again" if known else "copy"
        return self._add_story(db, now), "new"

    def _candidates(self, db: sqlite3.Connection) -> Iterator[int]:
        """A hash that many stories have, as one from a template does, says little of which."""
        votes, shared, crowded = Counter[int](), Counter[int](), 0
        query = "SELECT story FROM sketches WHERE hash = ? ORDER BY story DESC LIMIT ?"
        for own in self.sketch:
            holders = [number for (number,) in db.execute(query, [own, HOLDERS])]
            votes.update({number: (HOLDERS // len(holders)) ** 2 for number in holders})
            shared.update(holders)
            crowded += len(holders) == HOLDERS
        least = len(self.sketch) / 3 - crowded
        return (number for number, _ in votes.most_common(CANDIDATES) if shared[number] >= least)

    def _add_story(self, db: sqlite3.Connection, now: str) -> int:
        query = "INSERT INTO stories (arrived, record) VALUES (?, ?)"
        number = db.execute(query, [now, self.record]).lastrowid or 0
        self._add_source(db, number, now, self.document.text)
        db.executemany("INSERT INTO sketches VALUES (?, ?)", [(h, number) for h in self.sketch])
        query = "INSERT INTO terms (rowid, running, loose) VALUES (?, ?, ?)"
        db.execute(query, [number, *self.terms])
        story = Story(number, now, self.document, Decisions(), [self.wording.source])
        file_under_facets(db, story)
        return number

    def _add_source(self, db: sqlite3.Connection, number: int, now: str, told: str) -> None:
        own = self.document
        record = {"id": own.id, "text": "" if own.text == told else own.text}
        row = [self.identity, number, now, dumped(record | {"metadata": own.metadata})]
        db.execute("INSERT INTO sources VALUES (?, ?, ?, ?)", row)
        if url := self.wording.source.url:
            db.execute("INSERT OR IGNORE INTO sketches VALUES (?, ?)", [url_hash(url), number])

    def _add_terms(self, db: sqlite3.Connection, number: int) -> None:
        """So that a story is found by any source's title and wording."""
        query = """UPDATE terms SET running = running || ?1 || ?2, loose = loose || ?1 || ?3
                   WHERE rowid = ?4 AND NOT instr(running, ?2)"""
        db.execute(query, [f" {GAP} ", *self.terms, number])

    def _revise(self, db: sqlite3.Connection, story: Story, shift: Shift | None) -> None:
        """The same wording brings newer findings. Another only fills in missing layers."""
        old, new = story.analysed, self.document
        # Under a vaguer headline, the same text may lose its bad news.
        if new.text == old.text and self.wording.source.title == Source.of(old).title:
            found = merged(old, new)
        else:
            found = merged(moved(new, old.text, shift), old) if shift else old
        layers = {layer: getattr(found, layer) for layer in LISTS}
        revised = replace(old, **layers, error=found.error)
        if new.text == old.text and Source.of(new) == Source.of(old):
            language, metadata = new.language or old.language, old.metadata | new.metadata
            revised = replace(revised, language=language, metadata=metadata)
        query = "UPDATE stories SET record = ? WHERE number = ?"
        db.execute(query, [dumped(revised.to_record()), story.number])
        file_under_facets(db, Story.load(db, story.number))
