"""Feedback on disk: an SQLite file in the model's folder, with a row for each text."""

import sqlite3
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest, xxh3_128_digest

from vihje.errors import problem

FILE = "feedback.sqlite"
FORMAT = 1
ACCEPTED, REJECTED = 1, -1
# A concept's hash, its score before any feedback, and the verdict on it, or 0 for none.
VERDICT = np.dtype([("concept", "<u8"), ("score", "<f2"), ("verdict", "i1")])
_TABLE = """CREATE TABLE lessons (
    serial INTEGER PRIMARY KEY, key BLOB UNIQUE, name TEXT,
    features BLOB, verdicts BLOB, decisions TEXT, text BLOB
)"""
Folder = str | PathLike[str]


class Lesson(NamedTuple):
    key: bytes
    name: str
    features: bytes  # of `likeness.FEATURE`
    verdicts: bytes  # of VERDICT
    decisions: str  # the record's subjects and rejected subjects, as JSON
    text: bytes


def text_key(text: str) -> bytes:
    plain = unicodedata.normalize("NFC", " ".join(text.split()))
    return xxh3_128_digest(plain.encode(errors="replace"))


def concept_key(uri: str) -> int:
    return xxh3_64_intdigest(uri.encode(errors="replace"))


def write(folder: Folder, lessons: Iterable[Lesson], forgotten: Iterable[bytes]) -> int:
    """All or nothing. Gives the number of the forgotten that were there.

    A lesson that changes nothing keeps its serial number, and so its place in a trained model.
    """
    with _opened(folder, "IMMEDIATE") as database:
        if not _has_table(database, folder):
            database.execute(_TABLE)
            database.execute(f"PRAGMA user_version = {FORMAT}")
        # From the clock, so that the numbers go on rising even if the file is deleted.
        last = database.execute("SELECT max(serial) FROM lessons").fetchone()[0] or 0
        database.executemany(
            "INSERT OR REPLACE INTO lessons SELECT ?, ?, ?, ?, ?, ?, ? "
            "WHERE NOT EXISTS (SELECT 1 FROM lessons WHERE key = ? AND decisions = ?)",
            (
                (serial, *lesson, lesson.key, lesson.decisions)
                for serial, lesson in enumerate(lessons, max(last + 1, time.time_ns()))
            ),
        )
        return database.executemany("DELETE FROM lessons WHERE key = ?", zip(forgotten)).rowcount


def read(folder: Folder, columns: str) -> list[Any]:
    """Some columns of every lesson, the latest first."""
    return _rows(folder, f"SELECT {columns} FROM lessons ORDER BY serial DESC")


def state(folder: Folder) -> list[Any]:
    """Differs whenever the lessons do."""
    return _rows(folder, "SELECT (SELECT max(serial) FROM lessons), (SELECT count() FROM lessons)")


def _rows(folder: Folder, query: str) -> list[Any]:
    if not Path(folder, FILE).exists():
        return []
    with _opened(folder, "DEFERRED") as database:
        return database.execute(query).fetchall() if _has_table(database, folder) else []


def _has_table(database: sqlite3.Connection, folder: Folder) -> bool:
    version = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise problem(Path(folder, FILE), "a later version of Vihje wrote this", "Upgrade Vihje.")
    return bool(version)


@contextmanager
def _opened(folder: Folder, lock: str) -> Iterator[sqlite3.Connection]:
    """One transaction. With no write-ahead log, a read-only folder can be read too."""
    path = Path(folder, FILE)
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            database.execute("PRAGMA secure_delete = ON")  # a forgotten text leaves no trace
            database.execute(f"BEGIN {lock}")
            yield database
            database.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        remedy = "Check that the folder can be written, or restore the file from a copy."
        raise problem(path, str(error), remedy) from error
