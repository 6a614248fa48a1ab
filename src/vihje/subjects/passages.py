"""Long documents, for a model that was trained on shorter ones.

A ranker is reliable only on texts like its training data. So a long text is cut into passages of
such a length, and their scores are pooled.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from vihje.learning.sparse import Csr
from vihje.subjects.outline import has_title_page, outline
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import words_of
from vihje.text.words import WordBatch

LONG = 5000  # characters from which a text may have references and parts in other languages
TITLE, OPENING = 25, 200  # words
WEIGHTS = {"title": 0.15, "keywords": 0.15, "headings": 0.1, "opening": 0.3, "body": 0.4}
_HEADINGS = "|".join(sorted(word for known in LANGUAGES.values() for word in known.references))
_REFERENCES = re.compile(rf"^[\d.#* \t]{{0,8}}(?:{_HEADINGS})[:* \t\r]*$", re.I | re.M)
_BLOCK = re.compile(r".{1,600}\S{0,100}+(?:-\r?\n\S{1,100}+)?", re.S)


def content_words(text: str, language: str) -> list[str]:
    """The words of a text, less its title page, its references and parts in other languages."""
    is_long = len(text) > LONG
    text = _without_references(text) if is_long else text
    text = outline(text, language).text if has_title_page(text, language) else text
    return words_of(_in_language(text, language) if is_long else text)


def read(texts: Iterable[str], language: str) -> WordBatch:
    return WordBatch.of((content_words(text, language) for text in texts), language)


def split(texts: Iterable[str], language: str, length: int) -> tuple[WordBatch, Csr]:
    """Passages of about `length` words, and for each text the weights of its passages."""
    parts = [[*_passages(text, language, length)] for text in texts]
    rows = np.repeat(np.arange(len(parts)), [*map(len, parts)])
    weights = np.array([weight for own in parts for _, weight in own])
    weights /= np.bincount(rows, weights)[rows]
    table = Csr.from_coo(rows, np.arange(len(rows)), weights, (len(parts), len(rows)))
    return WordBatch.of((words for own in parts for words, _ in own), language), table


def _passages(text: str, language: str, length: int) -> Iterator[tuple[list[str], float]]:
    if len(words := words_of(text)) <= 4 * length:
        yield content_words(text, language), 1.0
        return
    if len(text) > LONG:
        parts = outline(_without_references(text), language)
        words = words_of(_in_language(parts.text, language))
        summaries = {
            "title": words_of(parts.title)[:TITLE],
            "keywords": words_of(parts.keywords)[:length],
            "headings": words_of(parts.headings)[: 2 * length],
        }
        for name, own in summaries.items():
            if own and identify(" ".join(own), [language]) == language:
                yield own, WEIGHTS[name]
    for name, own in ("opening", words[: max(length, OPENING)]), ("body", words):
        count = max(round(len(own) / length), 1)
        for start, end in pairwise(np.linspace(0, len(own), count + 1, dtype=int).tolist()):
            yield own[start:end], WEIGHTS[name] / count


def _without_references(text: str) -> str:
    references = _REFERENCES.search(text, len(text) // 2)
    return text[: references.start()] if references else text


def _in_language(text: str, language: str) -> str:
    blocks = _BLOCK.findall(text)
    return "".join(block for block in blocks if identify(block, [language]) == language) or text
