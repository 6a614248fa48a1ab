"""Sends each document to the models for its language, one for each vocabulary."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, repeat

from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.subjects.language_indexer import LanguageIndexer
from vihje.subjects.model import frequencies, model_path
from vihje.vocabulary import Vocabulary


@dataclass(frozen=True)
class Indexer:
    parts: Sequence[LanguageIndexer]  # in the order of the settings
    limit: int  # for each vocabulary that has no limit of its own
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
        return dict.fromkeys(part.language for part in self.parts).keys()

    @property
    def by_language(self) -> dict[str, LanguageIndexer]:
        """For each language, the part of the vocabulary that was named first."""
        return {c: next(p for p in self.parts if p.language == c) for c in self.languages}

    @cached_property
    def vocabularies(self) -> list[Vocabulary]:
        """One for each model or vocabulary file."""
        return [*{part.path: part.vocabulary for part in self.parts}.values()]

    @property
    def label_languages(self) -> list[str]:
        tags = (code for vocabulary in self.vocabularies for code in vocabulary.languages)
        return sorted({*self.languages, *tags} - {""})

    def __call__(self, documents: Sequence[Document]) -> list[list[Subject]]:
        found: list[list[Subject]] = [[] for _ in documents]
        for part in self.parts:
            if own := [at for at, d in enumerate(documents) if d.language == part.language]:
                suggested = self._suggest(part, [documents[at] for at in own])
                for at, subjects in zip(own, suggested, strict=True):
                    found[at] = _merged(found[at], subjects) if found[at] else subjects
        return found

    def resolve(self, subject: Subject) -> list[str]:
        """The current URIs of a gold subject, which may be a label or a deprecated concept."""
        for vocabulary in self.vocabularies:
            if rows := vocabulary.resolve(subject):
                return [vocabulary[row].uri for row in rows]
        return [subject.uri] if subject.uri else []

    def frequencies(self) -> Counter[str]:
        """How many training documents had each concept, by URI. Empty if no model keeps count."""
        counts: Counter[str] = Counter()
        for part in self.parts:
            if model_path(part.path).is_dir():  # a vocabulary has none, and need not be compiled
                for uri, count in frequencies(part.model()).items():
                    counts.update(dict.fromkeys(self.resolve(Subject(uri)), count))
        return counts

    def _suggest(self, part: LanguageIndexer, documents: list[Document]) -> Iterator[list[Subject]]:
        best = part.suggest(documents, part.limit or self.limit)
        rounded = best.data.astype(float).round(4)
        kept = rounded >= self.threshold
        rows, scores = best.indices[kept].tolist(), rounded[kept].tolist()
        spans = (slice(*span) for span in pairwise(best.where(kept).indptr.tolist()))
        shown = self.label_language or part.language
        for document, own in zip(documents, spans, strict=True):
            concepts = map(part.vocabulary.__getitem__, rows[own])
            reasons = part.explain(document, rows[own]) if self.explain else repeat(None)
            yield [
                Subject(concept.uri, concept.label(shown), score, concept.notation, reason)
                for concept, score, reason in zip(concepts, scores[own], reasons, strict=False)
            ]


def _merged(ours: list[Subject], theirs: list[Subject]) -> list[Subject]:
    """Best first. A concept that is in two vocabularies is given once."""
    taken = {subject.uri for subject in ours}
    both = ours + [subject for subject in theirs if subject.uri not in taken]
    return sorted(both, key=lambda subject: -(subject.score or 0))
