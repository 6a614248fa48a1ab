"""Words as the text index has them, and a user's words as a query of it.

The column `running` has one lemma a word, so that phrases match in any inflection. `loose` has the
other forms in no order: the word as written, the parts of compounds, and guesses at names.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from vihje.errors import VihjeError
from vihje.text.dictionary import dictionary
from vihje.text.languages import LANGUAGES
from vihje.text.morphology import LONGEST_WORD, analyse, split_compound
from vihje.text.spelling import folded, is_common, readings
from vihje.text.tokens import WORD, plain

GAP = "_"  # no word is this, so no phrase runs across it
LONGEST_NAME, MOST_WORDS = 4, 50
SNIPPET, LEAD = 280, 70  # characters in all, and before the first match
CLAUSE = re.compile(r'(?:(?<!\S)(-))?(?:["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»]+))')
_UNFIT = re.compile(r"[^\w.,]")  # what the index would split a term at, or read as syntax


class Forms(NamedTuple):
    lemma: str
    whole: tuple[str, ...]  # every way to read the whole word
    rest: tuple[str, ...]  # those, its parts and its less likely lemmas, without the lemma
    is_name: bool  # perhaps: then its lemma is only one guess among several


def known_language(language: str | None) -> str:
    """English rules do the least harm to a language that Vihje does not know."""
    return language if language in LANGUAGES else "en"


@lru_cache(maxsize=1 << 17)
def forms(word: str, language: str) -> Forms:
    lemma, _, _, splits = analyse(word, language)
    is_name = word[0].isupper() or (word[0].isalpha() and not is_common(word, language))
    whole = {lemma, folded(word), *(readings(word, language) if is_name else ())}
    parts = {part for split in splits for part in split}
    parts |= {
        inner for part in parts for split in split_compound(part, language) for inner in split
    }
    if not is_name and lemma != word:  # the dictionary has one lemma a form: `Sako` for `sakon`
        parts.update(filter(dictionary(language).is_lemma, readings(word, language)))
    terms = {form: _term(form) for form in sorted(whole | parts)}
    rest = tuple(term for form, term in terms.items() if form != lemma)
    return Forms(terms[lemma], tuple(terms[form] for form in terms if form in whole), rest, is_name)


def indexed(text: str, language: str | None) -> tuple[str, str]:
    """The two columns of a text."""
    language = known_language(language)
    words = [forms(word, language) for word in WORD.findall(text)]
    lemmas = [word.lemma for word in words]
    # A name inflects at its end: `Kaja Kallasele` is filed as `kaja kallas` too.
    names = {
        " ".join([*lemmas[max(at - LONGEST_NAME + 1, 0) : at], guess]): None
        for at, word in enumerate(words)
        if word.is_name
        for guess in word.whole
        if guess != word.lemma
    }
    loose = {term for word in words for term in word.rest}
    return f" {GAP} ".join([" ".join(lemmas), *names]), " ".join(sorted(loose))


@dataclass(frozen=True)
class Clause:
    """A word or a quoted phrase, which a text must have, or must lack."""

    words: list[str]
    is_phrase: bool
    is_wanted: bool

    @classmethod
    def all_in(cls, query: str) -> list[Self]:
        clauses: list[Self] = []
        for minus, phrase, bare in CLAUSE.findall(query):
            if words := WORD.findall(phrase or bare):
                clauses.append(cls(words, bool(phrase) or len(words) > 1, not minus))
        if sum(len(clause.words) for clause in clauses) > MOST_WORDS:
            raise VihjeError(f"The search has more than {MOST_WORDS} words. Leave some out.")
        return clauses

    def expression(self, languages: Collection[str]) -> str:
        """FTS5's syntax, in which nothing of the user's is outside quotes."""
        phrases = {" ".join(terms) for language in languages for terms in self._terms(language)}
        choices = " OR ".join(f'"{phrase}"' for phrase in sorted(phrases))
        return f"running : ({choices})" if self.is_phrase else f"({choices})"

    def places(self, words: Sequence[re.Match[str]], language: str) -> Iterator[tuple[int, int]]:
        """Where it is among the words of a text."""
        *first, last = (forms(word, language) for word in self.words)
        # Analysing every word of every hit would take longer than the search.
        hints = re.compile("|".join(re.escape(form[:2]) for form in last.whole), re.IGNORECASE)
        for at in range(len(first), len(words)):
            if hints.search(plain(words[at][0])):
                *before, own = (forms(w[0], language) for w in words[at - len(first) : at + 1])
                offered = own.whole if self.is_phrase else own.whole + own.rest
                follows = [word.lemma for word in before] == [word.lemma for word in first]
                if follows and any(form in offered for form in last.whole):
                    yield words[at - len(first)].start(), words[at].end()

    def _terms(self, language: str) -> Iterator[list[str]]:
        *first, last = (forms(word, language) for word in self.words)
        return ([*(word.lemma for word in first), form] for form in last.whole)


@dataclass(frozen=True)
class Snippet:
    """A piece of a text, and the offsets in that piece of what was searched for."""

    text: str
    matches: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str, language: str | None, clauses: Sequence[Clause]) -> Self:
        language, wanted = known_language(language), [one for one in clauses if one.is_wanted]
        words = list(WORD.finditer(text)) if wanted else []
        firsts = filter(None, (next(clause.places(words, language), None) for clause in wanted))
        at = min(firsts, default=(0, 0))[0]
        start = 0 if at < 2 * LEAD else text.find(" ", at - LEAD, at) + 1 or at
        end = start + SNIPPET
        end = len(text) if end >= len(text) else max(text.rfind(" ", at, end), end - LEAD)
        piece = "… " * (start > 0) + " ".join(text[start:end].split()) + " …" * (end < len(text))
        words, matches = list(WORD.finditer(piece)), list[tuple[int, int]]()
        for place in sorted(place for one in wanted for place in one.places(words, language)):
            if not matches or place[0] >= matches[-1][1]:
                matches.append(place)
        return cls(piece, matches)


def _term(form: str) -> str:
    return (form if form.isalnum() else _UNFIT.sub("", form))[:LONGEST_WORD] or GAP
