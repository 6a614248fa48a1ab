"""The indexer for one vocabulary and language: a model, its feedback and its exclusions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vihje.document import Document, Evidence
from vihje.learning.arrays import Mask
from vihje.learning.sparse import Csr
from vihje.subjects.evidence import MAX_EVIDENCE
from vihje.subjects.feedback.rescorer import KnnRescorer
from vihje.subjects.model import DEPTH, Model, evidence
from vihje.vocabulary import Vocabulary


@dataclass(frozen=True)
class LanguageIndexer:
    vocabulary: Vocabulary  # the release in use
    language: str
    model: Callable[[], Model]  # builds or returns the model, which may be slow the first time
    path: str  # the model or the vocabulary file, as the settings name it
    method: str
    rescorer: Callable[[], KnnRescorer | None] = lambda: None
    excluded: Mask | None = None  # of the concepts
    limit: int | None = None  # if it has one of its own

    def competes_with(self, other: "LanguageIndexer") -> bool:
        """Whether both are for one language and one vocabulary, perhaps in different releases."""
        if self.language != other.language:
            return False
        ours, theirs = self.vocabulary.uris, other.vocabulary.uris
        return 2 * len({*ours} & {*theirs}) > min(len(ours), len(theirs))

    def suggest(self, documents: Sequence[Document], limit: int) -> Csr:
        texts, rescorer = [document.titled_text for document in documents], self.rescorer()
        if not rescorer and self.excluded is None:
            return self.model().suggest(texts, limit)
        spare = 0 if self.excluded is None else min(int(self.excluded.sum()), 10 * DEPTH)
        scores = self.model().suggest(texts, max(limit, DEPTH) + spare)
        if rescorer:
            scores = rescorer.rescore(documents, scores)
        if self.excluded is not None:
            scores = scores.where(~self.excluded[scores.indices])
        return scores.head(limit)

    def explain(self, document: Document, concepts: Sequence[int]) -> Sequence[Evidence | None]:
        found = evidence(self.model(), document, concepts)
        if not (rescorer := self.rescorer()):
            return found
        return [*map(_with_documents, found, rescorer.neighbours(document, concepts))]


def _with_documents(found: Evidence | None, names: list[str]) -> Evidence | None:
    if not names:
        return found
    found = found or Evidence([], [], [])
    return replace(found, documents=[*dict.fromkeys(names + found.documents)][:MAX_EVIDENCE])
