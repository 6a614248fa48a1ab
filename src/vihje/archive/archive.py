"""`Archive`, the public interface for storing, searching and reviewing documents."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from vihje.archive import coverage, database, sheet
from vihje.archive.database import SHARED, Database, get_state, scalar
from vihje.archive.decided import DecidedDocuments
from vihje.archive.decisions import TRAINABLE, Decisions, SubjectDecision
from vihje.archive.facets import drop_unused_labels, save_analysis
from vihje.archive.index import FacetIndex
from vihje.archive.intake import NewDocument, Outcome, document_key, find_document
from vihje.archive.migration import migrate
from vihje.archive.search import Query, Results, Snapshot, timestamp
from vihje.archive.stored import Place, Stored, load_many
from vihje.config import DEFAULT
from vihje.document import EVENT_KINDS, SENTIMENTS, Document, batches
from vihje.errors import VihjeError, choose
from vihje.formats import as_documents
from vihje.formats.sheets import Sheet

log = logging.getLogger(__name__)
BATCH = 256, 500_000  # the most documents and characters in one write transaction


class Archive:
    """Documents, their findings and people's decisions, in one SQLite file.

    Every project sees all the documents, but only its own findings and decisions. Any number of
    threads and processes may use the file at once. Nothing is held open between calls.
    """

    def __init__(
        self, path: str | PathLike[str], create: bool = False, project: str | None = None
    ) -> None:
        self.project, self._database = project or DEFAULT, Database(Path(path))
        if self._database.version(create) == 1:
            self._temporary = TemporaryDirectory(ignore_cleanup_errors=True)
            self._database = migrate(self._database, Path(self._temporary.name, "archive"))
        self._indexes, self._updating = defaultdict[str, FacetIndex](FacetIndex), threading.Lock()

    def of(self, project: str) -> "Archive":
        """Return a view of the same file for another project."""
        other = copy(self)
        other.project = project
        return other

    def projects(self, decided: bool = False) -> list[str]:
        """Return the projects that have findings, or if `decided` those that have decisions."""
        query = "SELECT DISTINCT project FROM analyses" + " WHERE decisions IS NOT NULL" * decided
        with self._database.reading() as db:
            return sorted(name for (name,) in db.execute(query) if name != SHARED)

    def add(self, documents: object, arrived: datetime | None = None) -> list[tuple[int, Outcome]]:
        """Store documents in one transaction, and return each one's number and outcome."""
        now = timestamp(arrived or datetime.now(UTC))
        incoming = [NewDocument(document, now) for document in as_documents(documents)]
        if not all(one.document.titled_text.strip() for one in incoming):
            raise VihjeError("A document with no text cannot be archived.")
        with self._database.writing() as db:
            return [one.store(db, self.project) for one in incoming]

    def adding(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Store a stream of documents in batches, yielding each unchanged once it is stored."""
        seen = Counter[Outcome]()
        for batch in batches(documents, *BATCH):
            added = self.add(d for d in batch if d.titled_text.strip())
            seen.update(outcome for _, outcome in added)
            yield from batch
        message = "%s: %d new, %d known from another source, %d there already."
        log.info(message, self._database.path, seen["new"], seen["copy"], seen["again"])

    def numbers_of(self, documents: Iterable[Document]) -> list[int | None]:
        """Return each document's number, or None if its title and text are not in the archive."""
        with self._database.reading() as db:
            return [find_document(db, document_key(one)) for one in documents]

    def get(self, number: int) -> Stored:
        with self._database.reading() as db:
            return Stored.load(db, self.project, number)

    def get_many(self, numbers: Sequence[int], without: Collection[str] = ()) -> Iterator[Stored]:
        """Yield the documents that still exist, leaving out the layers named in `without`."""
        return load_many(self._database, self.project, numbers, without)

    def delete(self, *numbers: int) -> bool:
        """Remove documents from every project, and return whether their bytes were erased too.

        If a reader, a full disk or a crash prevents the erasure, the next write finishes it.
        """
        with self._database.writing() as db:
            is_resumed = get_state(db, SHARED, "erasure")
            last = scalar(db, "SELECT max(document) FROM changes")
            for number in dict.fromkeys(numbers):
                if not (is_resumed and 0 < number <= last):
                    Stored.load(db, self.project, number)  # raises if the number is unknown
                db.execute("DELETE FROM documents WHERE number = ?", [number])
                db.execute("DELETE FROM terms WHERE rowid = ?", [number])
                for table in "texts", "sources", "analyses":
                    db.execute(f"DELETE FROM {table} WHERE document = ?", [number])
                db.execute("REPLACE INTO changes VALUES (NULL, ?)", [number])
            db.execute("DELETE FROM sketches WHERE story NOT IN (SELECT number FROM documents)")
            drop_unused_labels(db)
            database.set_state(db, SHARED, "erasure", "vacuum")
        return not self.of(SHARED).state("erasure")

    def search(self, query: Query | str = "", offset: int = 0, limit: int = 20) -> Results:
        """Return a page of hits, with near copies collapsed, and facet counts over all hits."""
        with self._snapshot() as snapshot:
            return snapshot.search(Query(query) if isinstance(query, str) else query, offset, limit)

    def find(self, query: Query) -> list[int]:
        """Return the numbers of all matching documents, near copies included."""
        with self._snapshot() as snapshot:
            return [*snapshot.find(query).tolist()]

    def sheet(self, query: Query, offset: int = 0, limit: int | None = None) -> Sheet:
        """Return the hits as a spreadsheet: the column widths by name, and a row for each hit."""
        with self._snapshot() as snapshot:
            index = snapshot.index
            hits = index.collapse(snapshot.find(query))[offset:][:limit].tolist()
        return sheet.WIDTHS, (
            sheet.story_row(one, [*self.get_many(index.copies(one.number))])
            for one in self.get_many(hits, without=("names", "keywords"))
        )

    def arrivals(self, since: datetime) -> dict[int, int]:
        """Map the number of each document that has arrived since then to its current revision."""
        query = """SELECT number, revision FROM documents JOIN changes ON document = number
                   WHERE arrived >= ?"""
        with self._database.reading() as db:
            return dict(sorted(db.execute(query, [timestamp(since)])))

    def organisations(self, name: str = "", limit: int = 10) -> list[coverage.OrganisationCount]:
        with self._snapshot() as snapshot:
            return coverage.organisations(snapshot, name, limit)

    def coverage(
        self, organisation: str, start: str | None = None, end: str | None = None
    ) -> coverage.Coverage:
        with self._snapshot() as snapshot:
            return coverage.coverage(snapshot, organisation, Query(start=start, end=end))

    def decide_subject(
        self, number: int, uri: str, accepted: bool | None, label: str | None = None
    ) -> Stored:
        """Accept a subject, suggested or not, or reject it. None withdraws the decision."""

        def change(stored: Stored) -> Decisions:
            shown = [*(stored.document.subjects or []), *(stored.document.rejected_subjects or [])]
            known_as = next((one.label for one in shown if one.uri == uri), None) or label
            decision = None if accepted is None else SubjectDecision(accepted, known_as)
            return stored.decisions.with_subject(uri, decision)

        return self._decide([number], change)[0]

    def decide_link(self, number: int, at: Place, code: str | None, name: str = "") -> Stored:
        """Link an organisation to a registry code. None means that it is in no register."""
        stored, code = self.get(number), code or None
        name = name or stored.name_for(stored.correction(at).original, code)
        return self._correct(number, at, link=[name, code])

    def undo_link(self, number: int, at: Place) -> Stored:
        return self._correct(number, at, link=None)

    def decide_sentiment(self, number: int, at: Place, label: str | None) -> Stored:
        """Set the sentiment toward an organisation. None withdraws the decision."""
        if label is not None:
            choose("sentiment", label, dict.fromkeys(SENTIMENTS))
        return self._correct(number, at, sentiment=label)

    def decide_events(self, number: int, at: Place, kinds: Collection[str] | None) -> Stored:
        """Set an organisation's full list of events, even empty. None withdraws the decision."""
        for kind in kinds or ():
            choose("event", kind, dict.fromkeys(EVENT_KINDS))
        events = None if kinds is None else [kind for kind in EVENT_KINDS if kind in kinds]
        return self._correct(number, at, events=events)

    def decide_removed(self, number: int, at: Place, removed: bool) -> Stored:
        """Mark an organisation as a false finding, or with False withdraw that decision."""
        return self._correct(number, at, removed=removed or None)

    def mark(
        self, numbers: Iterable[int], mark: Literal["seen", "reviewed"], on: bool = True
    ) -> list[Stored]:
        def change(stored: Stored) -> Decisions:
            marks = stored.decisions.marks
            return replace(stored.decisions, marks=marks | {mark} if on else marks - {mark})

        return self._decide(numbers, change)

    def decided(self, layer: str = "subjects") -> DecidedDocuments:
        """Return the reviewed documents as training data, with only the decisions on `layer`."""
        choose("layer", layer, TRAINABLE)
        return DecidedDocuments(self._database, self.project, layer)

    def state(self, name: str) -> Any:
        """Return a JSON value that the project has stored, such as its watch list, or None."""
        with self._database.reading() as db:
            return get_state(db, self.project, name)

    def set_state(self, name: str, value: object) -> None:
        with self._database.writing() as db:
            database.set_state(db, self.project, name, value)

    def _correct(self, number: int, at: Place, **decided: Any) -> Stored:
        def change(stored: Stored) -> Decisions:
            earlier = stored.correction(at)
            return stored.decisions.with_correction(earlier, earlier._replace(**decided))

        return self._decide([number], change)[0]

    def _decide(
        self, numbers: Iterable[int], change: Callable[[Stored], Decisions]
    ) -> list[Stored]:
        with self._database.writing() as db:
            before = [Stored.load(db, self.project, number) for number in numbers]
            after = [replace(stored, decisions=change(stored)) for stored in before]
            for stored in after:
                save_analysis(db, self.project, stored)
        return after

    @contextmanager
    def _snapshot(self) -> Iterator[Snapshot]:
        with self._database.reading() as db:
            # The first read fixes the snapshot. Under the lock, it cannot be older than the index.
            with self._updating:
                index = self._indexes[self.project].updated(db, self.project)
                self._indexes[self.project] = index
            yield Snapshot(db, self.project, index)
