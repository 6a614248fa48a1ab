"""Why each subject was suggested."""

from collections.abc import Sequence

import numpy as np

from vihje.document import Document, Evidence, Span
from vihje.subjects import features
from vihje.subjects.sources import Sources
from vihje.text.tokens import WORD
from vihje.text.words import Words

SHOWN = 5


def explain(
    sources: Sources, document: Document, concepts: Sequence[int], language: str
) -> list[Evidence]:
    spans = _spans(sources, document.text, concepts, language)
    text = WORD.findall(document.titled_text)
    return [
        Evidence(*found)
        for found in zip(
            spans,
            _words(sources, text, concepts, language),
            _documents(sources, text, concepts, language),
            strict=True,
        )
    ]


def _spans(sources: Sources, text: str, concepts: Sequence[int], language: str) -> list[list[Span]]:
    """Where each concept's labels stand, the closest matches first."""
    found = list(WORD.finditer(text))
    cells, matches = sources.labels.find(Words.of([[word[0] for word in found]], language))
    spans = []
    for concept in concepts:
        own = np.flatnonzero(cells == concept)
        own = own[np.argsort(matches.fit[own], kind="stable")[:SHOWN]]
        offsets = [(found[matches.start[i]].start(), found[matches.end[i] - 1].end()) for i in own]
        spans.append([Span(start, end, text[start:end]) for start, end in offsets])
    return spans


def _words(
    sources: Sources, text: list[str], concepts: Sequence[int], language: str
) -> list[list[str]]:
    """The words that weigh most in each concept's linear model."""
    if not sources.experience:
        return [[] for _ in concepts]
    distinct = list({word.lower(): word for word in reversed(text)}.values())
    counts = features.count(Words.of([[word] for word in distinct], language), sources.labels.grams)
    pull = sources.experience.space.vectors(counts).best(sources.experience.weights, 30)
    words = []
    for concept in concepts:
        own = np.flatnonzero(pull.columns == concept)
        own = own[np.argsort(-pull.values[own], kind="stable")[:SHOWN]]
        own = own[pull.values[own] >= pull.values[own].max(initial=0) / 3]
        words.append([distinct[row] for row in pull.rows[own]])
    return words


def _documents(
    sources: Sources, text: list[str], concepts: Sequence[int], language: str
) -> list[list[str]]:
    """The nearest training documents that have each concept."""
    if not (experience := sources.experience):
        return [[] for _ in concepts]
    counts = features.count(Words.of([text], language), sources.labels.grams)
    nearest = experience.nearest(experience.space.vectors(counts)).columns
    subjects = experience.subjects.take(nearest)
    rows = (nearest[subjects.rows[subjects.columns == concept]][:SHOWN] for concept in concepts)
    return [[experience.document_names[row] for row in own] for own in rows]
