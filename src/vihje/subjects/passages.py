"""Long documents, for a model that was trained on shorter ones.

A ranker is sound only on texts like those it has seen. So a long text is cut into passages of
such a length, and their scores are pooled.
"""

import re

import numpy as np

from vihje.learning.sparse import Sparse, bounds_of, ranges
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import WORD
from vihje.text.words import Words

LONG = 5000  # characters from which a text may have references and parts in other languages
_HEADINGS = "|".join(sorted(word for known in LANGUAGES.values() for word in known.references))
_REFERENCES = re.compile(rf"^[\d.#* \t]{{0,8}}(?:{_HEADINGS})[:* \t\r]*$", re.I | re.M)
_BLOCK = re.compile(r".{1,600}\S{0,100}+(?:-\r?\n\S{1,100}+)?", re.S)
OPENING, POWER, FADE = 60, 2.0, 2.0


def own_words(text: str, language: str) -> list[str]:
    """The words of a text, less its list of references and its parts in other languages."""
    if len(text) > LONG:
        if references := _REFERENCES.search(text, len(text) // 2):
            text = text[: references.start()]
        blocks = _BLOCK.findall(text)
        text = "".join(b for b in blocks if identify(b, [language]) == language) or text
    return WORD.findall(text)


def split(words: Words, longest: int, usual: int) -> tuple[Words, Sparse]:
    """The passages, and for each text the share of each passage in its score."""
    lengths = np.diff(words.bounds)
    counts = np.where(lengths > longest, -(-lengths // usual), 1)
    texts = np.repeat(np.arange(len(words)), counts)
    places = ranges(np.zeros_like(counts), counts) * lengths[texts] // counts[texts]
    passages = Words(
        words.words, np.append(words.bounds[texts] + places, len(words.words)), words.language
    )
    weights = (1 + places / OPENING) ** -FADE
    shares = Sparse(bounds_of(counts), np.arange(len(texts), dtype=np.int32), weights, len(texts))
    return passages, shares.weighted(weights / shares.sums(weights)[texts])


def pool(shares: Sparse, scores: Sparse, count: int) -> Sparse:
    """A power mean, in which a concept need not fill every passage to score well."""
    pooled = shares.best(scores.weighted(scores.values**POWER), count)
    return pooled.weighted(pooled.values ** (1 / POWER))
