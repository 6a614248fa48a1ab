"""The default method, from labels alone or adapted to a collection."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.document import Document, Step, batches
from vihje.encoders import PACKAGED
from vihje.encoders.weights import Floats
from vihje.progress import track
from vihje.topics import collection
from vihje.topics.labels import Label, Source, read_labels
from vihje.topics.ranking import Scorer
from vihje.topics.space import Space
from vihje.topics.terms import hashed, tfidf

SHARPNESS = 10  # turns products of vectors into calibrated logits


@dataclass(frozen=True)
class ZeroShot:
    """A linear classifier, whose labels compete with each other and with "none of these"."""

    names: Sequence[str]
    weights: Floats
    biases: Floats
    term_weights: Floats | None = None
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # in format 1

    @dataclass(frozen=True)
    class Options:
        pass

    @classmethod
    def of(cls, labels: Sequence[Label], device: str = "cpu") -> Self:
        weights = SHARPNESS * Space(device).of_labels(labels)
        biases = np.zeros(len(labels), np.float32)
        return cls([label.name for label in labels], weights, biases, None, PACKAGED)

    @classmethod
    def train(cls, corpus: Iterable[Document], options: Options, *, topics: Source) -> Self:
        return cls.of(read_labels(topics))

    def scorer(self, device: str, subjects: Callable[[], Step]) -> Scorer:
        space = Space(device, self.encoder)

        def score(documents: Sequence[Document]) -> Floats:
            vectors = space.of_documents(documents)
            logits = vectors @ self.weights.T + self.biases
            if self.term_weights is not None:
                logits += _terms(documents) @ self.term_weights.T
            return _chances(logits, SHARPNESS * space.rival(vectors))

        return score


@dataclass(frozen=True)
class Adapted(ZeroShot):
    @dataclass(frozen=True)
    class Options(ZeroShot.Options):
        examples: bool = True  # whether to learn from the labels that documents bring

    @classmethod
    def train(  # type: ignore[override]
        cls, corpus: Iterable[Document], options: Options, *, topics: Source
    ) -> Self:
        from vihje.topics.adaptation import adapt

        start, space = cls.of(read_labels(topics)), Space()
        documents = collection.sample(corpus)
        parts = track([*batches(documents, 256, 100_000)], "Batches")
        vectors = np.vstack([space.of_documents(part) for part in parts])
        answers = np.zeros((len(documents), len(start.names)), np.float32)
        if options.examples:
            answers = collection.answers(documents, start.names)
        rivals = SHARPNESS * space.rival(vectors)
        weights = adapt(start.weights, vectors, _terms(documents), rivals, answers)
        return cls(start.names, *weights, PACKAGED)


def _chances(logits: Floats, rivals: Floats) -> Floats:
    """That each label applies, when a document has one of them, two or none.

    A text on two topics fits each less well than a text on one, so a pair's logits are discounted.
    """
    alone = np.exp(logits, dtype=np.float64)
    half = alone**0.8
    paired = half * (half.sum(axis=1, keepdims=True) - half) / (2 * len(logits.T))
    total = alone.sum(axis=1) + paired.sum(axis=1) / 2 + np.exp(rivals)
    return np.asarray((alone + paired) / total[:, None], np.float32)


def _terms(documents: Sequence[Document]) -> Floats:
    return hashed([tfidf(d.titled_text, d.language or "fi") for d in documents])
