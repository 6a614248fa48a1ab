"""The default method: candidates from every source, and one learned ranker over them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import ClassVar, Self

import numpy as np

from vihje import store
from vihje.document import Document, Evidence
from vihje.errors import problem
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import distinct
from vihje.learning.sparse import Sparse
from vihje.progress import track
from vihje.subjects import evidence, linear, passages
from vihje.subjects.candidates import ranked
from vihje.subjects.experience import Experience
from vihje.subjects.intake import Intake
from vihje.subjects.labels import Labels
from vihje.subjects.rehearsal import Judge, Rehearsal
from vihje.subjects.sources import Background, Sources
from vihje.text.words import Words
from vihje.vocabulary import Vocabulary, read_vocabulary

log = logging.getLogger(__name__)
BLOCK = 1000  # texts that are scored at once
PLENTY = 300_000  # documents, from which the few held out for the ranker are not missed


@dataclass(frozen=True)
class Fusion:
    vocabulary: Vocabulary
    language: str
    sources: Sources
    judge: Judge = field(default_factory=Judge)

    Options: ClassVar = linear.Options

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, language: str) -> Self:
        return cls(vocabulary, language, Sources.of(Labels.of(vocabulary, language, grams=True)))

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        options: linear.Options,
        *,
        vocab: str | PathLike[str],
        language: str | None = None,
        background: str | PathLike[str] | None = None,
    ) -> Self:
        """The ranker learns from the candidates of documents that the sources have not seen."""
        vocabulary = read_vocabulary(vocab)
        intake = Intake(corpus, vocabulary, language)
        general = cls._background(background, vocabulary, intake.language) if background else None
        labels = Labels.of(vocabulary, intake.language, grams=intake.small)
        examples, folds = intake.read(labels)
        everything = np.arange(len(examples))
        sources, rehearsal = Sources.of(labels, general), Rehearsal()
        for rows, words in track(folds, "Folds"):
            experience = Experience.fit(examples, np.delete(everything, rows), options)
            sources = replace(sources, experience=experience)
            for at in range(0, len(rows), BLOCK):
                block = words[at : at + BLOCK]
                rehearsal.add(
                    block, sources.candidates(block), examples.subjects.take(rows[at : at + BLOCK])
                )
        if len(examples) < PLENTY or not folds:
            sources = replace(sources, experience=Experience.fit(examples, everything, options))
        if (judge := rehearsal.judge()).scores:
            message = "F1@5 is about %.2f on %d documents that were held out."
            log.info(message, judge.scores["f1_at_5"], sum(len(rows) for rows, _ in folds))
        return cls(vocabulary, intake.language, sources, judge)

    def suggest(self, texts: Sequence[str], limit: int) -> Sparse:
        return self.rank(passages.read(texts, self.language), limit)

    def explain(self, document: Document, concepts: Sequence[int]) -> list[Evidence]:
        return evidence.explain(self.sources, self.language, document, concepts)

    def frequencies(self) -> Mapping[str, int]:
        if not self.sources.experience:
            return {}
        counts = enumerate(np.bincount(self.sources.experience.subjects.columns).tolist())
        return {self.vocabulary.uris[row]: count for row, count in counts if count}

    def rank(self, words: Words, limit: int) -> Sparse:
        """The best concepts for each text, with their probabilities."""
        parts, shares = passages.split(words, self.judge.usual)
        scores = [self._score(parts[at : at + BLOCK]) for at in range(0, len(parts), BLOCK)]
        if len(parts) == len(words):
            return shares.best(Sparse.stacked(scores), limit)
        pooled = shares.best(Sparse.stacked(scores), limit + 100)
        # No short passage shows how a label recurs, so labels are also matched over more text.
        long = np.where(shares.lengths > 1, np.diff(words.bounds), 0)
        whole = self.sources.by_labels(words.first(long))
        opening = self.sources.by_labels(words.first(np.minimum(long, 2 * passages.OPENING)))
        cells = distinct(np.concatenate([pooled.cells, whole.cells, opening.cells]))
        chances = 1 - (1 - pooled.at(cells)) * (1 - (whole.at(cells) + opening.at(cells)) / 2)
        return ranked(cells, chances, (len(words), len(self.vocabulary))).first(limit)

    def _score(self, words: Words) -> Sparse:
        table = self.sources.candidates(words)
        shape = len(words), len(self.vocabulary)
        return Sparse.of(*np.divmod(table.cells, shape[1]), self.judge(table.features), shape)

    @classmethod
    def _background(cls, path: str | PathLike[str], ours: Vocabulary, language: str) -> Background:
        model = store.load(path, "subjects", {"fusion": cls})
        rows = ours.heirs(model.vocabulary)
        if model.language != language or not model.sources.experience:
            cause = f"this model is for '{model.language}'"
            raise problem(path, cause, f"Give one for '{language}'.")
        if not any(rows):
            remedy = "Give a model that was trained with the same vocabulary."
            raise problem(path, "this model has no concept of the vocabulary", remedy)
        return Background.of(model.sources.experience, model.sources.labels.grams, rows, len(ours))
