"""The archive, as its users see it."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from os import PathLike
from pathlib import Path

from vihje.archive import coverage
from vihje.archive.catalogue import Catalogue
from vihje.archive.database import Database, MissingError
from vihje.archive.decisions import TRAINABLE, Decisions, Ruling, Verdict
from vihje.archive.facets import file_under_facets, withdraw
from vihje.archive.intake import Arrival, Outcome
from vihje.archive.search import SENTIMENTS, Query, Results, Snapshot
from vihje.archive.story import Place, Story
from vihje.document import Document, batches
from vihje.errors import VihjeError, choose
from vihje.formats import as_documents

log = logging.getLogger(__name__)
BATCH = 256, 500_000  # documents or characters in one transaction, for which other writers wait


class Archive:
    """Documents, their findings and people's decisions, in one SQLite file.

    Any number of threads and processes may use it at once. It holds nothing open between calls.
    """

    def __init__(self, path: str | PathLike[str], create: bool = False) -> None:
        self._database = Database(Path(path))
        self._database.check(create)
        self._catalogue, self._updating = Catalogue.empty(), threading.Lock()

    def add(self, documents: object, arrived: datetime | None = None) -> list[tuple[int, Outcome]]:
        """Store documents or records together. Gives each one's story, and whether it was known."""
        arrivals = [*map(Arrival, as_documents(documents))]
        if not all(arrival.document.titled_text.strip() for arrival in arrivals):
            raise VihjeError("A document with no text cannot be archived.")
        with self._database.writing() as db:
            now = _stamp(arrived or datetime.now(UTC))
            return [arrival.store(db, now) for arrival in arrivals]

    def adding(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass documents on unchanged, each once it is stored."""
        seen = Counter[Outcome]()
        for batch in batches(documents, *BATCH):
            seen.update(how for _, how in self.add(d for d in batch if d.titled_text.strip()))
            yield from batch
        message = "%s: %d new, %d from another source of a known story, %d there already."
        log.info(message, self._database.path, seen["new"], seen["copy"], seen["again"])

    def number_of(self, document: Document) -> int | None:
        """The story that this very document is a source of, if it has been added."""
        with self._database.reading() as db:
            return Arrival(document).known_as(db)

    def story(self, number: int) -> Story:
        with self._database.reading() as db:
            return Story.load(db, number)

    def stories(self, numbers: Sequence[int]) -> Iterator[Story]:
        """Those that are still there. A slow reader holds up no writer."""
        for start in range(0, len(numbers), BATCH[0]):
            batch = []
            with self._database.reading() as db:
                for number in numbers[start : start + BATCH[0]]:
                    with suppress(MissingError):
                        batch.append(Story.load(db, number))
            yield from batch

    def delete(self, *numbers: int) -> None:
        """Remove stories with their sources and decisions, leaving no byte of them in the file."""
        with self._database.writing() as db:
            for number in dict.fromkeys(numbers):
                Story.load(db, number)
                db.execute("DELETE FROM stories WHERE number = ?", [number])
                db.execute("DELETE FROM sources WHERE story = ?", [number])
                db.execute("DELETE FROM terms WHERE rowid = ?", [number])
            db.execute("DELETE FROM sketches WHERE story NOT IN (SELECT number FROM stories)")
            withdraw(db, numbers)
        self._database.scrub()

    def search(self, query: Query | str = "", offset: int = 0, limit: int = 20) -> Results:
        """A page of hits, newest first, and the facets of all of them."""
        with self._snapshot() as snapshot:
            return snapshot.search(Query(query) if isinstance(query, str) else query, offset, limit)

    def find(self, query: Query) -> list[int]:
        """The numbers of all the stories that fit, newest first."""
        with self._snapshot() as snapshot:
            return snapshot.catalogue.newest(snapshot.chosen(query))

    def arrived_since(self, moment: datetime) -> list[int]:
        return self._numbers("arrived >= ?", _stamp(moment))

    def organisations(self, name: str = "", limit: int = 10) -> list[coverage.Covered]:
        with self._snapshot() as snapshot:
            return coverage.organisations(snapshot, name, limit)

    def coverage(
        self, organisation: str, start: str | None = None, end: str | None = None
    ) -> coverage.Coverage:
        with self._snapshot() as snapshot:
            return coverage.coverage(snapshot, organisation, Query(start=start, end=end))

    def decide_subject(
        self, number: int, uri: str, accepted: bool | None, label: str | None = None
    ) -> Story:
        """Accept a subject, suggested or not, or reject it. None takes the decision back."""

        def change(story: Story) -> Decisions:
            shown = [*(story.document.subjects or []), *(story.document.rejected_subjects or [])]
            known_as = next((one.label for one in shown if one.uri == uri), None) or label
            verdict = None if accepted is None else Verdict(accepted, known_as)
            return story.decisions.with_verdict(uri, verdict)

        return self._decide(number, change)

    def decide_link(self, number: int, at: Place, code: str | None, name: str = "") -> Story:
        """Say which organisation one is. With no code, it is in no register."""

        def link(ruling: Ruling) -> Ruling:
            return replace(ruling, link=(name or ruling.name_for(code), code or None))

        return self._rule(number, at, link)

    def undo_link(self, number: int, at: Place) -> Story:
        return self._rule(number, at, partial(replace, link=None))

    def decide_sentiment(self, number: int, at: Place, label: str | None) -> Story:
        """None takes the decision back."""
        if label is not None:
            choose("sentiment", label, SENTIMENTS)
        return self._rule(number, at, partial(replace, sentiment=label))

    def decided(self, layer: str = "subjects") -> Iterator[Document]:
        """Training data: the documents on which people decided, with only their decisions."""
        choose("layer", layer, dict.fromkeys(TRAINABLE))
        stories = self.stories(self._numbers("decisions IS NOT NULL"))
        return filter(None, (story.gold(layer) for story in stories))

    def _rule(self, number: int, at: Place, amend: Callable[[Ruling], Ruling]) -> Story:
        def change(story: Story) -> Decisions:
            earlier = story.ruling(at)
            return story.decisions.with_ruling(earlier, amend(earlier))

        return self._decide(number, change)

    def _decide(self, number: int, change: Callable[[Story], Decisions]) -> Story:
        with self._database.writing() as db:
            decisions = change(Story.load(db, number)).dumped()
            db.execute("UPDATE stories SET decisions = ? WHERE number = ?", [decisions, number])
            story = Story.load(db, number)
            file_under_facets(db, story)
        return story

    def _numbers(self, condition: str, *values: str) -> list[int]:
        with self._database.reading() as db:
            rows = db.execute(f"SELECT number FROM stories WHERE {condition}", values)
            return sorted(number for (number,) in rows)

    @contextmanager
    def _snapshot(self) -> Iterator[Snapshot]:
        with self._database.reading() as db:
            # The first read fixes the snapshot, so under the lock none is older than the catalogue.
            with self._updating:
                catalogue = self._catalogue = self._catalogue.updated(db)
            yield Snapshot(db, catalogue)


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
