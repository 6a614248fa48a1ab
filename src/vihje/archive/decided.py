"""People's decisions as training data, and as a log that a subject model follows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from vihje.archive.database import SHARED, Database, get_state
from vihje.archive.facets import decisions_hash
from vihje.archive.stored import load_many
from vihje.document import Document

_DECIDED = """
    SELECT number, verdicts, language FROM analyses AS a INDEXED BY decided_analyses
    JOIN documents ON number = document
    WHERE decisions IS NOT NULL AND project IN (?1, '') AND (project = ?1
        OR NOT EXISTS (SELECT 1 FROM analyses WHERE document = a.document AND project = ?1))
"""


@dataclass(frozen=True)
class DecidedDocuments:
    """The documents that a project has reviewed, with only the decisions on one layer.

    Decisions on subjects carry a feedback source, `ARCHIVE_ID/DECISIONS_HASH/PROJECT`.
    """

    database: Database
    project: str
    layer: str

    def __iter__(self) -> Iterator[Document]:
        with self.database.reading() as db:
            numbers = sorted(number for number, *_ in db.execute(_DECIDED, [self.project]))
            return self._documents(numbers, get_state(db, SHARED, "id"))

    def changes(
        self, sources: set[str], languages: Collection[str]
    ) -> tuple[Iterable[Document], set[str]]:
        """Given a model's feedback `sources`, return documents to learn and sources to forget."""
        with self.database.reading() as db:
            archive_id, new = get_state(db, SHARED, "id"), []
            known = {source for source in sources if source.startswith(f"{archive_id}/")}
            withdrawn = known | sources.intersection(get_state(db, SHARED, "learned before") or ())
            for project in {self.project, *(source.split("/", 2)[-1] for source in known)}:
                for number, hashed, language in db.execute(_DECIDED, [project]):
                    withdrawn.discard(source := f"{archive_id}/{hashed}/{project}")
                    is_wanted = project == self.project and language in (None, *languages)
                    if hashed and is_wanted and source not in known:
                        new.append(number)
        return self._documents(sorted(new), archive_id), withdrawn

    def _documents(self, numbers: Sequence[int], archive_id: str) -> Iterator[Document]:
        for stored in load_many(self.database, self.project, numbers):
            if gold := stored.gold(self.layer):
                source = f"{archive_id}/{decisions_hash(stored)}/{self.project}"
                added = {"feedback": {"source": source}} if self.layer == "subjects" else {}
                yield replace(gold, metadata=gold.metadata | added)
