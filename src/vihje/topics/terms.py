"""Texts as weighted terms, and those as vectors that need no table of terms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from vihje.encoders.weights import Floats
from vihje.text.frequency import key, rarity
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import lemma
from vihje.text.tokens import WORD
from vihje.topics.algebra import unit

WIDTH = 1 << 13


def tfidf(text: str, language: str) -> dict[str, float]:
    """Rarity in general text stands for IDF, so that a document is judged alone."""
    counts = Counter(lemma(word, language).lower() for word in WORD.findall(text))
    return {
        term: (1 + log(count)) * rarity(term, language)
        for term, count in counts.items()
        if len(term) > 2 and term[0].isalpha() and term not in LANGUAGES[language].stop_words
    }


def hashed(bags: Sequence[Mapping[str, float]]) -> Floats:
    """Unit vectors. A term's key gives its column and a sign, so collisions cancel on average."""
    vectors = np.zeros((len(bags), WIDTH), np.float32)
    for vector, bag in zip(vectors, bags, strict=True):
        for term, weight in bag.items():
            rest, column = divmod(key(term), WIDTH)
            vector[column] += weight if rest % 2 else -weight
    return unit(vectors)
