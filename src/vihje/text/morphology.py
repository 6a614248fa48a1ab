"""Lemmas, stems and the parts of compounds."""

import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer

from vihje.text.languages import LANGUAGES
from vihje.text.tokens import plain

LONGEST_WORD = 60  # anything longer is a blob, and is left as it is
SHORTEST_PART = 3
_loading = threading.Lock()


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Word forms and their lemmas. The first use on a machine compiles them, in some seconds."""
    from simplemma.strategies import TrieDictionaryFactory

    with _loading:
        return TrieDictionaryFactory().get_dictionary(language)


def look_up(word: str, language: str) -> str | None:
    """The dictionary's lemma, whichever case the word is written in."""
    known, lower = dictionary(language), word.lower()
    return known.get(lower) or known.get(lower.capitalize())


@lru_cache(maxsize=1 << 16)
def lemma(word: str, language: str) -> str:
    """The base form: `kirjastoissa` is `kirjasto`, `Turun` is `Turku` and `UPM:n` is `UPM`."""
    word = plain(word)
    if len(word) > LONGEST_WORD or not word[-1:].isalpha():
        return word
    if ":" in word:
        return word.partition(":")[0]
    if word.isupper() and len(word) <= 4:
        return word
    if found := dictionary(language).get(word) or look_up(word, language):
        return found
    start, hyphen, last = word.rpartition("-")
    if hyphen:
        return f"{start}-{lemma(last, language)}"
    if LANGUAGES[language].compounds:
        for cut in range(SHORTEST_PART, len(word) - 4):  # the longest known ending inflects
            if found := dictionary(language).get(word[cut:].lower()):
                return word[:cut] + found.lower()
    return word


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(LANGUAGES[language].name, 0)


def stem(word: str, language: str) -> str:
    """The Snowball stem of a plain word in lower case."""
    stemmed: str = _stemmer(language).stemWord(word)
    return stemmed


def compound_parts(base: str, language: str) -> list[str]:
    """The lemmas within a lower-case lemma: `kaupunginkirjasto` is `kaupunki` and `kirjasto`."""
    if "-" in base:
        return [part for piece in base.split("-") for part in compound_parts(piece, language)]
    if LANGUAGES[language].compounds and len(base) <= LONGEST_WORD:
        known = dictionary(language)
        for cut in range(SHORTEST_PART, len(base) - SHORTEST_PART):
            head = base[cut:]
            if known.get(head) == head and (first := look_up(base[:cut], language)):
                return [first.lower(), head]
    return [base]


class Analysis(NamedTuple):
    """The forms by which a word is matched, in lower case and without hyphens."""

    lemma: str
    stem: str
    lemma_stem: str
    parts: list[str]  # empty unless it is a compound


@lru_cache(maxsize=1 << 16)
def analyse(word: str, language: str) -> Analysis:
    word = plain(word).lower()[: LONGEST_WORD + 1]
    base = lemma(word, language).lower()
    parts = compound_parts(base, language)
    word, base = word.partition(":")[0].replace("-", ""), base.replace("-", "")
    return Analysis(base, stem(word, language), stem(base, language), parts if parts[1:] else [])
