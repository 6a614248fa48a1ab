"""The SQLite file: its version, its transactions, and what to say when it fails."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from vihje.errors import VihjeError, problem
from vihje.formats.records import SURROGATE

APPLICATION = int.from_bytes(b"Vihj")
VERSION = 1
PATIENCE = 120  # seconds to wait for another writer, who may be rewriting the whole file


class MissingError(VihjeError):
    """The archive has no such document or organisation."""


class UnavailableError(VihjeError):
    """The file is locked, full, damaged or gone."""


def is_archive(path: str | PathLike[str]) -> bool:
    """By the first bytes, which any SQLite file has. Opening it says if it is another's."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def storable(text: str) -> str:
    """Half of a surrogate pair is not UTF-8. Its stand-in is as long, so that offsets hold."""
    return SURROGATE.sub("\ufffd", text)


def dumped(value: object) -> str:
    return storable(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str))


@dataclass(frozen=True)
class Database:
    """Each transaction has a connection of its own, so threads and processes share nothing."""

    path: Path

    def check(self, create: bool) -> None:
        if not (create or self.path.exists()):
            remedy = "Make one with `vihje analyze ... --archive FILE`."
            raise problem(self.path, "there is no such archive", remedy)
        with self._connected("rwc" if create else "rw") as db:
            if create and _is_empty(db):
                _create(db)
            if _pragma(db, "application_id") != APPLICATION:
                raise self._foreign()
            if _pragma(db, "user_version") > VERSION:
                cause = "a later version of Vihje made this archive"
                raise problem(self.path, cause, "Upgrade Vihje.")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One snapshot, whatever is written meanwhile."""
        with self._connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends."""
        with self._connected() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def scrub(self) -> None:
        """Deleted words linger in the text index, between a page's rows and in the log."""
        with self._connected() as db:
            db.execute("INSERT INTO terms (terms) VALUES ('optimize')")
            db.execute("VACUUM")
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise sqlite3.OperationalError("a reader keeps deleted text in the log")

    @contextmanager
    def _connected(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, PATIENCE, isolation_level=None, uri=True)) as db:
                db.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
                yield db
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from error
            remedy = "Check its folder, your rights, the free space, and what else has it open."
            message = problem(self.path, f"the archive cannot be used ({error})", remedy)
            raise UnavailableError(message) from error

    def _foreign(self) -> VihjeError:
        remedy = "Name a file that `vihje analyze --archive` made."
        return problem(self.path, "this is not a Vihje archive", remedy)


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _is_empty(db: sqlite3.Connection) -> bool:
    return not (_pragma(db, "schema_version") or _pragma(db, "application_id"))


def _create(db: sqlite3.Connection) -> None:
    db.execute("BEGIN IMMEDIATE")
    if _is_empty(db):  # unless another process was quicker
        for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION}")
        db.execute(f"PRAGMA user_version = {VERSION}")
    db.execute("COMMIT")
    db.execute("PRAGMA journal_mode = WAL")
