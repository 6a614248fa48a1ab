"""The default method, from labels alone or adapted to a collection."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vihje.document import Document, Step, batches
from vihje.encoders import PACKAGED, open_encoder
from vihje.encoders.weights import Floats
from vihje.progress import track
from vihje.topics import collection
from vihje.topics.embedding import packaged_embedder
from vihje.topics.labels import Label, Source, read_labels
from vihje.topics.legacy import MINILM, minilm_embedder
from vihje.topics.terms import hash_vectors, tfidf

Predict = Callable[[Sequence[Document]], Floats]  # a row for each document, a column for each label


@dataclass(frozen=True)
class ZeroShot:
    """A linear classifier, whose labels compete with each other and with "none of these"."""

    names: Sequence[str]
    weights: Floats
    biases: Floats
    term_weights: Floats | None = None
    encoder: str = MINILM  # the default is for format 1, which stored no encoder name

    @dataclass(frozen=True)
    class Options:
        pass

    @classmethod
    def of(cls, labels: Sequence[Label], device: str = "cpu") -> Self:
        weights, biases = packaged_embedder().labels(labels, device)
        return cls([label.name for label in labels], weights, biases, None, PACKAGED)

    @classmethod
    def train(cls, corpus: Iterable[Document], options: Options, *, topics: Source) -> Self:
        return cls.of(read_labels(topics))

    def predictor(self, device: str, subjects: Callable[[], Step] | None) -> Predict:
        embedder = packaged_embedder() if self.encoder == PACKAGED else minilm_embedder()
        open_encoder(self.encoder, device)  # so that a failure shows before any document is read

        def predict(documents: Sequence[Document]) -> Floats:
            vectors = embedder.documents(documents, device)
            logits = vectors @ self.weights.T + self.biases
            if self.term_weights is not None:
                logits += _terms(documents) @ self.term_weights.T
            return _probabilities(logits, embedder.none_logits(vectors))

        return predict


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

        start, embedder = cls.of(read_labels(topics)), packaged_embedder()
        documents = collection.sample(corpus)
        parts = track([*batches(documents, 256, 100_000)], "Batches")
        vectors = np.vstack([embedder.documents(part, "cpu") for part in parts])
        y = np.zeros((len(documents), len(start.names)), np.float32)
        if options.examples:
            y = collection.targets(documents, start.names)
        given = vectors, _terms(documents), embedder.none_logits(vectors), y
        return cls(start.names, *adapt((start.weights, start.biases), *given), PACKAGED)


def _probabilities(logits: Floats, none_logits: Floats) -> Floats:
    """The probability that each label applies, when a document has one of them, two or none.

    A text on two topics fits each less well than a text on one, so a pair's logits are discounted.
    """
    alone = np.exp(logits, dtype=np.float64)
    discounted = alone**0.8
    paired = discounted * (discounted.sum(axis=1, keepdims=True) - discounted) / (2 * len(logits.T))
    total = alone.sum(axis=1) + paired.sum(axis=1) / 2 + np.exp(none_logits)
    return np.asarray((alone + paired) / total[:, None], np.float32)


def _terms(documents: Sequence[Document]) -> Floats:
    return hash_vectors([tfidf(d.titled_text, d.language or "fi") for d in documents])
