"""Lemmas, stems and the parts of compounds."""

from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer

from vihje.text.dictionary import dictionary
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import normalise_word

LONGEST_WORD = 60  # a longer token is not a real word, and is left as it is
SHORTEST_PART = 3


class Analysis(NamedTuple):
    """The forms by which a word is matched, in lower case and without hyphens."""

    lemma: str
    stem: str
    lemma_stem: str
    splits: list[tuple[str, str]]


@lru_cache(maxsize=1 << 13)  # holds about one batch's new words, which several layers need
def analyse(word: str, language: str) -> Analysis:
    word = normalise_word(word).lower()[: LONGEST_WORD + 1]
    base = _lemma(word, language).lower()
    splits = split_compound(base, language)
    word, base = word.partition(":")[0].replace("-", ""), base.replace("-", "")
    stemmed = _stemmer(language).stemWord
    return Analysis(base, stemmed(word), stemmed(base), splits)


@lru_cache(maxsize=1 << 16)
def lemma(word: str, language: str) -> str:
    """The base form: `kirjastoissa` is `kirjasto`, `Turun` is `Turku` and `UPM:n` is `UPM`."""
    word = normalise_word(word)
    return word if word.isupper() and len(word) <= 4 else _lemma(word, language)


def stem(word: str, language: str) -> str:
    """The Snowball stem of a plain word in lower case."""
    stemmed: str = _stemmer(language).stemWord(word)
    return stemmed


def split_compound(base: str, language: str) -> list[tuple[str, str]]:
    """Each way to read a lower-case lemma as two: `kaupunginkirjasto` is `kaupunki`, `kirjasto`."""
    if len(base) > LONGEST_WORD:
        return []
    known = dictionary(language)
    first, hyphen, last = base.rpartition("-")
    if hyphen:
        modifier = (known.get(first) or first).lower().replace("-", "")
        return [(modifier, last), *split_compound(last, language)]
    if not LANGUAGES[language].compounds:
        return []
    splits = []
    for first in known.prefixes(base[:-SHORTEST_PART]):
        if len(first) >= SHORTEST_PART and known.is_lemma(head := base[len(first) :]):
            modifier = known.get(first) or first
            if len(modifier) >= SHORTEST_PART:
                splits.append((modifier.lower(), head))
    return splits


def _lemma(word: str, language: str) -> str:
    if len(word) > LONGEST_WORD or not word[-1:].isalpha():
        return word
    known, lower = dictionary(language), word.lower()
    if found := known.get(word) or (lower != word and known.get(lower)):
        return found
    if ":" in word:
        return word.partition(":")[0]
    start, hyphen, last = word.rpartition("-")
    if hyphen:
        return f"{start}-{_lemma(last, language)}"
    if LANGUAGES[language].compounds and len(lower) == len(word):
        for cut in range(SHORTEST_PART, len(word) - 4):  # lemmatise the longest known last part
            if found := known.get(lower[cut:]):
                return word[:cut] + found.lower()
    return word


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(LANGUAGES[language].name, 0)
