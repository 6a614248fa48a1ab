"""What the study's methods learn from: a corpus that is read once, however many share it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from vihje.errors import VihjeError
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import Floats, Integers
from vihje.learning.sparse import Csr
from vihje.subjects import features, passages
from vihje.subjects.associative import concept_stats_of
from vihje.subjects.examples import Examples
from vihje.subjects.features import Tfidf
from vihje.subjects.intake import Intake
from vihje.subjects.lexical import LexicalModel
from vihje.vocabulary import Vocabulary, read_vocabulary


class Fold(NamedTuple):
    """Documents to hold out."""

    rows: Integers
    texts: list[str]


@dataclass(frozen=True)
class Material:
    vocabulary: Vocabulary
    language: str
    labels: LexicalModel | None
    examples: Examples
    rows: Integers  # the examples that may be learned from
    folds: list[Fold]

    @classmethod
    def read(cls, intake: Intake, vocabulary: Vocabulary, lexical: bool) -> Self:
        labels = (
            LexicalModel.of(vocabulary, intake.language, char_ngrams=False) if lexical else None
        )
        examples, held_out = intake.read(labels)
        parts = [rows for rows, _ in held_out]
        if len(parts) == 1 and len(parts[0]) > 1:  # one for an ensemble, and one for its members
            parts = np.array_split(parts[0], 2)
        folds = [Fold(rows, [intake.texts[row] for row in rows.tolist()]) for rows in parts]
        return cls(vocabulary, intake.language, labels, examples, np.arange(len(examples)), folds)

    def without(self, fold: Fold) -> Self:
        rows = np.setdiff1d(self.rows, fold.rows, assume_unique=True)
        folds = [other for other in self.folds if other is not fold and len(other.rows) < len(rows)]
        return replace(self, rows=rows, folds=folds)

    @property
    def subjects(self) -> Csr:
        return self.examples.subjects.take(self.rows)

    @property
    def basics(self) -> tuple[Vocabulary, str, Integers]:
        """The fields that every `Method` has."""
        return self.vocabulary, self.language, np.bincount(self.subjects.indices).astype(np.int32)

    def gold(self, fold: Fold) -> Csr:
        return self.examples.subjects.take(fold.rows)

    def concept_stats(self) -> Floats:
        """For each concept: its frequency, and how its label matches have fared."""
        return concept_stats_of(self.subjects, self.examples.matched.take(self.rows)).astype(
            np.float16
        )

    def vectors(self) -> tuple[Tfidf, Csr]:
        counts = self.examples.counts.take(self.rows)
        tfidf = Tfidf.fit(counts, fewest=1 if len(counts) < 500 else 2)
        return tfidf, tfidf.vectors(counts)


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Method:
    """A model that can be fitted to the material, by itself or as a member of an ensemble."""

    vocabulary: Vocabulary
    language: str
    uses: Integers  # for each concept, the training documents that have it

    Options: ClassVar[Any] = NoOptions
    lexical: ClassVar = False  # whether it needs the labels, which take seconds to compile

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        options: Any,
        *,
        vocab: str | PathLike[str],
        language: str | None = None,
    ) -> Self:
        vocabulary = read_vocabulary(vocab)
        intake = Intake(corpus, vocabulary, language)
        return cls.fit(Material.read(intake, vocabulary, cls.lexical), options)

    @classmethod
    def fit(cls, material: Material, options: Any) -> Self:
        raise NotImplementedError

    def frequencies(self) -> Mapping[str, int]:
        return {self.vocabulary.uris[row]: n for row, n in enumerate(self.uses.tolist()) if n}


def check_ranges(options: object, **lowest: float) -> None:
    for name, value in vars(options).items():
        if not (low := lowest.get(name, 0)) <= value <= 1000:
            raise VihjeError(f"'{name}' is {value}, but must be from {low} to 1000.")


def vectors_of(texts: Sequence[str], language: str, tfidf: Tfidf) -> Csr:
    return tfidf.vectors(features.count(passages.read(texts, language), char_ngrams=False))
