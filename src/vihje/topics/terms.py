"""Texts as weighted lemmas, and those as hashed vectors."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import log
from typing import TypeVar

import numpy as np

from vihje.encoders.weights import Floats
from vihje.text.frequency import key, rarity
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import LONGEST_WORD, lemma
from vihje.text.tokens import words_of

HASHED_WIDTH = 1 << 13
Term = TypeVar("Term")


def norms(vectors: Floats) -> Floats:
    """The length of each row, as a column, and never quite zero."""
    return np.asarray(np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))


def unit(vectors: Floats) -> Floats:
    return vectors / norms(vectors)


def count_terms(text: str, terms_of: Callable[[str], Iterable[Term]]) -> dict[Term, int]:
    """Each distinct word is analysed once, which matters in a book."""
    counts: dict[Term, int] = {}
    for word, count in Counter(words_of(text)).items():
        for term in terms_of(word):
            counts[term] = counts.get(term, 0) + count
    return counts


def tfidf(text: str, language: str) -> dict[str, float]:
    """Weigh lemmas. Rarity in general text replaces IDF, so documents are independent."""
    stop_words = LANGUAGES[language].stop_words
    counts = count_terms(text, lambda w: () if w.lower() in stop_words else (lemma(w, language),))
    return {
        term: (1 + log(count)) * rarity(term, language)
        for term, count in counts.items()
        if 1 < len(term) <= LONGEST_WORD and term[0].isalpha() and term.lower() not in stop_words
    }


def top_lemmas(text: str, language: str, count: int) -> list[str]:
    """The lemmas with the highest TF-IDF, in the order of their first use."""
    weights = tfidf(text, language)
    best = {*heapq.nlargest(count, weights, key=weights.__getitem__)}
    return [term for term in weights if term in best]


def hash_vectors(bags: Sequence[Mapping[str, float]]) -> Floats:
    """Unit vectors by the hashing trick. A term's key gives its column and its sign."""
    vectors = np.zeros((len(bags), HASHED_WIDTH), np.float32)
    for vector, bag in zip(vectors, bags, strict=True):
        for term, weight in bag.items():
            rest, column = divmod(key(term), HASHED_WIDTH)
            vector[column] += weight if rest % 2 else -weight
    return unit(vectors)
