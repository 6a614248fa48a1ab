"""The step: sends each document to the model for its language."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.store import is_model
from vihje.subjects.choice import Choice
from vihje.subjects.model import frequencies


@dataclass(frozen=True)
class Indexer:
    choices: Mapping[str, Choice]
    limit: int
    threshold: float
    label_language: str | None
    explain: bool

    def __post_init__(self) -> None:
        if self.label_language and self.label_language not in self.label_languages:
            listed = ", ".join(self.label_languages)
            raise VihjeError(
                f"The vocabulary has no labels in '{self.label_language}'. Choose from: {listed}."
            )

    @property
    def languages(self) -> Collection[str]:
        return self.choices.keys()

    @property
    def label_languages(self) -> list[str]:
        tags = (code for choice in self.choices.values() for code in choice.vocabulary.languages)
        return sorted({*self.choices, *tags} - {""})

    def __call__(self, documents: Sequence[Document]) -> list[list[Subject]]:
        found: dict[int, list[Subject]] = {}
        for language in self.choices:
            if own := [at for at, d in enumerate(documents) if d.language == language]:
                subjects = self._suggest(language, [documents[at] for at in own])
                found.update(zip(own, subjects, strict=True))
        return [found[at] for at in range(len(documents))]

    def resolve(self, subject: Subject) -> list[str]:
        """The URIs in force for a gold subject, which may be a label or a replaced concept."""
        for choice in self.choices.values():
            if rows := choice.vocabulary.resolve(subject):
                return [choice.vocabulary.uris[row] for row in rows]
        return [subject.uri] if subject.uri else []

    def frequencies(self) -> Counter[str]:
        """How many training documents had each concept, by URI. Empty if no model keeps count."""
        counts: Counter[str] = Counter()
        for choice in self.choices.values():
            if is_model(choice.path):  # a vocabulary has none, and need not be compiled for that
                for uri, count in frequencies(choice.model()).items():
                    counts.update(dict.fromkeys(self.resolve(Subject(uri)), count))
        return counts

    def _suggest(self, language: str, documents: list[Document]) -> list[list[Subject]]:
        texts = [document.titled_text for document in documents]
        best = self.choices[language].suggest(texts, self.limit)
        scores = best.values.astype(float).round(4)
        kept = scores >= self.threshold
        rows, scores = best.columns[kept].tolist(), scores[kept].tolist()
        spans = pairwise(best.where(kept).bounds.tolist())
        return [
            self._subjects(language, document, rows[start:end], scores[start:end])
            for document, (start, end) in zip(documents, spans, strict=True)
        ]

    def _subjects(
        self, language: str, document: Document, rows: list[int], scores: list[float]
    ) -> list[Subject]:
        choice, shown = self.choices[language], self.label_language or language
        concepts = map(choice.vocabulary.__getitem__, rows)
        reasons = choice.explain(document, rows) if self.explain else repeat(None)
        return [
            Subject(concept.uri, concept.label(shown), score, concept.notation, reason)
            for concept, score, reason in zip(concepts, scores, reasons, strict=False)
        ]
