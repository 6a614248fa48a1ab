"""Leal's (2020) classifiers: a view of the document, a view of the label, a space and a measure."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np

from vihje.document import Document, Step
from vihje.encoders import PACKAGED
from vihje.encoders.vectors import WordVectors
from vihje.encoders.weights import Floats, softmax
from vihje.errors import VihjeError, choose
from vihje.topics import collection
from vihje.topics.baselines import reduction
from vihje.topics.baselines.spaces import VectorSpaces, pooled
from vihje.topics.baselines.views import DOCUMENT_VIEWS, LABEL_VIEWS, Embed, Resources
from vihje.topics.classifier import Predict
from vihje.topics.labels import Label, Source, read_labels
from vihje.topics.terms import norms, tfidf, unit

log = logging.getLogger(__name__)
COMMON_WORDS = 2000  # that a projection is fitted on
# Each measure is the dot product of vectors that have been prepared in its way.
MEASURES: dict[str, Callable[[Floats], Floats]] = {
    "cosine": unit,
    "dot": np.asarray,
    "pearson": lambda vectors: unit(vectors - vectors.mean(axis=1, keepdims=True)),
}


@dataclass(frozen=True)
class MemberSpec:
    """As options, any of these may be `a+b`, which gives a value to each member of an ensemble."""

    document: str = "text"
    label: str = "name"
    space: str = "encoder"
    onto: str = "none"  # a space to project onto
    svd: str = "none"  # a size, or "auto"
    measure: str = "cosine"


@dataclass(frozen=True)
class Member:
    """One classifier of an ensemble."""

    spec: MemberSpec
    labels: Floats
    mapping: Floats | None

    def predictor(self, spaces: VectorSpaces, resources: Resources) -> Predict:
        embed, prepare = spaces.open(self.spec.space, resources), MEASURES[self.spec.measure]
        labels = prepare(self.labels)

        def predict(documents: Sequence[Document]) -> Floats:
            vectors = _vectors(documents, self.spec.document, embed, resources)
            products = prepare(_mapped(vectors, self.mapping)) @ labels.T
            # Spaces differ in scale, so each document's similarities are brought to the same one.
            std = norms(products - products.mean(axis=1, keepdims=True)).clip(min=1e-4)
            return softmax(products / std * len(labels) ** 0.5)

        return predict


@dataclass(frozen=True)
class Similarity:
    names: Sequence[str]
    spaces: VectorSpaces
    members: tuple[Member, ...]

    @dataclass(frozen=True)
    class Options(MemberSpec):
        encoder: str = PACKAGED
        pooling: str = "mean"
        vectors: str | None = None  # a file for the space "words"

    @classmethod
    def train(
        cls,
        corpus: Iterable[Document],
        options: Options,
        *,
        topics: Source,
        subjects: Callable[[], Step] | None = None,
        vocab: str | None = None,
    ) -> Self:
        specs, labels = _specs(options), read_labels(topics)
        word_vectors = WordVectors.read(options.vectors) if options.vectors else None
        spaces = VectorSpaces(options.encoder, options.pooling, word_vectors)
        documents, resources = collection.sample(corpus), Resources("cpu", subjects, vocab)
        members = tuple(_fit(spec, labels, documents, spaces, resources) for spec in specs)
        return cls([label.name for label in labels], spaces, members)

    def predictor(self, device: str, subjects: Callable[[], Step]) -> Predict:
        resources = Resources(device, subjects)
        predictors = [member.predictor(self.spaces, resources) for member in self.members]
        return lambda documents: np.mean([predict(documents) for predict in predictors], axis=0)


def _specs(options: MemberSpec) -> list[MemberSpec]:
    parts = [[v.strip() for v in getattr(options, name).split("+")] for name in vars(MemberSpec())]
    size = max(map(len, parts))
    if any(len(values) not in (1, size) for values in parts):
        raise VihjeError(f"The ensemble has {size} members. Give each setting 1 or {size} values.")
    specs = [MemberSpec(*(values[at % len(values)] for values in parts)) for at in range(size)]
    for spec in specs:
        choose("document view", spec.document, DOCUMENT_VIEWS)
        choose("label view", spec.label, LABEL_VIEWS)
        choose("measure", spec.measure, MEASURES)
        if not (spec.svd in ("none", "auto") or (spec.svd.isdecimal() and int(spec.svd))):
            raise VihjeError(f"'svd' cannot be {spec.svd!r}: it must be a size, auto or none.")
    return specs


def _fit(
    spec: MemberSpec,
    labels: Sequence[Label],
    documents: Sequence[Document],
    spaces: VectorSpaces,
    resources: Resources,
) -> Member:
    language = Counter(document.language or "fi" for document in documents).most_common()[0][0]
    embed, view = spaces.open(spec.space, resources), LABEL_VIEWS[spec.label]
    targets = pooled([view(label, language, resources) for label in labels], language, embed)
    if blank := [label.name for label, row in zip(labels, targets, strict=True) if not row.any()]:
        log.warning("The space %s knows nothing of: %.200s.", spec.space, ", ".join(blank))
    _vectors(documents[:1], spec.document, embed, resources)  # a missing resource fails now
    mapping = None
    if spec.onto != "none":
        counts = Counter(term for d in documents for term in tfidf(d.titled_text, language))
        words = [label.words for label in labels] + [w for w, _ in counts.most_common(COMMON_WORDS)]
        onto = spaces.open(spec.onto, resources)
        mapping = reduction.ridge(embed(words, language), onto(words, language))
    if spec.svd != "none":
        vectors = unit(_mapped(_vectors(documents, spec.document, embed, resources), mapping))
        size = None if spec.svd == "auto" else int(spec.svd)
        axes = reduction.truncated_svd(vectors, _mapped(targets, mapping), size)
        log.info("The SVD keeps %d dimensions.", axes.shape[1])
        mapping = axes if mapping is None else mapping @ axes
    return Member(spec, _mapped(targets, mapping), mapping)


def _vectors(
    documents: Sequence[Document], view: str, embed: Embed, resources: Resources
) -> Floats:
    parts = []
    for language, run in groupby(documents, lambda document: document.language or "fi"):
        views = [
            DOCUMENT_VIEWS[view](d.titled_text, language, resources, embed) or [""] for d in run
        ]
        parts.append(pooled(views, language, embed))
    return np.vstack(parts)


def _mapped(vectors: Floats, mapping: Floats | None) -> Floats:
    return vectors if mapping is None else vectors @ mapping
