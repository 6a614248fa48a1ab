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
from vihje.learning.arrays import Integers, unique
from vihje.learning.sparse import Csr
from vihje.progress import track
from vihje.subjects import evidence, linear, passages
from vihje.subjects.associative import AssociativeModel
from vihje.subjects.candidates import ranked
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.model import DEPTH, load_models
from vihje.subjects.reranker import OutOfFold, Reranker
from vihje.subjects.sources import Background, Sources
from vihje.subjects.training_set import TrainingSet, corpus_language
from vihje.text.words import WordBatch
from vihje.vocabulary import Vocabulary, read_vocabulary

log = logging.getLogger(__name__)
POWER = 1.5  # of the mean over passages: 1 would hide a chapter, and 2 would favour digressions
BLOCK = 1000  # texts that are scored at once
NO_REFIT = 300_000  # with this many documents, the held-out few are not worth a refit


@dataclass(frozen=True)
class Fusion:
    vocabulary: Vocabulary
    language: str
    sources: Sources
    reranker: Reranker = field(default_factory=Reranker)

    Options: ClassVar = linear.Options

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, language: str) -> Self:
        lexical = LexicalModel.of(vocabulary, language, char_ngrams=True)
        return cls(vocabulary, language, Sources.of(lexical))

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
        vocabulary, language = read_vocabulary(vocab), corpus_language(corpus, language)
        general = _background(background, vocabulary, language) if background else None
        data = TrainingSet.read(corpus, vocabulary, language, char_ngrams=True)
        assert data.lexical
        sources, out_of_fold = Sources.of(data.lexical, general), OutOfFold()
        for fold in track(data.folds, "Folds"):
            associative = AssociativeModel.fit(data.without(fold), options)
            sources = replace(sources, associative=associative)
            for at in range(0, len(fold.rows), BLOCK):
                words = passages.read(fold.texts[at : at + BLOCK], language)
                gold = data.gold.take(fold.rows[at : at + BLOCK])
                out_of_fold.add(words, sources.candidates(words), gold)
        if len(data.rows) < NO_REFIT or not data.folds:
            sources = replace(sources, associative=AssociativeModel.fit(data, options))
        if (reranker := out_of_fold.fit()).scores:
            message = "F1@5 is about %.2f on %d documents that were held out."
            log.info(message, reranker.scores["f1_at_5"], sum(len(f.rows) for f in data.folds))
        return cls(vocabulary, language, sources, reranker)

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        """The best concepts for each text, with their probabilities."""
        length = self.reranker.passage_length
        parts, weights = passages.split(texts, self.language, length)
        if len(parts) == len(texts) or length >= passages.OPENING // 2:
            return self._pooled(parts, weights, limit)
        # Title-length passages do not show how often a label recurs, so also match in longer ones.
        long = [text if n > 1 else "" for text, n in zip(texts, weights.lengths, strict=True)]
        lexical = Fusion(self.vocabulary, self.language, replace(self.sources, associative=None))
        by_passages = self._pooled(parts, weights, limit + DEPTH)
        by_labels = lexical.suggest(long, limit + DEPTH)
        cells = unique(np.concatenate([by_passages.cells, by_labels.cells]))
        probabilities = 1 - (1 - by_passages.at(cells)) * (1 - by_labels.at(cells))
        return ranked(cells, probabilities, by_passages.shape).head(limit)

    def explain(self, document: Document, concepts: Sequence[int]) -> list[Evidence]:
        return evidence.explain(self.sources, self.language, document, concepts)

    def frequencies(self) -> Mapping[str, int]:
        if not self.sources.associative:
            return {}
        counts = enumerate(np.bincount(self.sources.associative.subjects.indices).tolist())
        return {self.vocabulary.uris[row]: count for row, count in counts if count}

    def _pooled(self, parts: WordBatch, weights: Csr, limit: int) -> Csr:
        """Pool passages by a power mean, so a subject of only one chapter still scores."""
        powers = []
        for words in (parts[at : at + BLOCK] for at in range(0, len(parts), BLOCK)):
            table, shape = self.sources.candidates(words), (len(words), len(self.vocabulary))
            powers.append(
                Csr.from_cells(table.cells, self.reranker(table.features) ** POWER, shape)
            )
        pooled = weights.matmul_topk(Csr.vstack(powers), limit)
        return pooled.with_data(np.minimum(pooled.data ** (1 / POWER), 1))


@dataclass(frozen=True)
class MultilingualFusion:
    """Models for several languages. What they share is stored once."""

    vocabulary: Vocabulary
    languages: list[str]
    sources: tuple[Sources, ...]  # for each language
    reranker: Reranker
    cooccurrence: Csr
    embeddings: Integers

    @property
    def by_language(self) -> dict[str, Fusion]:
        models = {}
        for language, own in zip(self.languages, self.sources, strict=True):
            assert own.associative
            associative = replace(own.associative, cooccurrence=self.cooccurrence)
            sources = replace(own, associative=associative, embeddings=self.embeddings)
            models[language] = Fusion(self.vocabulary, language, sources, self.reranker)
        return models


STORED: dict[str, type] = {"fusion": Fusion, "multilingual-fusion": MultilingualFusion}


def _background(path: str | PathLike[str], ours: Vocabulary, language: str) -> Background:
    models = load_models(path, STORED)
    if not isinstance(model := models.get(language), Fusion):
        cause = f"this model is for {', '.join(map(repr, models))}"
        raise problem(path, cause, f"Give one for '{language}'.")
    if not any(rows := ours.map_rows_from(model.vocabulary)):
        remedy = "Give a model that was trained with the same vocabulary."
        raise problem(path, "this model has no concept of the vocabulary", remedy)
    return Background.of(model.sources, Csr.from_lists(rows, len(ours)))
