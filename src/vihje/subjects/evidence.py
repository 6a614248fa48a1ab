"""Why each subject was suggested."""

from collections.abc import Callable, Sequence

import numpy as np

from vihje.document import Document, Evidence, Span
from vihje.learning.sparse import Csr
from vihje.subjects import features
from vihje.subjects.associative import NEIGHBOURS, AssociativeModel
from vihje.subjects.lexical import LexicalModel
from vihje.subjects.sources import Sources
from vihje.text.tokens import word_matches, words_of
from vihje.text.words import WordBatch

MAX_EVIDENCE = 5


def explain(
    sources: Sources, language: str, document: Document, concepts: Sequence[int]
) -> list[Evidence]:
    spans, associative = _spans(sources.lexical, language, document.text), sources.associative
    if not associative:
        return [Evidence(spans(concept), [], []) for concept in concepts]

    def vectors(texts: list[list[str]]) -> Csr:
        counts = features.count(WordBatch.of(texts, language), sources.lexical.char_ngrams)
        return associative.tfidf.vectors(counts)

    text = words_of(document.titled_text)
    distinct = list({word.lower(): word for word in reversed(text)}.values())
    words = _words(associative, distinct, vectors([[word] for word in distinct]))
    documents = _documents(associative, vectors([text]))
    return [Evidence(spans(concept), words(concept), documents(concept)) for concept in concepts]


def _spans(labels: LexicalModel, language: str, text: str) -> Callable[[int], list[Span]]:
    """Where a concept's labels stand, the closest matches first."""
    found = word_matches(text)
    words = WordBatch.of([[word[0] for word in found]], language)
    concepts, matches = labels.find(words)

    def for_concept(concept: int) -> list[Span]:
        indices = np.flatnonzero(concepts == concept)
        indices = indices[np.argsort(matches.match_type[indices], kind="stable")[:MAX_EVIDENCE]]
        offsets = [
            (found[matches.start[i]].start(), found[matches.end[i] - 1].end()) for i in indices
        ]
        return [Span(start, end, text[start:end]) for start, end in offsets]

    return for_concept


def _words(
    associative: AssociativeModel, words: list[str], vectors: Csr
) -> Callable[[int], list[str]]:
    """The words that weigh most in a concept's linear model."""
    contributions = vectors.matmul_topk(associative.weights, 30)

    def for_concept(concept: int) -> list[str]:
        indices = np.flatnonzero(contributions.indices == concept)
        indices = indices[np.argsort(-contributions.data[indices], kind="stable")[:MAX_EVIDENCE]]
        indices = indices[
            contributions.data[indices] >= contributions.data[indices].max(initial=0) / 3
        ]
        return [words[row] for row in contributions.rows[indices]]

    return for_concept


def _documents(associative: AssociativeModel, vector: Csr) -> Callable[[int], list[str]]:
    """The nearest training documents that have a concept."""
    if associative.postings is None:
        return lambda _: []
    nearest = vector.matmul_topk(associative.postings, NEIGHBOURS).indices
    subjects = associative.subjects.take(nearest)

    def for_concept(concept: int) -> list[str]:
        rows = nearest[subjects.rows[subjects.indices == concept]]
        return [associative.document_names[row] for row in rows[:MAX_EVIDENCE]]

    return for_concept
