"""Adding a document: a new one, a known one from another source, or the same one again."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from xxhash import xxh3_128_digest

from vihje.archive.database import from_json, scalar, to_json, to_utf8
from vihje.archive.decisions import Decisions
from vihje.archive.facets import save_analysis
from vihje.archive.findings import merge, remap_offsets
from vihje.archive.stored import Source, Stored
from vihje.archive.stories import STORY_DAYS, assign_story, sketch
from vihje.archive.terms import index_terms, known_language
from vihje.document import Document
from vihje.formats.dates import iso_date
from vihje.text.content import content_key

Outcome = Literal["new", "copy", "again"]


def document_key(document: Document) -> bytes:
    """Return the content hash and the text's non-space length, which `remap_offsets` relies on."""
    return content_key(document) + sum(map(len, document.text.split())).to_bytes(4)


def find_document(db: sqlite3.Connection, key: bytes) -> int | None:
    number: int | None = scalar(db, "SELECT number FROM documents WHERE key = ?", key)
    return number


class NewDocument:
    """An incoming document, with all that can be computed before the write lock is taken."""

    def __init__(self, document: Document, arrived: str) -> None:
        self.key = document_key(document)
        document_id, metadata = from_json(to_json([document.id, document.metadata]))  # as stored
        match metadata.get("archive"):
            case {"story": _, "sources": [{"date": date}, *_]}:  # undo what `exported` added
                metadata |= {"date": date} if date else {}
                del metadata["archive"]
        document = replace(document, text=to_utf8(document.text), metadata=metadata)
        self.document, self.source = document, Source.of(document_id, metadata, arrived)
        self.date = _date(self.source)
        self.sketch = sketch(document.titled_text)
        self.terms = index_terms(self.source.title or "", document.text, document.language)

    def store(self, db: sqlite3.Connection, project: str) -> tuple[int, Outcome]:
        if not (number := find_document(db, self.key)):
            stored = self.insert(db)
            save_analysis(db, project, stored)
            return stored.number, "new"
        is_new = self.add_source(db, number)
        stored = Stored.load(db, project, number, max_sources=1)
        if self.document.language not in (None, stored.analysed.language):
            self._index(db, number)
        found = merge(stored, remap_offsets(self.document, stored.analysed))
        save_analysis(db, project, replace(stored, analysed=found))
        return number, "copy" if is_new else "again"

    def insert(self, db: sqlite3.Connection, number: int = 0, story: int = 0) -> Stored:
        """Insert it as a new document. Migration passes `number` and `story` to keep old ones."""
        query = "INSERT INTO documents (number, key, arrived) VALUES (?, ?, ?)"
        number = db.execute(query, [number or None, self.key, self.source.arrived]).lastrowid or 0
        story = story or assign_story(db, number, self.sketch, self.date)
        db.execute("UPDATE documents SET story = ? WHERE number = ?", [story, number])
        db.execute("INSERT INTO texts VALUES (?, ?)", [number, self.document.text])
        self.add_source(db, number)
        self._index(db, number)
        about = self.source.arrived, self.date, self.document, Decisions(), [self.source]
        return Stored(number, story, *about)

    def add_source(self, db: sqlite3.Connection, number: int) -> bool:
        """Add the source or update its metadata, and return whether it was new."""
        source, metadata = self.source, self.document.metadata
        key = xxh3_128_digest(to_json([source.origin, source.date]).encode())
        query = "SELECT record FROM sources WHERE document = ? AND key = ?"
        known = scalar(db, query, number, key)
        record = from_json(known) if known else {"id": source.id, "metadata": {}}
        # Keep the first title, because stored offsets refer to it.
        title = {"title": record["metadata"]["title"]} if "title" in record["metadata"] else {}
        record["metadata"] |= metadata | title
        query = """INSERT INTO sources VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET record = excluded.record"""
        db.execute(query, [number, key, source.url, source.arrived, to_json(record)])
        if self.date and not known:
            # A text republished much later arrives anew. A full date is preferred to a year.
            query = """UPDATE documents SET
                       arrived = iif(julianday(:new) - julianday(date) > :days, :now, arrived),
                       date = iif((length(date) < 10, date) < (length(:new) < 10, :new), date, :new)
                       WHERE number = :number"""
            values = {"new": self.date, "days": STORY_DAYS, "now": source.arrived, "number": number}
            db.execute(query, values)
        return not known

    def _index(self, db: sqlite3.Connection, number: int) -> None:
        language = self.document.language
        db.execute("UPDATE documents SET language = ? WHERE number = ?", [language, number])
        db.execute("INSERT OR IGNORE INTO languages VALUES (?)", [known_language(language)])
        db.execute(
            "REPLACE INTO terms (rowid, title, text, loose) VALUES (?, ?, ?, ?)",
            [number, *self.terms],
        )


def _date(source: Source) -> str | None:
    """Return the source's date in its own time zone. A date years in the future is ignored."""
    with suppress(ValueError):
        date = iso_date(source.date)[:19]
        return date if int(date[:4]) <= int(source.arrived[:4]) + 1 else None
    return None
