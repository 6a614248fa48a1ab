"""People's decisions as training data, and as a log that a subject model follows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from vihje.archive.database import SHARED, Database, get_state
from vihje.archive.facets import verdicts_hash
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
    """The documents on which a project has decided, with only the decisions on one layer.

    Verdicts on subjects carry a source: the archive's id, a hash of the verdicts, and the project.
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
        """For a model that has learned from `sources`: what it lacks, and what it must forget."""
        with self.database.reading() as db:
            own_id, new = get_state(db, SHARED, "id"), []
            known = {source for source in sources if source.startswith(f"{own_id}/")}
            gone = known | sources.intersection(get_state(db, SHARED, "learned before") or ())
            for project in {self.project, *(source.split("/", 2)[-1] for source in known)}:
                for number, verdicts, language in db.execute(_DECIDED, [project]):
                    gone.discard(source := f"{own_id}/{verdicts}/{project}")
                    is_wanted = project == self.project and language in (None, *languages)
                    if verdicts and is_wanted and source not in known:
                        new.append(number)
        return self._documents(sorted(new), own_id), gone

    def _documents(self, numbers: Sequence[int], own_id: str) -> Iterator[Document]:
        for stored in load_many(self.database, self.project, numbers):
            if gold := stored.gold(self.layer):
                source = f"{own_id}/{verdicts_hash(stored)}/{self.project}"
                added = {"feedback": {"source": source}} if self.layer == "subjects" else {}
                yield replace(gold, metadata=gold.metadata | added)
