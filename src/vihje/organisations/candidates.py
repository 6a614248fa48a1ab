"""The places in a text that may name a registered organisation, and whom each may name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from vihje.organisations.aliases import Alias, Aliases
from vihje.organisations.passage import Passage
from vihje.organisations.register import Register
from vihje.organisations.variants import Kind, Profile, Variant, profile
from vihje.text.base_form import word_class
from vihje.text.languages.legal_forms import LegalForm
from vihje.text.morphology import lemma
from vihje.text.phrases import Phrases
from vihje.text.spelling import (
    WRITTEN,
    folded,
    is_acronym,
    is_common,
    is_lower,
    reading_keys,
)
from vihje.text.words import Words

BREAK = re.compile(r"[.,;:!?()/|–—]|\n\s*\n")


class Candidate(NamedTuple):
    row: int
    variant: int
    crowd: int
    fit: int
    profile: Profile


@dataclass
class Match:
    """Some words of a passage, without any legal form beside them."""

    start: int
    end: int
    words: list[str]  # more than those from `start` to `end`, if they are an ellipsis
    forms: dict[int, LegalForm]  # by their place
    candidates: dict[int, Candidate] = field(default_factory=dict)
    alias: Alias | None = None


@dataclass
class _Text:
    """The words of a passage, or those of an ellipsis in it."""

    passage: Passage
    words: list[str]
    place: int | None = None  # of the word that stands for the ellipsis
    found: dict[tuple[int, int], Match] = field(default_factory=dict)

    def may_be_name(self, at: int) -> bool:
        return not is_lower(self.words[at]) or (
            self.place is None and self.passage.type_at(at) == "ORG"
        )

    def match(self, start: int, end: int) -> Match:
        if (start, end) not in self.found:
            forms = self.passage.forms_beside(start, end) if self.place is None else {}
            self.found[start, end] = Match(start, end, self.words[start:end], forms)
        return self.found[start, end]

    def matches(self) -> list[Match]:
        found = [match for match in self.found.values() if match.candidates or match.alias]
        if (at := self.place) is None:
            return found
        return [replace(one, start=at, end=at + 1) for one in found if one.words == self.words]


class Finder:
    def __init__(self, register: Register, aliases: Aliases) -> None:
        self.register, self.aliases = register, aliases
        self._entry = lru_cache(1 << 16)(self._look_up)
        self._lower_case = register.lower_case.data

    def __call__(self, passages: Sequence[Passage], language: str) -> list[list[Match]]:
        """The matches of each passage, overlapping ones too."""
        texts = [_Text(passage, passage.words) for passage in passages]
        texts += [_Text(passage, *one) for passage in passages for one in passage.ellipses()]
        words = Words.of((text.words for text in texts), language)
        for at, phrase, start, end, fit in _find(self.aliases.phrases, words):
            text, alias = texts[at], self.aliases.aliases[phrase]
            if alias.fits(text.words[start]) and _reads(text, start, end, alias.text):
                match = text.match(start, end)
                match.alias = alias
                for row in alias.rows:
                    known = self._entry(row)[1]
                    match.candidates[row] = Candidate(row, Variant.ALIAS, 1, fit, known)
        for at, phrase, start, end, fit in _find(self.register.phrases, words):
            text = texts[at]
            if self._lower_case[phrase] or text.may_be_name(start):
                self._add(text, start, end, phrase, fit)
        found: dict[Passage, list[Match]] = {passage: [] for passage in passages}
        for text in texts:
            found[text.passage] += text.matches()
        return list(found.values())

    def _add(self, text: _Text, start: int, end: int, phrase: int, fit: int) -> None:
        match = text.match(start, end)
        loosest = _loosest(text.passage, match)
        inside = text.place is None and text.passage.is_inside(start, end)
        for row, variant, crowd in self.register.holders_of(phrase):
            if variant > loosest:
                continue
            if row in match.candidates and match.candidates[row].variant <= variant:
                continue
            name, known = self._entry(row)
            namesake = match.forms and known.form not in (None, *match.forms.values())
            # `Veldora Kinnisvara` is not `AS Veldora`, but an agency may have a department.
            relative = inside and known.kind not in (Kind.STATE, Kind.PUBLIC)
            if relative or (namesake and variant != Variant.FORMER):
                continue
            if end - start == 1 or (
                _reads(text, start, end, name)
                and (fit == WRITTEN or _agrees(match.words[:-1], known, text.passage.language))
            ):
                match.candidates[row] = Candidate(row, variant, crowd, fit, known)

    def _look_up(self, row: int) -> tuple[str, Profile]:
        name = self.register.names[row]
        return name, profile(name, self.register.codes[row])


def _find(phrases: Phrases, words: Words) -> Iterator[tuple[int, ...]]:
    """The text, phrase, start, end and fit of each match, with places counted in that text."""
    phrase, start, end, fit = phrases.find(words, reading_keys)
    first = words.bounds[text := words.texts[start]]
    columns = text, phrase, start - first, end - first, fit
    return zip(*(column.tolist() for column in columns), strict=True)


def _loosest(passage: Passage, match: Match) -> Variant:
    """One word stands for a longer name only if it looks like the name of an organisation."""
    word, kind = match.words[0], passage.type_at(match.start)
    # `Eesti Nukuteater` is not the end of `Viljandi Nukuteater`.
    begun = passage.is_continued(match.start) and not match.forms
    if len(match.words) > 1:
        return Variant.BEGINNING if begun else Variant.END
    if kind in ("PER", "LOC") or (not kind and is_common(word, passage.language)):
        return Variant.COMPOUND
    if is_acronym(word):
        return Variant.INITIALS
    return Variant.BEGINNING if begun else Variant.END


def _reads(text: _Text, start: int, end: int, name: str) -> bool:
    """A comma or a full stop may be inside a match only if it is inside the name."""
    gaps = map(text.passage.gap, range(start + 1, end)) if text.place is None else ()
    return all(mark in name for gap in gaps if gap != " " for mark in BREAK.findall(gap))


def _agrees(words: list[str], known: Profile, language: str) -> bool:
    """Before the last word of a name, only adjectives inflect."""
    return all(
        folded(word) in known.words
        or word_class(lemma(word.lower(), language), language) == "adjective"
        for word in words
    )
