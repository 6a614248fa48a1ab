"""A document as words, with what the tagger and the punctuation say of each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from vihje.document import Document, Name, Span
from vihje.text.languages import LANGUAGES
from vihje.text.languages.legal_forms import HOUSING_FORMS, LEGAL_FORMS, LegalForm
from vihje.text.languages.organisations import AGENCIES, COUNTRIES, DESCRIPTORS, HOME_COUNTRY
from vihje.text.morphology import lemma
from vihje.text.spelling import folded, is_common, is_lower, legal_form, readings
from vihje.text.tokens import word_matches

QUOTES = "\"'„“”«»"
JOINED = re.compile(rf"[{QUOTES}]?[^\S\n]*\n?[^\S\n]*[{QUOTES}]?")
SENTENCE_START = re.compile(rf"[.!?…:\n]|\s[{QUOTES}]$")
HANGING = re.compile(r"-,?\s+")


class Tagged(NamedTuple):
    """A name from the tagger, with its range of words."""

    name: Name
    start: int
    end: int


class Passage:
    def __init__(self, document: Document) -> None:
        self.text, self.language = document.text, str(document.language)
        self.country = "fi" if self.language == "sv" else self.language  # the text's home country
        found = word_matches(self.text)
        self.words = [*map(re.Match.group, found)]
        self.starts, self.ends = [*map(re.Match.start, found)], [*map(re.Match.end, found)]
        self.tags: dict[int, Tagged] = {}
        for name in document.names or ():
            start, end = bisect_right(self.ends, name.start), bisect_left(self.starts, name.end)
            self.tags.update(dict.fromkeys(range(start, end), Tagged(name, start, end)))

    @cached_property
    def _surnames(self) -> set[str]:
        people = (tag for tag in self.tags.values() if tag.name.type == "PER")
        lasts = {self.words[tag.end - 1] for tag in people if tag.end - tag.start > 1}
        return {form for last in lasts for form in readings(last, self.language)}

    def is_surname(self, at: int) -> bool:
        return not self._surnames.isdisjoint(readings(self.words[at], self.language))

    def keys(self, words: list[str]) -> list[str]:
        """The folded names that these words may be a form of, the likeliest first."""
        start = [*map(folded, words[:-1])]
        return [" ".join([*start, last]) for last in readings(words[-1], self.language)]

    def country_at(self, at: int) -> str | None:
        """The country that a word names: `fi`, `et`, an empty string for any other, or None."""
        return _country(self.words[at], self.language) if 0 <= at < len(self.words) else None

    def last_country(self, start: int, window: int) -> str | None:
        before = range(start - 1, max(start - window, 0) - 1, -1)
        return next((c for c in map(self.country_at, before) if c is not None), None)

    def type_at(self, at: int) -> str | None:
        return self.tags[at].name.type if at in self.tags else None

    def gap(self, at: int) -> str:
        """The text between a word and the one before. At either end it is a paragraph break."""
        if 0 < at < len(self.words):
            return self.text[self.ends[at - 1] : self.starts[at]]
        return "\n\n"

    def joined(self, at: int) -> bool:
        """Whether only spaces or quotes separate the word from the one before it."""
        gap = self.gap(at)
        return gap == " " or (len(gap) < 20 and bool(JOINED.fullmatch(gap)))

    def is_continued(self, at: int) -> bool:
        """Whether the word directly follows a capitalised word that may be part of a name."""
        return (
            self.joined(at)
            and not is_lower(self.words[at - 1])
            and (at - 1 in self.tags or not SENTENCE_START.search(self.gap(at - 1)))
        )

    def are_common(self, words: list[str]) -> bool:
        return all(is_common(word, self.language) for word in words)

    def is_before(self, end: int, nouns: frozenset[str]) -> bool:
        """Whether a name that ends there is followed by one of these."""
        return self.joined(end) and lemma(self.words[end], self.language) in nouns

    def is_preceded(self, start: int) -> bool:
        """Whether the word before may make it a different name. `Ehitusfirma` does not."""
        return (
            self.is_continued(start)
            and self._distinguishes(start - 1)
            and not lemma(self.words[start - 1].lower(), self.language).endswith(DESCRIPTORS)
        )

    def is_followed(self, end: int) -> bool:
        return self.joined(end) and self._distinguishes(end)

    def is_inside(self, start: int, end: int) -> bool:
        """Whether the words are part of a longer name that the tagger found."""
        first, last = self.tags.get(start), self.tags.get(end - 1)
        return bool(
            (first and first.start < start and self.is_preceded(start))
            or (last and last.end > end and self.is_followed(end))
        )

    def _distinguishes(self, at: int) -> bool:
        word = self.words[at]
        return not (
            is_lower(word) or self.form_at(at) or word.lower() in HOME_COUNTRY[self.language]
        )

    def form_at(self, at: int) -> LegalForm | None:
        """`Asunto Oy` is one form in two words."""
        for first in at - 1, at:
            pair = " ".join(self.words[max(first, 0) : first + 2]).lower()
            if " " in pair and pair in LEGAL_FORMS:
                return LEGAL_FORMS[pair]
        return legal_form(self.words[at], self.language)

    def forms_beside(self, start: int, end: int) -> dict[int, LegalForm]:
        """The adjacent legal forms by word index, except those tagged as part of another name."""
        forms = {}
        for at, own in (start - 1, start), (end, end - 1):
            if self.joined(max(at, own)) and (form := self.form_at(at)):
                tag = self.tags.get(at)
                if not tag or tag is self.tags.get(own) or tag.end - tag.start == 1:
                    forms[at] = form
        if start > 1 and forms.get(start - 1) in HOUSING_FORMS and self.form_at(start - 2):
            forms[start - 2] = forms[start - 1]
        return forms

    def span(self, start: int, end: int) -> Span:
        """The span of some words, widened to balance quotation marks, as in `OÜ „Muaree“`."""
        first, last = self.starts[start], self.ends[end - 1]
        if sum(map(self.text[first:last].count, '"„“”«»')) % 2:
            if self.text[last : last + 1] in [*QUOTES]:
                last += 1
            elif self.text[first - 1 : first] in [*QUOTES]:
                first -= 1
        return Span(first, last, self.text[first:last])

    def ellipses(self) -> Iterator[tuple[list[str], int]]:
        """Expand the first name of `sise- ja kaitseministeerium` or `Tartu ja Pärnu haigla`."""
        words, conjunctions = self.words, LANGUAGES[self.language].conjunctions
        for at in [at for at, word in enumerate(words[:-1]) if word in conjunctions]:
            first = at - 1
            while HANGING.fullmatch(self.gap(first + 1)):
                endings = filter(lemma(words[at + 1], self.language).endswith, AGENCIES)
                yield from (([words[first] + ending], first) for ending in endings)
                first -= 1
            if self.joined(at) and self.joined(at + 2):
                lower = [*map(is_lower, words[at - 1 : at + 3])]
                if lower == [False, True, False, True]:
                    yield [words[at - 1], words[at + 2]], at - 1


@lru_cache(maxsize=1 << 16)
def _country(word: str, language: str) -> str | None:
    forms = [word, lemma(word, language)] if is_lower(word) else readings(word, language)
    return next((COUNTRIES[form] for form in forms if form in COUNTRIES), None)
