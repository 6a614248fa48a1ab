"""Candidate generation: the places in a text that may name a registered organisation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from vihje.organisations.knowledge_base import Alias, Entity, KnowledgeBase
from vihje.organisations.passage import Passage
from vihje.organisations.variants import Kind, Variant
from vihje.text.base_form import word_class
from vihje.text.languages.legal_forms import HOUSING_FORMS, LegalForm
from vihje.text.languages.organisations import COUNTRIES, MUNICIPALITIES, SITES
from vihje.text.morphology import lemma
from vihje.text.phrases import PhraseMatcher
from vihje.text.spelling import WRITTEN, folded, is_acronym, is_common, is_lower, reading_keys
from vihje.text.words import WordBatch

PUNCTUATION = re.compile(r"[.,;:!?()/|–—]|\n\s*\n")


class Candidate(NamedTuple):
    row: int
    entity: Entity
    variant: int
    ambiguity: int
    match_type: int  # WRITTEN, KNOWN or GUESSED, from `text.spelling`

    @property
    def is_well_known(self) -> bool:
        """Whether it matched by an alias, or by the name of a Finnish public limited company."""
        is_listed = "Oyj" in self.entity.forms and self.variant <= Variant.TRIMMED
        return is_listed or self.variant == Variant.ALIAS

    @property
    def drops_country(self) -> bool:
        """Whether the match omits a country, as `Telmira` does for `Telmira Eesti AS`."""
        return self.variant == Variant.TRIMMED and self.entity.parsed.words[-1] in COUNTRIES

    @property
    def is_minor(self) -> bool:
        """Whether it is too small to have units. A Finnish `Oy` may be of any size."""
        return self.entity.parsed.kind != Kind.LARGE and "Oy" not in self.entity.forms


@dataclass
class Match:
    """A span of words that may name an organisation, without any legal form beside it."""

    start: int
    end: int
    words: list[str]  # for an ellipsis, the expanded words rather than those in the span
    forms: dict[int, LegalForm]  # the legal forms beside it, by word index
    candidates: dict[int, Candidate] = field(default_factory=dict)
    alias: Alias | None = None
    # Possible parents, whose name is only a part of a longer name here.
    groups: list[Candidate] = field(default_factory=list)
    other_forms: list[Candidate] = field(default_factory=list)  # ruled out by their legal form


@dataclass
class _Segment:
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
        found = [*self.found.values()]
        if (at := self.place) is None:
            return found
        return [replace(one, start=at, end=at + 1) for one in found if one.words == self.words]

    def is_inside(self, match: Match) -> bool:
        return self.place is None and self.passage.is_inside(match.start, match.end)

    def is_punctuated_as(self, start: int, end: int, name: str) -> bool:
        """A comma or a full stop may be inside a match only if it is inside the name."""
        gaps = map(self.passage.gap, range(start + 1, end)) if self.place is None else ()
        return all(mark in name for gap in gaps if gap != " " for mark in PUNCTUATION.findall(gap))


def generate_candidates(
    knowledge_base: KnowledgeBase, passages: Sequence[Passage], language: str
) -> list[list[Match]]:
    """The matches of each passage, overlapping ones too."""
    register, entity = knowledge_base.register, knowledge_base.entity
    segments = [_Segment(passage, passage.words) for passage in passages]
    segments += [_Segment(passage, *one) for passage in passages for one in passage.ellipses()]
    words = WordBatch.of((segment.words for segment in segments), language)
    for at, phrase, start, end, match_type in _find(knowledge_base.alias_phrases, words):
        segment, alias = segments[at], knowledge_base.aliases[phrase]
        if alias.fits(segment.words[start]) and segment.is_punctuated_as(start, end, alias.text):
            match = segment.match(start, end)
            match.alias = alias
            for row in alias.rows:
                _add(segment, match, Candidate(row, entity(row), Variant.ALIAS, 1, match_type))
    lower_case = register.lower_case.data
    for at, phrase, start, end, match_type in _find(register.phrases, words):
        if lower_case[phrase] or segments[at].may_be_name(start):
            match = segments[at].match(start, end)
            loosest = _loosest_variant(segments[at].passage, match)
            for row, variant, ambiguity in register.entities_of(phrase):
                if variant <= loosest:
                    candidate = Candidate(row, entity(row), variant, ambiguity, match_type)
                    if _is_valid_form(segments[at], match, candidate):
                        _add(segments[at], match, candidate)
    found: dict[Passage, list[Match]] = {passage: [] for passage in passages}
    for segment in segments:
        found[segment.passage] += segment.matches()
    return list(found.values())


def _add(segment: _Segment, match: Match, candidate: Candidate) -> None:
    row, entity, variant, *_ = candidate
    if row in match.candidates and match.candidates[row].variant <= variant:
        return
    forms = {form.abbreviation for form in match.forms.values()}
    if segment.passage.language == "en":
        forms.discard("Ltd")  # English uses it for any legal form
    is_public = entity.parsed.kind in (Kind.STATE, Kind.PUBLIC)
    if variant == Variant.ALIAS and match.alias and match.alias.is_users:
        match.candidates[row] = candidate
    elif not is_public and segment.passage.is_before(match.end, MUNICIPALITIES):
        return
    elif not is_public and segment.is_inside(match):
        # `Veldora Kinnisvara` is not `AS Veldora`, but an agency may have a department.
        match.groups.append(candidate)
    elif forms and entity.forms and not forms & entity.forms and variant != Variant.FORMER:
        match.other_forms.append(candidate)
    elif forms or entity.parsed.form not in HOUSING_FORMS:
        match.candidates[row] = candidate


def _find(phrases: PhraseMatcher, words: WordBatch) -> Iterator[tuple[int, ...]]:
    """Yield each match's text index, phrase, start, end and type. Positions are in that text."""
    phrase, start, end, match_type = phrases.find(words, reading_keys)
    first = words.indptr[text := words.texts[start]]
    columns = text, phrase, start - first, end - first, match_type
    return zip(*(column.tolist() for column in columns), strict=True)


