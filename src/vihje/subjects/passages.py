"""Long documents, for a model that was trained on shorter ones.

A ranker is sound only on texts like those it has seen. So a long text is cut into passages of
such a length, and their scores are pooled.
"""

import re
from collections.abc import Iterable

import numpy as np

from vihje.learning.arrays import concat_ranges
from vihje.learning.sparse import Csr
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import words_of
from vihje.text.words import WordBatch

LONG = 5000  # characters from which a text may have references and parts in other languages
_HEADINGS = "|".join(sorted(word for known in LANGUAGES.values() for word in known.references))
_REFERENCES = re.compile(rf"^[\d.#* \t]{{0,8}}(?:{_HEADINGS})[:* \t\r]*$", re.I | re.M)
_BLOCK = re.compile(r".{1,600}\S{0,100}+(?:-\r?\n\S{1,100}+)?", re.S)
OPENING = 100  # words by which a passage's claim to be the opening has faded to a quarter


def content_words(text: str, language: str) -> list[str]:
    """The words of a text, less its list of references and its parts in other languages."""
    if len(text) > LONG:
        if references := _REFERENCES.search(text, len(text) // 2):
            text = text[: references.start()]
        blocks = _BLOCK.findall(text)
        text = "".join(b for b in blocks if identify(b, [language]) == language) or text
    return words_of(text)


def read(texts: Iterable[str], language: str) -> WordBatch:
    return WordBatch.of((content_words(text, language) for text in texts), language)


def split(words: WordBatch, usual: int) -> tuple[WordBatch, Csr]:
    """The passages, and for each text the share of each passage in its score.

    Half goes to the opening, where the title and abstract are, and half evenly to all.
    """
    lengths = np.diff(words.indptr)
    counts = np.where(lengths > 4 * usual, -(-lengths // usual), 1)
    texts = np.repeat(np.arange(len(words)), counts)
    places = concat_ranges(np.zeros_like(counts), counts) * lengths[texts] // counts[texts]
    indptr = np.append(words.indptr[texts] + places, len(words.words))
    fading = (1 + places / OPENING) ** -2.0
    shares = (fading / np.bincount(texts, fading)[texts] + 1 / counts[texts]) / 2
    table = Csr.from_coo(texts, np.arange(len(texts)), shares, (len(words), len(texts)))
    return WordBatch(words.words, indptr, words.language), table
