"""The archive's SQLite file: version checks, transactions, locking and error messages."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from vihje.errors import VihjeError, problem
from vihje.formats.records import SURROGATE

log = logging.getLogger(__name__)
APPLICATION_ID = int.from_bytes(b"Vihj")
VERSION = 2
TIMEOUT = 120  # seconds to wait for another writer, who may be rewriting the whole file
SHARED = ""  # the project name of rows that belong to the whole file
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


class MissingError(VihjeError):
    """The archive has no such document or organisation."""


class UnavailableError(VihjeError):
    """The file is locked, full, damaged or gone."""


def is_archive(path: str | os.PathLike[str]) -> bool:
    """Return whether it is an SQLite file. `Archive` checks on opening that Vihje made it."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def to_utf8(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot encode, one for one so that offsets hold."""
    return SURROGATE.sub("\ufffd", text)


def to_json(value: object) -> str:
    return to_utf8(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str))


def from_json(stored: str) -> Any:
    """Parse JSON, reading NaN and Infinity as None."""
    return _DECODER.decode(stored)


def scalar(db: sqlite3.Connection, query: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    return next(iter(db.execute(query, values).fetchone() or ()), None)


def get_state(db: sqlite3.Connection, project: str, name: str) -> Any:
    query = "SELECT value FROM state WHERE project = ? AND name = ?"
    return from_json(scalar(db, query, project, name) or "null")


def set_state(db: sqlite3.Connection, project: str, name: str, value: object) -> None:
    db.execute("REPLACE INTO state VALUES (?, ?, ?)", [project, name, to_json(value)])


def create_tables(db: sqlite3.Connection) -> None:
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {VERSION}")


@dataclass(frozen=True)
class Database:
    """Each transaction has a connection of its own, so threads and processes share nothing."""

    path: Path

    @property
    def is_writable(self) -> bool:
        file = self.path.resolve()
        return all(os.access(path, os.W_OK) for path in (file, file.parent) if path.exists())

    def version(self, create: bool) -> int:
        """Check that the file is an archive, creating it if asked, and return its version."""
        if not (create or self.path.exists()):
            remedy = "Make one with `vihje analyze ... --archive FILE`."
            raise problem(self.path, "there is no such archive", remedy)
        with self.connected("rwc" if create else "rw") as db:
            if create and _is_empty(db):
                with self._lock():
                    db.executescript("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE")
                    if _is_empty(db):  # unless another process was quicker
                        create_tables(db)
                    db.execute("COMMIT")
            if scalar(db, "PRAGMA application_id") != APPLICATION_ID:
                raise self._not_an_archive()
            if (version := int(scalar(db, "PRAGMA user_version"))) > VERSION:
                cause = "a later version of Vihje made this archive"
                raise problem(self.path, cause, "Upgrade Vihje.")
        return version

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Open a read transaction, which sees one snapshot whatever is written meanwhile."""
        with self.connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Open a durable write transaction. After the commit, finish any pending erasure."""
        with self.connected() as db, self._lock():
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")
            try:
                _erase(db)
            except sqlite3.OperationalError as error:
                message = "%s: deleted text stays in the file until the next write (%s)."
                log.warning(message, self.path, error)

    @contextmanager
    def connected(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        file = self.path.resolve()
        if not self.is_writable:  # without a WAL file, SQLite opens it only as immutable
            mode = "ro" if Path(f"{file}-wal").exists() else "ro&immutable=1"
        address = f"{file.as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, TIMEOUT, isolation_level=None, uri=True)) as db:
                db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
                yield db
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._not_an_archive() from error
            remedy = "Check its folder, your rights, the free space, and what else has it open."
            message = problem(self.path, f"the archive cannot be used ({error})", remedy)
            raise UnavailableError(str(message)) from error

    def _lock(self) -> FileLock:
        """Return the writers' lock, a workaround for SQLite's WAL-reset bug (sqlite.org/wal.html).

        Before 3.51.3, a commit during another connection's checkpoint can be lost. Only writers
        checkpoint, and they hold this lock until they are done. Closing a connection checkpoints
        only if no other is open. Any user may take the lock.
        """
        return FileLock(f"{self.path.resolve()}-lock", TIMEOUT, 0o666, poll_interval=0.01)

    def _not_an_archive(self) -> VihjeError:
        remedy = "Name a file that `vihje analyze --archive` made."
        return problem(self.path, "this is not a Vihje archive", remedy)


def _is_empty(db: sqlite3.Connection) -> bool:
    return not (scalar(db, "PRAGMA schema_version") or scalar(db, "PRAGMA application_id"))


def _erase(db: sqlite3.Connection) -> None:
    """Remove deleted text that remains in the full-text index, in free space and in the WAL.

    The next step is recorded in the file, so that a later write can continue after a crash.
    """
    if get_state(db, SHARED, "erasure") == "vacuum":
        db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        db.execute("VACUUM")
        set_state(db, SHARED, "erasure", "checkpoint")
        db.execute("PRAGMA busy_timeout = 1000")  # our own readers are quicker than this
    else:
        db.execute("PRAGMA busy_timeout = 0")
    if get_state(db, SHARED, "erasure"):
        if scalar(db, "PRAGMA wal_checkpoint(TRUNCATE)"):
            raise sqlite3.OperationalError("another program is reading it")
        set_state(db, SHARED, "erasure", None)
