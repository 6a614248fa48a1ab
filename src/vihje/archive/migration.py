"""Upgrades an archive from version 1, which kept one text for each story and had no projects."""

import json
import logging
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from vihje.archive.database import SHARED, Database, create_tables, scalar, set_state
from vihje.archive.decisions import Decisions
from vihje.archive.facets import save_analysis
from vihje.archive.intake import NewDocument, find_document
from vihje.archive.stored import Stored
from vihje.document import Document
from vihje.text.content import text_key

log = logging.getLogger(__name__)


def migrate(database: Database, copy_path: Path) -> Database:
    """Upgrade in one transaction. A read-only file is copied to `copy_path` and upgraded there."""
    log.info("%s: upgrading the archive, which takes as long as filling it did.", database.path)
    if not database.is_writable:
        with database.connected() as db, closing(sqlite3.connect(copy_path)) as copy:
            db.backup(copy)
        database = Database(copy_path)
    with database.writing() as db:
        if scalar(db, "PRAGMA user_version") == 1:  # unless another process was quicker
            _rebuild(db)
    return database


def _rebuild(db: sqlite3.Connection) -> None:
    for table in "terms", "sketches", "facets", "cards":
        db.execute(f"DROP TABLE {table}")
    db.execute("ALTER TABLE sources RENAME TO old_sources")
    create_tables(db)
    # Stories keep their numbers, and those of deleted ones are never used again.
    db.execute("UPDATE sqlite_sequence SET name = 'documents' WHERE name = 'stories'")
    learned = []
    for number, arrived, decisions, record in db.execute("SELECT * FROM stories ORDER BY number"):
        story = NewDocument(Document.from_record(json.loads(record)), arrived)
        # Version 1 could hold a text twice. Both are kept, and the later one gets the key.
        db.execute("UPDATE documents SET key = NULL WHERE key = ?", [story.key])
        stored = replace(story.insert(db, number), decisions=_decisions(decisions))
        save_analysis(db, SHARED, stored)
        if stored.decisions.subjects:
            learned.append(text_key(story.document.titled_text).hex())
    query = "SELECT story, arrived, record FROM old_sources ORDER BY rowid"
    for number, arrived, record in db.execute(query):
        _add_source(db, number, arrived, Document.from_record(json.loads(record)))
    if count := scalar(db, "SELECT count() - (SELECT count() FROM stories) FROM documents"):
        command = "vihje search ARCHIVE --unanalysed | vihje analyze - --archive ARCHIVE"
        log.warning("%d near copies became documents. Analyze them with: %s", count, command)
    set_state(db, SHARED, "learned before", learned)
    # Derive the id from the data, so that feedback recognises every upgraded copy of the file.
    if first := scalar(db, "SELECT hex(identity) || arrived FROM old_sources ORDER BY rowid"):
        set_state(db, SHARED, "id", text_key(first).hex()[:16])
    set_state(db, SHARED, "erasure", "vacuum")
    for table in "stories", "old_sources":
        db.execute(f"DROP TABLE {table}")


def _add_source(db: sqlite3.Connection, number: int, arrived: str, source: Document) -> None:
    """Add an old source. One with another text or title becomes a new, unanalysed document."""
    story = Stored.load(db, SHARED, number, max_sources=1)
    text, language = source.text or story.analysed.text, story.analysed.language
    incoming = NewDocument(replace(source, text=text, language=language), arrived)
    is_same = (text, source.title) == (story.analysed.text, story.analysed.title)
    if known := number if is_same else find_document(db, incoming.key):
        incoming.add_source(db, known)
    else:
        save_analysis(db, SHARED, incoming.insert(db, story=story.story))


def _decisions(stored: str | None) -> Decisions:
    if not stored:
        return Decisions()
    parts = json.loads(stored)
    return Decisions.from_json(json.dumps(parts | {"corrections": parts["rulings"]}))
