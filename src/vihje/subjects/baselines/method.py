"""What the study's methods have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np

from vihje.errors import VihjeError
from vihje.formats.corpus import Corpus
from vihje.learning.arrays import Integers
from vihje.learning.sparse import Csr
from vihje.subjects import features, passages
from vihje.subjects.features import Tfidf
from vihje.subjects.training_set import TrainingSet, corpus_language
from vihje.vocabulary import Vocabulary, read_vocabulary


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Method:
    """A model that can be fitted to a training set, by itself or as a member of an ensemble."""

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
        vocabulary, language = read_vocabulary(vocab), corpus_language(corpus, language)
        return cls.fit(TrainingSet.read(corpus, vocabulary, language, labels=cls.lexical), options)

    @classmethod
    def fit(cls, data: TrainingSet, options: Any) -> Self:
        raise NotImplementedError

    @classmethod
    def of(cls, data: TrainingSet, *own_fields: Any) -> Self:
        uses = np.bincount(data.subjects.indices).astype(np.int32)
        return cls(data.vocabulary, data.language, uses, *own_fields)

    def frequencies(self) -> Mapping[str, int]:
        return {self.vocabulary.uris[row]: n for row, n in enumerate(self.uses.tolist()) if n}


def check_ranges(options: object, **lowest: float) -> None:
    for name, value in vars(options).items():
        if not (low := lowest.get(name, 0)) <= value <= 1000:
            raise VihjeError(f"'{name}' is {value}, but must be from {low} to 1000.")


def vectors_of(texts: Sequence[str], language: str, tfidf: Tfidf) -> Csr:
    return tfidf.vectors(features.count(passages.read(texts, language), char_ngrams=False))