def _loosest_variant(passage: Passage, match: Match) -> Variant:
    """One word stands for a longer name only if it looks like the name of an organisation."""
    word, kind = match.words[0], passage.type_at(match.start)
    if len(match.words) == 1:
        if kind in ("PER", "LOC") or (not kind and is_common(word, passage.language)):
            return Variant.COMPOUND
        if passage.is_before(match.end, SITES):  # as in `Kadrina tehas`
            return Variant.COMPOUND
        if is_acronym(word):
            return Variant.INITIALS
    # `Eesti Nukuteater` is not the end of `Viljandi Nukuteater`.
    is_continued = passage.is_continued(match.start) and not match.forms
    return Variant.BEGINNING if is_continued else Variant.END


def _is_valid_form(segment: _Segment, match: Match, candidate: Candidate) -> bool:
    """Whether the words can be a form of the name. Before its last word only adjectives inflect."""
    _, entity, variant, _, match_type = candidate
    if len(match.words) == 1:  # `Aktia` is a bank's alias, and so no form of the abbreviation `AKT`
        return not match.alias or variant not in (Variant.BRAND, Variant.INITIALS)
    language = segment.passage.language
    is_tagged = segment.passage.type_at(match.start) == "ORG"
    if variant == Variant.BEGINNING and is_lower(match.words[-1]) and not is_tagged:
        return False  # `Tallinna vanalinn` is no short form of `Tallinna Vanalinna Galerii OÜ`
    is_inflected = match_type != WRITTEN and variant not in (Variant.FORMER, Variant.BRAND)
    return segment.is_punctuated_as(match.start, match.end, entity.name) and all(
        word_class(lemma(word.lower(), language), language) == "adjective"
        for word in match.words[:-1]
        if is_inflected and folded(word) not in entity.parsed.words
    )
