"""Feedback on disk: an SQLite file with a row for each judged text."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from vihje import store
from vihje.document import Document
from vihje.errors import problem
from vihje.hub import data_folder
from vihje.subjects.model import model_path
from vihje.text.content import content_key, text_key

FILE = "feedback.sqlite"
FORMAT = 2
ACCEPTED, REJECTED = 1, -1
# A concept's hash, its score before any feedback, and ACCEPTED, REJECTED or 0 for unlisted.
DECISION = np.dtype([("concept", "<u8"), ("score", "<f2"), ("decision", "i1")])
# Serial numbers rise with time. Rejections that came with the training data have negative ones.
_TABLE = """CREATE TABLE examples (
    serial INTEGER PRIMARY KEY, key BLOB, source TEXT UNIQUE, language TEXT, name TEXT,
    features BLOB, verdicts BLOB, decisions TEXT, text BLOB
)"""
_FORMAT_1 = """SELECT serial, key, lower(hex(key)) AS source, NULL AS language, name,
    features, verdicts, decisions, text FROM lessons"""


class Example(NamedTuple):
    key: bytes  # the text's hash; if several rows share it, only the latest counts
    source: str  # the id of the archive decision that it came from, or else the key in hexadecimal
    language: str
    name: str
    features: bytes  # an array of `similarity.FEATURE`
    verdicts: bytes  # an array of DECISION
    decisions: str  # the record's subjects and rejected subjects, as JSON
    text: bytes


def path_of(model: str | PathLike[str]) -> Path:
    """Return the feedback file: in the model's folder, or for a non-local one in `data_folder`."""
    return Path(model if _is_local(model) else data_folder(fspath(model)), FILE).absolute()


def _is_local(model: str | PathLike[str]) -> bool:
    return model_path(model) == Path(model)


def last_trained(model: str | PathLike[str]) -> int:
    """The serial number of the last example that the user's own model was trained on."""
    return int(store.card(model, "subjects").get("learned", 0)) if _is_local(model) else 0


def keys_of(document: Document) -> tuple[bytes, bytes]:
    """Return the content key and the text-only key. They differ for a title-only record."""
    return content_key(document), text_key(document.titled_text)


def concept_key(uri: str) -> int:
    return xxh3_64_intdigest(uri.encode(errors="replace"))


def save(db: sqlite3.Connection, examples: Iterable[Example], is_trained: bool = False) -> None:
    """Insert examples. An unchanged one keeps its serial, so it still counts as trained on."""
    # Serials come from the clock, so that they keep rising even if the file is deleted.
    last = db.execute("SELECT max(serial) FROM examples").fetchone()[0] or 0
    numbered = enumerate(examples, max(last + 1, time.time_ns()))
    query = """REPLACE INTO examples SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9
               WHERE NOT EXISTS (SELECT 1 FROM examples WHERE serial > 0
                                 AND source = ?3 AND language = ?4 AND decisions = ?8)"""
    db.executemany(query, ((-n if is_trained else n, *example) for n, example in numbered))


def read(path: Path, query: str, *values: object) -> list[Any]:
    if not path.exists():
        return []
    with _transaction(path, "DEFERRED") as db:
        return db.execute(query, values).fetchall()


def writing(model: str | PathLike[str]) -> AbstractContextManager[sqlite3.Connection]:
    if not _is_local(model):
        path_of(model).parent.mkdir(parents=True, exist_ok=True)
    return _transaction(path_of(model), "IMMEDIATE")


@contextmanager
def _transaction(path: Path, lock: str) -> Iterator[sqlite3.Connection]:
    """Open a transaction. There is no write-ahead log, so read-only folders can be read."""
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")  # a forgotten text leaves no trace
            db.execute(f"BEGIN {lock}")
            _upgrade(db, path, is_writing=lock == "IMMEDIATE")
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        remedy = "Check that the folder can be written, or restore the file from a copy."
        raise problem(path, str(error), remedy) from error


def _upgrade(db: sqlite3.Connection, path: Path, is_writing: bool) -> None:
    """Create or upgrade the table for a writer. A reader gets a temporary view instead."""
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise problem(path, "a later version of Vihje wrote this", "Upgrade Vihje.")
    if version == 1 and not is_writing:
        db.execute(f"CREATE TEMP VIEW examples AS {_FORMAT_1}")
    elif not version and not is_writing:
        db.execute(_TABLE.replace("TABLE", "TEMP TABLE"))
    elif version < FORMAT:
        db.execute(_TABLE)
        db.execute("CREATE INDEX examples_by_key ON examples (key)")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        if version:
            db.execute(f"INSERT INTO examples {_FORMAT_1}")
            db.execute("DROP TABLE lessons")
