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
from vihje.topics import collection, reduction
from vihje.topics.algebra import lengths, unit
from vihje.topics.labels import Label, Source, read_labels
from vihje.topics.ranking import Scorer
from vihje.topics.spaces import Spaces, pooled
from vihje.topics.terms import tfidf
from vihje.topics.views import DOCUMENT_VIEWS, LABEL_VIEWS, Embed, Resources

log = logging.getLogger(__name__)
COMMON_WORDS = 2000  # that a projection is fitted on
# Each measure is the dot product of vectors that have been prepared in its way.
MEASURES: dict[str, Callable[[Floats], Floats]] = {
    "cosine": unit,
    "dot": np.asarray,
    "pearson": lambda vectors: unit(vectors - vectors.mean(axis=1, keepdims=True)),
}


@dataclass(frozen=True)
class Recipe:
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

    recipe: Recipe
    labels: Floats
    mapping: Floats | None

    def scorer(self, spaces: Spaces, resources: Resources) -> Scorer:
        embed, prepare = spaces.open(self.recipe.space, resources), MEASURES[self.recipe.measure]
        labels = prepare(self.labels)

        def score(documents: Sequence[Document]) -> Floats:
            vectors = _vectors(documents, self.recipe.document, embed, resources)
            products = prepare(_mapped(vectors, self.mapping)) @ labels.T
            # Spaces differ in scale, so each document's similarities are brought to the same one.
            spread = lengths(products - products.mean(axis=1, keepdims=True)).clip(min=1e-4)
            return softmax(products / spread * len(labels) ** 0.5)

        return score


@dataclass(frozen=True)
class Similarity:
    names: Sequence[str]
    spaces: Spaces
    members: tuple[Member, ...]

    @dataclass(frozen=True)
    class Options(Recipe):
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
        recipes, labels = _recipes(options), read_labels(topics)
        word_vectors = WordVectors.read(options.vectors) if options.vectors else None
        spaces = Spaces(options.encoder, options.pooling, word_vectors)
        given = (
            labels,
            collection.sample(corpus),
            spaces,
            Resources("cpu", subjects, vocab),
        )
        members = tuple(_fit(recipe, *given) for recipe in recipes)
        return cls([label.name for label in labels], spaces, members)

    def scorer(self, device: str, subjects: Callable[[], Step]) -> Scorer:
        resources = Resources(device, subjects)
        scorers = [member.scorer(self.spaces, resources) for member in self.members]
        return lambda documents: np.mean([score(documents) for score in scorers], axis=0)


def _recipes(options: Recipe) -> list[Recipe]:
    parts = [[v.strip() for v in getattr(options, name).split("+")] for name in vars(Recipe())]
    size = max(map(len, parts))
    if any(len(values) not in (1, size) for values in parts):
        raise VihjeError(f"The ensemble has {size} members. Give each setting 1 or {size} values.")
    recipes = [Recipe(*(values[at % len(values)] for values in parts)) for at in range(size)]
    for recipe in recipes:
        choose("document view", recipe.document, DOCUMENT_VIEWS)
        choose("label view", recipe.label, LABEL_VIEWS)
        choose("measure", recipe.measure, MEASURES)
        if not (recipe.svd in ("none", "auto") or (recipe.svd.isdecimal() and int(recipe.svd))):
            raise VihjeError(f"'svd' cannot be {recipe.svd!r}: it must be a size, auto or none.")
    return recipes


def _fit(
    recipe: Recipe,
    labels: Sequence[Label],
    documents: Sequence[Document],
    spaces: Spaces,
    resources: Resources,
) -> Member:
    language = Counter(document.language or "fi" for document in documents).most_common()[0][0]
    embed, view = spaces.open(recipe.space, resources), LABEL_VIEWS[recipe.label]
    targets = pooled([view(label, language, resources) for label in labels], language, embed)
    if blank := [label.name for label, row in zip(labels, targets, strict=True) if not row.any()]:
        log.warning("The space %s knows nothing of: %.200s.", recipe.space, ", ".join(blank))
    _vectors(documents[:1], recipe.document, embed, resources)  # what it lacks shows now
    mapping = None
    if recipe.onto != "none":
        counts = Counter(term for d in documents for term in tfidf(d.titled_text, language))
        words = [label.words for label in labels] + [w for w, _ in counts.most_common(COMMON_WORDS)]
        onto = spaces.open(recipe.onto, resources)
        mapping = reduction.ridge(embed(words, language), onto(words, language))
    if recipe.svd != "none":
        vectors = unit(_mapped(_vectors(documents, recipe.document, embed, resources), mapping))
        size = None if recipe.svd == "auto" else int(recipe.svd)
        axes = reduction.truncated_svd(vectors, _mapped(targets, mapping), size)
        log.info("The SVD keeps %d dimensions.", axes.shape[1])
        mapping = axes if mapping is None else mapping @ axes
    return Member(recipe, _mapped(targets, mapping), mapping)


def _vectors(documents: Sequence[Document], view: str, embed: Embed, res: Resources) -> Floats:
    parts = []
    for language, run in groupby(documents, lambda document: document.language or "fi"):
        seen = [DOCUMENT_VIEWS[view](d.titled_text, language, res, embed) or [""] for d in run]
        parts.append(pooled(seen, language, embed))
    return np.vstack(parts)


def _mapped(vectors: Floats, mapping: Floats | None) -> Floats:
    return vectors if mapping is None else vectors @ mapping
