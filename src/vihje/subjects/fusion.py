"""The default method: candidates from every source, and one learned ranker over them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import ClassVar, Self

import numpy as np

from vihje.document import Document, Evidence
from vihje.errors import problem
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import unique
from vihje.learning.sparse import Csr
from vihje.progress import track
from vihje.subjects import evidence, linear, passages
from vihje.subjects.associative import AssociativeModel
from vihje.subjects.candidates import ranked
from vihje.subjects.intake import Intake
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.model import load_models
from vihje.subjects.reranker import OutOfFold, Reranker
from vihje.subjects.sources import Background, Sources
from vihje.text.words import WordBatch
from vihje.vocabulary import Vocabulary, read_vocabulary

log = logging.getLogger(__name__)
BLOCK = 1000  # texts that are scored at once
PLENTY = 300_000  # documents, from which the few held out for the ranker are not missed


@dataclass(frozen=True)
class Fusion:
    vocabulary: Vocabulary
    language: str
    sources: Sources
    reranker: Reranker = field(default_factory=Reranker)

    Options: ClassVar = linear.Options

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, language: str) -> Self:
        return cls(
            vocabulary,
            language,
            Sources.of(LexicalModel.of(vocabulary, language, char_ngrams=True)),
        )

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
        labels = LexicalModel.of(vocabulary, intake.language, char_ngrams=intake.small)
        examples, folds = intake.read(labels)
        everything = np.arange(len(examples))
        sources, out_of_fold = Sources.of(labels, general), OutOfFold()
        for rows, words in track(folds, "Folds"):
            associative = AssociativeModel.fit(examples, np.delete(everything, rows), options)
            sources = replace(sources, associative=associative)
            for at in range(0, len(rows), BLOCK):
                block = words[at : at + BLOCK]
                out_of_fold.add(
                    block, sources.candidates(block), examples.subjects.take(rows[at : at + BLOCK])
                )
        if len(examples) < PLENTY or not folds:
            sources = replace(
                sources, associative=AssociativeModel.fit(examples, everything, options)
            )
        if (reranker := out_of_fold.fit()).scores:
            message = "F1@5 is about %.2f on %d documents that were held out."
            log.info(message, reranker.scores["f1_at_5"], sum(len(rows) for rows, _ in folds))
        return cls(vocabulary, intake.language, sources, reranker)

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        return self.rank(passages.read(texts, self.language), limit)

    def explain(self, document: Document, concepts: Sequence[int]) -> list[Evidence]:
        return evidence.explain(self.sources, self.language, document, concepts)

    def frequencies(self) -> Mapping[str, int]:
        if not self.sources.associative:
            return {}
        counts = enumerate(np.bincount(self.sources.associative.subjects.indices).tolist())
        return {self.vocabulary.uris[row]: count for row, count in counts if count}

    def rank(self, words: WordBatch, limit: int) -> Csr:
        """The best concepts for each text, with their probabilities."""
        parts, shares = passages.split(words, self.reranker.passage_length)
        scores = [self._score(parts[at : at + BLOCK]) for at in range(0, len(parts), BLOCK)]
        if len(parts) == len(words):
            return shares.matmul_topk(Csr.vstack(scores), limit)
        pooled = shares.matmul_topk(Csr.vstack(scores), limit + 100)
        # No short passage shows how a label recurs, so labels are also matched over more text.
        long = np.where(shares.lengths > 1, np.diff(words.indptr), 0)
        whole = self.sources.by_labels(words.head(long))
        opening = self.sources.by_labels(words.head(np.minimum(long, 2 * passages.OPENING)))
        cells = unique(np.concatenate([pooled.cells, whole.cells, opening.cells]))
        probabilities = 1 - (1 - pooled.at(cells)) * (1 - (whole.at(cells) + opening.at(cells)) / 2)
        return ranked(cells, probabilities, (len(words), len(self.vocabulary))).head(limit)

    def _score(self, words: WordBatch) -> Csr:
        table = self.sources.candidates(words)
        shape = len(words), len(self.vocabulary)
        return Csr.from_coo(*np.divmod(table.cells, shape[1]), self.reranker(table.features), shape)

    @classmethod
    def _background(cls, path: str | PathLike[str], ours: Vocabulary, language: str) -> Background:
        models = load_models(path, STORED)
        model = models.get(language)
        if not isinstance(model, Fusion) or not model.sources.associative:
            cause = f"this model is for {', '.join(map(repr, models))}"
            raise problem(path, cause, f"Give one for '{language}'.")
        if not any(rows := ours.map_rows_from(model.vocabulary)):
            remedy = "Give a model that was trained with the same vocabulary."
            raise problem(path, "this model has no concept of the vocabulary", remedy)
        return Background.of(
            model.sources.associative, model.sources.lexical.char_ngrams, rows, len(ours)
        )


@dataclass(frozen=True)
class MultilingualFusion:
    """Models for several languages, stored with one vocabulary and one reranker."""

    vocabulary: Vocabulary
    languages: list[str]
    sources: tuple[Sources, ...]  # for each language
    reranker: Reranker

    @property
    def by_language(self) -> dict[str, Fusion]:
        pairs = zip(self.languages, self.sources, strict=True)
        return {code: Fusion(self.vocabulary, code, own, self.reranker) for code, own in pairs}


STORED: dict[str, type] = {"fusion": Fusion, "multilingual-fusion": MultilingualFusion}
