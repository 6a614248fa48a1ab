"""What serves one language: a model, corrected by its feedback, less the excluded concepts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vihje.document import Document, Evidence
from vihje.learning.arrays import Integers
from vihje.learning.sparse import Sparse
from vihje.subjects.evidence import SHOWN
from vihje.subjects.memory import Memory
from vihje.subjects.model import DEPTH, Model, reasons
from vihje.vocabulary import Vocabulary


@dataclass(frozen=True)
class Choice:
    vocabulary: Vocabulary  # the release in force
    model: Callable[[], Model]  # which may take a while to make
    path: str  # of the model's folder, or of the vocabulary file that serves in its place
    method: str
    memory: Callable[[], Memory | None] = lambda: None
    excluded: Integers | None = None  # for each concept, whether it is

    def suggest(self, texts: Sequence[str], limit: int) -> Sparse:
        memory = self.memory()
        if not memory and self.excluded is None:
            return self.model().suggest(texts, limit)
        spare = 0 if self.excluded is None else min(int(self.excluded.sum()), 10 * DEPTH)
        scores = self.model().suggest(texts, max(limit, DEPTH) + spare)
        if memory:
            scores = memory.correct(texts, scores)
        if self.excluded is not None:
            scores = scores.where(~self.excluded[scores.columns])
        return scores.first(limit)

    def explain(self, document: Document, concepts: Sequence[int]) -> Sequence[Evidence | None]:
        found = reasons(self.model(), document, concepts)
        if not (memory := self.memory()):
            return found
        return [*map(_with_documents, found, memory.teachers(document.titled_text, concepts))]


def _with_documents(evidence: Evidence | None, names: list[str]) -> Evidence | None:
    if not names:
        return evidence
    evidence = evidence or Evidence([], [], [])
    return replace(evidence, documents=[*dict.fromkeys(names + evidence.documents)][:SHOWN])
