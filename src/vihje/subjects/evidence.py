"""Why each subject was suggested."""

from collections.abc import Callable, Sequence

import numpy as np

from vihje.document import Document, Evidence, Span
from vihje.learning.sparse import Sparse
from vihje.subjects import features
from vihje.subjects.experience import Experience
from vihje.subjects.labels import Labels
from vihje.subjects.sources import Sources
from vihje.text.tokens import placed_words, words_of
from vihje.text.words import Words

SHOWN = 5


def explain(
    sources: Sources, language: str, document: Document, concepts: Sequence[int]
) -> list[Evidence]:
    spans, experience = _spans(sources.labels, language, document.text), sources.experience
    if not experience:
        return [Evidence(spans(concept), [], []) for concept in concepts]

    def vectors(texts: list[list[str]]) -> Sparse:
        counts = features.count(Words.of(texts, language), sources.labels.grams)
        return experience.space.vectors(counts)

    text = words_of(document.titled_text)
    distinct = list({word.lower(): word for word in reversed(text)}.values())
    words = _words(experience, distinct, vectors([[word] for word in distinct]))
    documents = _documents(experience, vectors([text]))
    return [Evidence(spans(concept), words(concept), documents(concept)) for concept in concepts]


def _spans(labels: Labels, language: str, text: str) -> Callable[[int], list[Span]]:
    """Where a concept's labels stand, the closest matches first."""
    found = placed_words(text)
    words = Words.of([[word[0] for word in found]], language)
    concepts, matches = labels.find(words)

    def of(concept: int) -> list[Span]:
        own = np.flatnonzero(concepts == concept)
        own = own[np.argsort(matches.fit[own], kind="stable")[:SHOWN]]
        offsets = [(found[matches.start[i]].start(), found[matches.end[i] - 1].end()) for i in own]
        return [Span(start, end, text[start:end]) for start, end in offsets]

    return of


def _words(experience: Experience, words: list[str], vectors: Sparse) -> Callable[[int], list[str]]:
    """The words that weigh most in a concept's linear model."""
    pull = vectors.best(experience.weights, 30)

    def of(concept: int) -> list[str]:
        own = np.flatnonzero(pull.columns == concept)
        own = own[np.argsort(-pull.values[own], kind="stable")[:SHOWN]]
        own = own[pull.values[own] >= pull.values[own].max(initial=0) / 3]
        return [words[row] for row in pull.rows[own]]

    return of


def _documents(experience: Experience, vector: Sparse) -> Callable[[int], list[str]]:
    """The nearest training documents that have a concept."""
    nearest = experience.nearest(vector).columns
    subjects = experience.subjects.take(nearest)

    def of(concept: int) -> list[str]:
        rows = nearest[subjects.rows[subjects.columns == concept]]
        return [experience.document_names[row] for row in rows[:SHOWN]]

    return of
