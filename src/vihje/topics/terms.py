"""Texts as weighted terms, and those as vectors that need no table of terms."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from vihje.encoders.weights import Floats
from vihje.text.frequency import key, rarity
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import LONGEST_WORD, lemma
from vihje.text.tokens import words_of
from vihje.topics.algebra import unit

WIDTH = 1 << 13


def tfidf(text: str, language: str) -> dict[str, float]:
    """Rarity in general text stands for IDF, so that a document is judged alone."""
    common = LANGUAGES[language].stop_words
    words = (word for word in words_of(text) if word.lower() not in common)
    return {
        term: (1 + log(count)) * rarity(term, language)
        for term, count in Counter(lemma(word, language) for word in words).items()
        if 1 < len(term) <= LONGEST_WORD and term[0].isalpha() and term.lower() not in common
    }


def weightiest(text: str, language: str, count: int) -> list[str]:
    """So many lemmas from the whole text, in the order of their first use."""
    weights = tfidf(text, language)
    best = {*heapq.nlargest(count, weights, key=weights.__getitem__)}
    return [term for term in weights if term in best]


def hashed(bags: Sequence[Mapping[str, float]]) -> Floats:
    """Unit vectors. A term's key gives its column and a sign, so collisions cancel on average."""
    vectors = np.zeros((len(bags), WIDTH), np.float32)
    for vector, bag in zip(vectors, bags, strict=True):
        for term, weight in bag.items():
            rest, column = divmod(key(term), WIDTH)
            vector[column] += weight if rest % 2 else -weight
    return unit(vectors)
