"""Converts texts to full-text index terms, and a user's search to an FTS5 query.

A term is a language code, a marker and a lemma, as in `fi=kirjasto`. The code keeps languages
apart. The columns `title` and `text` have the likeliest lemma (`=`) of each word in order, so that
phrases match in any inflection. The column `loose` has alternative lemmas (`~`), each preceded by
the previous word's term, compound parts (`+`), and the lemmas of capitalised words (`^`).
"""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from vihje.archive.lemmas import is_base_form, lemmas
from vihje.errors import VihjeError
from vihje.text.languages import LANGUAGES
from vihje.text.spelling import folded
from vihje.text.tokens import WORD, normalise_word

START = "_"  # stands for the previous word at the start of a text
MAX_WORDS = 50
SNIPPET, LEAD = 280, 70  # characters in all, and before the first match
CLAUSE = re.compile(r'(?:(?<!\S)(-))?(?:["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+))')
_SPECIAL = re.compile(r"[^\w.,]")  # FTS5 would split at these, or read them as syntax


class Terms(NamedTuple):
    first: str
    others: tuple[str, ...]
    loose: tuple[str, ...]


def known_language(language: str | None) -> str:
    """Return the language if it is supported, or else English, whose rules change words least."""
    return language if language in LANGUAGES else "en"


@lru_cache(maxsize=1 << 17)
def terms_of(word: str, language: str) -> Terms:
    whole, parts = lemmas(word, language)
    loose = _prefixed(language, "+", parts) + _prefixed(language, "^", whole * word[0].isupper())
    return Terms(_prefixed(language, "=", whole[:1])[0], _prefixed(language, "~", whole[1:]), loose)


def index_terms(title: str, text: str, language: str | None) -> list[str]:
    """Return the values of the index columns `title`, `text` and `loose`."""
    language, columns, loose = known_language(language), [], dict[str, None]()
    for part in title, text:
        words = [terms_of(word, language) for word in WORD.findall(part)]
        firsts = [word.first for word in words]
        pairs = zip([START, *firsts], words, strict=False)
        loose |= {f"{before} {term}": None for before, word in pairs for term in word.others}
        loose |= {term: None for word in words for term in word.loose}
        columns.append(" ".join(firsts))
    return [*columns, " ".join(loose)]


@dataclass(frozen=True)
class Clause:
    """A word or a quoted phrase, which a text must have, or must lack."""

    words: tuple[str, ...]
    is_quoted: bool
    is_wanted: bool

    @classmethod
    def parse(cls, query: str) -> list[Self]:
        clauses: list[Self] = []
        for minus, phrase, bare in CLAUSE.findall(query):
            if words := WORD.findall(phrase or bare):
                clauses.append(cls(tuple(words), bool(phrase), not minus))
        if sum(len(clause.words) for clause in clauses) > MAX_WORDS:
            raise VihjeError(f"The search has more than {MAX_WORDS} words. Leave some out.")
        return clauses

    def expression(self, languages: Collection[str]) -> str:
        """Return the clause as an FTS5 expression, with all user input inside quotes."""
        choices = []
        for language in languages:
            before, last, _ = _query_terms(self, language)
            for term in last:
                if term[len(language)] == "~" and len(before) > 1:
                    choices.append(f'("{" ".join(before)}" AND "{before[-1]} {term}")')
                else:
                    choices.append(f'"{" ".join([*before, term])}"')
        return f"({' OR '.join(choices)})"

    def matches(self, text: str, language: str) -> Iterator[tuple[int, int]]:
        before, last, prefilter = _query_terms(self, language)
        window = deque[re.Match[str]](maxlen=len(self.words))
        for word in WORD.finditer(text):
            window.append(word)
            if prefilter.search(word[0] if word[0].isalpha() else normalise_word(word[0])):
                *earlier, own = (terms_of(one[0], language) for one in window)
                is_there = not {own.first, *own.others, *own.loose}.isdisjoint(last)
                if is_there and [one.first for one in earlier] == before:
                    yield window[0].start(), word.end()


@lru_cache(maxsize=256)
def _query_terms(clause: Clause, language: str) -> tuple[list[str], list[str], re.Pattern[str]]:
    """Return the terms of the leading words, the last word's possible terms, and a prefilter.

    The prefilter is a regular expression for words that could match the last one. Only those are
    lemmatised for snippets, because lemmatising every hit would take longer than the search.
    """
    *before, word = clause.words
    written, forms = folded(word), lemmas(word, language)[0]
    stop_words = LANGUAGES[language].stop_words
    is_capitalised = word[0].isupper() and word.istitle()
    is_name = is_capitalised and (clause.is_quoted or forms[0] in stop_words - {written})
    if is_name and not before:  # the company Jolla, and not a form of `joka`
        marks, forms = "^", [form for form in forms if form not in stop_words]
    else:
        marks = "=~" if before or clause.is_quoted else "=~+"
    is_base = is_base_form(written, language) or is_base_form(word, language)  # the name Nokia
    forms = [written] if is_base else [*dict.fromkeys([*forms, written])]
    last = [term for mark in marks for term in _prefixed(language, mark, forms)]
    starts = [rf"\b{re.escape(form[: 1 + (len(form) > 4)])}" for form in forms]  # `työ`, `töitä`
    parts = [re.escape(form[:3]) for form in forms if "+" in marks and len(form) > 2]
    prefilter = re.compile("|".join(starts + parts), re.IGNORECASE)
    return [terms_of(one, language).first for one in before], last, prefilter


@dataclass(frozen=True)
class Snippet:
    """A piece of a text, and the offsets in that piece of what was searched for."""

    text: str
    matches: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str, language: str | None, clauses: Sequence[Clause]) -> Self:
        language, wanted = known_language(language), [one for one in clauses if one.is_wanted]
        firsts = filter(None, (next(clause.matches(text, language), None) for clause in wanted))
        at = min(firsts, default=(0, 0))[0]
        start = 0 if at < 2 * LEAD else text.find(" ", at - LEAD, at) + 1 or at
        end = start + SNIPPET
        end = len(text) if end >= len(text) else max(text.rfind(" ", at, end), end - LEAD)
        piece = "… " * (start > 0) + " ".join(text[start:end].split()) + " …" * (end < len(text))
        matches = list[tuple[int, int]]()
        for span in sorted(span for one in wanted for span in one.matches(piece, language)):
            if not matches or span[0] >= matches[-1][1]:
                matches.append(span)
        return cls(piece, matches)


def _prefixed(language: str, mark: str, forms: Sequence[str]) -> tuple[str, ...]:
    start = language + mark
    return tuple([start + (form if form.isalnum() else _SPECIAL.sub("", form)) for form in forms])
