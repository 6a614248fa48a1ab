"""The step: sends each document to the model for its language."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

from vihje.document import Document, Evidence, Subject
from vihje.subjects.evidence import explain
from vihje.subjects.fusion import Fusion
from vihje.subjects.model import Model
from vihje.vocabulary import Vocabulary


@dataclass(frozen=True)
class Choice:
    """A language's vocabulary, and its model, which may take a while to make."""

    vocabulary: Vocabulary
    model: Callable[[], Model]
    path: str  # of the model's folder, or of the vocabulary file that serves in its place
    method: str


@dataclass(frozen=True)
class Indexer:
    choices: Mapping[str, Choice]
    limit: int
    threshold: float
    label_language: str | None
    explain: bool

    @property
    def languages(self) -> Collection[str]:
        return self.choices.keys()

    def __call__(self, documents: Sequence[Document]) -> list[list[Subject]]:
        found: dict[int, list[Subject]] = {}
        for language, choice in self.choices.items():
            if own := [at for at, d in enumerate(documents) if d.language == language]:
                subjects = self._suggest(choice.model(), [documents[at] for at in own])
                found.update(zip(own, subjects, strict=True))
        return [found[at] for at in range(len(documents))]

    def resolve(self, subject: Subject) -> list[str]:
        """The URIs in force for a gold subject, which may be a label or a replaced concept."""
        for choice in self.choices.values():
            if rows := choice.vocabulary.resolve(subject):
                return [choice.vocabulary.uris[row] for row in rows]
        return [subject.uri] if subject.uri else []

    def _suggest(self, model: Model, documents: list[Document]) -> list[list[Subject]]:
        best = model.suggest([document.titled_text for document in documents], self.limit)
        scores = best.values.astype(float).round(4)
        kept = scores >= self.threshold
        rows, scores = best.columns[kept].tolist(), scores[kept].tolist()
        spans = pairwise(best.where(kept).bounds.tolist())
        return [
            self._subjects(model, document, rows[start:end], scores[start:end])
            for document, (start, end) in zip(documents, spans, strict=True)
        ]

    def _subjects(
        self, model: Model, document: Document, rows: list[int], scores: list[float]
    ) -> list[Subject]:
        language = self.label_language or model.language
        concepts = map(model.vocabulary.__getitem__, rows)
        reasons: Iterable[Evidence | None] = repeat(None)
        if self.explain and isinstance(model, Fusion):
            reasons = explain(model, document, rows)
        return [
            Subject(concept.uri, concept.label(language), score, concept.notation, reason)
            for concept, score, reason in zip(concepts, scores, reasons, strict=False)
        ]
