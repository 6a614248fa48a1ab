"""The default method: candidates from every source, and one learned ranker over them."""

from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Self

import numpy as np

from vihje import store
from vihje.errors import VihjeError, problem
from vihje.formats.corpus import Corpus
from vihje.learning.ranker import Ranker
from vihje.learning.sparse import Sparse, distinct
from vihje.progress import track
from vihje.subjects import passages
from vihje.subjects.candidates import ranked
from vihje.subjects.experience import Experience
from vihje.subjects.intake import Intake
from vihje.subjects.labels import Labels
from vihje.subjects.sources import Background, Sources
from vihje.text.words import Words
from vihje.vocabulary import Vocabulary, read_vocabulary

BLOCK = 1000  # texts that are scored at once
PLENTY = 300_000  # documents, from which the few held out for the ranker are not missed


@dataclass(frozen=True)
class Fusion:
    vocabulary: Vocabulary
    language: str
    sources: Sources
    ranker: Ranker | None = None  # none without documents to hold out
    trust: float = 0.0  # in the ranker, as against the sources' own scores
    usual: int = 150  # words in the texts that it knows

    @dataclass(frozen=True)
    class Options:
        breadth: int = field(default=100, metadata={"search": (30, 300)})
        epochs: int = field(default=2, metadata={"search": (1, 5)})
        rate: float = field(default=8.0, metadata={"search": (3.0, 14.0)})

        def __post_init__(self) -> None:
            for name, value in vars(self).items():
                if not 0 < value <= 1000:
                    raise VihjeError(f"'{name}' is {value}, but must be above 0 and at most 1000.")

    @classmethod
    def untrained(cls, vocabulary: Vocabulary, language: str) -> Self:
        return cls(vocabulary, language, Sources.of(Labels.of(vocabulary, language, grams=True)))

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        options: Options,
        *,
        vocab: str | PathLike[str],
        language: str | None = None,
        background: str | PathLike[str] | None = None,
    ) -> Self:
        """The ranker learns from the candidates of documents that the sources have not seen."""
        vocabulary = read_vocabulary(vocab)
        intake = Intake(corpus, vocabulary, language)
        general = cls._background(background, vocabulary, intake.language) if background else None
        sources = Sources.of(intake.labels, general)
        examples, folds = intake.read()
        everything = np.arange(len(examples))
        found, right, experience = [], [], None
        for rows, words in track(folds, "Folds"):
            experience = Experience.fit(examples, np.delete(everything, rows), **vars(options))
            for at in range(0, len(rows), BLOCK):
                table = replace(sources, experience=experience).candidates(words[at : at + BLOCK])
                found.append(table.features)
                right.append(examples.subjects.take(rows[at : at + BLOCK]).at(table.cells))
        if not experience or len(examples) < PLENTY:
            experience = Experience.fit(examples, everything, **vars(options))
        model = cls(vocabulary, intake.language, replace(sources, experience=experience))
        hits = float(sum(block.sum() for block in right))
        if not hits:
            return model
        ranker = Ranker.fit(np.concatenate(found), np.concatenate(right), 48 if hits > 2000 else 0)
        lengths = np.concatenate([np.diff(words.bounds) for _, words in folds])
        usual = max(int(np.quantile(lengths, 0.75)), 20)
        return replace(model, ranker=ranker, trust=hits / (hits + 50), usual=usual)

    def rank(self, words: Words, limit: int) -> Sparse:
        """The best concepts for each text, with their probabilities."""
        parts, shares = passages.split(words, self.usual)
        scores = [self._score(parts[at : at + BLOCK]) for at in range(0, len(parts), BLOCK)]
        if len(parts) == len(words):
            return shares.best(Sparse.stacked(scores), limit)
        pooled = shares.best(Sparse.stacked(scores), limit + 100)
        # No one passage shows how often a label recurs, so a long text is also matched whole.
        whole = self.sources.by_labels(words.where(shares.lengths > 1))
        cells = distinct(np.concatenate([pooled.cells, whole.cells]))
        chances = 1 - (1 - pooled.at(cells)) * (1 - whole.at(cells))
        return ranked(cells, chances, (len(words), len(self.vocabulary))).first(limit)

    def _score(self, words: Words) -> Sparse:
        table = self.sources.candidates(words)
        scores = table.features[:, 0]
        if self.ranker:
            scores = scores + self.trust * (self.ranker(table.features) - scores)
        shape = len(words), len(self.vocabulary)
        return Sparse.of(*np.divmod(table.cells, shape[1]), scores, shape)

    @classmethod
    def _background(cls, path: str | PathLike[str], ours: Vocabulary, language: str) -> Background:
        model = store.load(path, "subjects", {"fusion": cls})
        rows = [ours.current.get(uri, []) for uri in model.vocabulary.uris]
        if model.language != language or not model.sources.experience:
            raise problem(
                path, f"this model is for '{model.language}'", f"Give one for '{language}'."
            )
        if not any(rows):
            remedy = "Give a model that was trained with the same vocabulary."
            raise problem(path, "this model has no concept of the vocabulary", remedy)
        return Background.of(model.sources.experience, model.sources.labels.grams, rows, len(ours))
