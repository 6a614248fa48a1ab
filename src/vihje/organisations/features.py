"""The evidence for and against a link, as numbers for the scorer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from math import log
from typing import Any, NamedTuple

from vihje.organisations.candidates import Match
from vihje.organisations.passage import Passage
from vihje.organisations.variants import Kind, Variant
from vihje.text.frequency import rarity
from vihje.text.languages.organisations import BUSINESS_WORDS, COUNTRIES, DESCRIPTORS
from vihje.text.morphology import lemma
from vihje.text.spelling import GUESSED, is_acronym, is_common

NEAR, FAR = 3, 40  # how many words back a country still tells whose a company, or an agency, is
LONG_NAME = 30  # letters, which are no coincidence even in lower case
AROUND = 8  # the words on either side that tell whether the talk is of business
_COUNTRY = COUNTRIES
_VARIANTS = [[variant == other for other in Variant] for variant in Variant]
_KINDS = [[kind == other for other in Kind] for kind in Kind]
# A legal form makes any word a name.
_BESIDE_A_FORM: dict[str, Any] = {"organisation": True, "rarity": 1.0} | dict.fromkeys(
    ["untagged", "person", "surname", "place", "acronym", "single", "common", "proper"], False
)


class Context(NamedTuple):
    """What the text says of a match, whoever the candidate is."""

    organisation: bool  # the tagger found one that begins and ends here
    untagged: bool
    person: bool
    surname: bool  # of someone whom the text names in full
    place: bool
    other_name: bool  # a product or an event
    inside: bool  # of a longer name, by the tagger
    overruns: bool  # the tagger's name ends before the match does
    followed: bool  # by another capitalised word
    preceded: bool
    nested: bool  # in a longer match
    introduced: bool  # as by `ehitusfirma`
    business: bool
    acronym: bool
    single: bool
    common: bool
    proper: bool  # the dictionary has it as a place or a person
    # These count only together with what the candidate is.
    lower_case: bool  # at its end
    rarity: float


def features(passage: Passage, matches: Sequence[Match]) -> list[list[float]]:
    """A row of features for each candidate of each match."""
    inner = {
        (start, end)
        for match in matches
        if len(match.words) > 1
        and any(one.variant < Variant.BEGINNING for one in match.candidates.values())
        for start in range(match.start, match.end)
        for end in range(start + 1, match.end + 1)
        if end - start < match.end - match.start
    }
    contexts = (_context(passage, match, (match.start, match.end) in inner) for match in matches)
    return [row for pair in zip(matches, contexts, strict=True) for row in _rows(passage, *pair)]


def _context(passage: Passage, match: Match, nested: bool) -> Context:
    start, end, language = match.start, match.end, passage.language
    first, last = passage.tags.get(start), passage.tags.get(end - 1)
    kind = first.name.type if first and first is last else None
    inside = passage.is_inside(start, end)
    own = [_word(word, language) for word in match.words]
    around = (*passage.words[max(start - AROUND, 0) : start], *passage.words[end : end + AROUND])
    return Context(
        organisation=kind == "ORG" and not inside,
        untagged=not first,
        person=kind == "PER",
        surname=len(own) == 1 and passage.is_surname(start),
        place=kind == "LOC",
        other_name=kind not in (None, "ORG", "PER", "LOC"),
        inside=inside,
        overruns=bool(first) and first is not last,
        followed=passage.is_followed(end) and passage.type_at(end) not in ("PER", "LOC"),
        preceded=passage.is_preceded(start),
        nested=nested,
        introduced=passage.is_introduced(start),
        business=any(word.business for word in map(_word, around, repeat(language))),
        acronym=len(own) == 1 and is_acronym(match.words[0]),
        single=len(own) == 1,
        lower_case=match.words[-1].islower(),
        common=all(word.common for word in own),
        proper=all(word.proper for word in own),
        rarity=max(word.rarity for word in own),
    )


def _rows(passage: Passage, match: Match, context: Context) -> Iterator[list[float]]:
    whole = {
        one.entity.parsed.kind for one in match.candidates.values() if one.variant <= Variant.WHOLE
    }
    bounded = not (context.preceded or context.followed)
    near = _country(passage, match.start, NEAR)
    for _, entity, variant, crowd, fit in match.candidates.values():
        known = entity.parsed
        alias, formed = variant == Variant.ALIAS, known.form in match.forms.values()
        seen = context._replace(**_BESIDE_A_FORM) if formed and bounded else context
        state, small = known.kind == Kind.STATE, known.kind == Kind.SMALL and not alias
        company = small or (known.kind == Kind.LARGE and not alias)
        official = alias or known.kind in (Kind.STATE, Kind.PUBLIC)
        partial = variant in (Variant.BEGINNING, Variant.END)
        country = _country(passage, match.start, FAR) if state and not seen.acronym else near
        home = known.language or passage.language
        foreign = country not in (None, home) and not alias
        yield [
            *seen[:-2],
            *_VARIANTS[variant],
            *_KINDS[Kind.STATE if alias else known.kind],
            formed,
            fit == GUESSED,
            log(crowd),
            bool(match.alias) and not alias,
            variant > Variant.WHOLE and bool(whole - {Kind.SMALL}),
            variant > Variant.WHOLE and bool(whole) and small,
            home not in (passage.language, country) and not formed,
            foreign and state,
            foreign and near is not None,
            foreign and not state,
            state and seen.preceded,
            company * seen.rarity,
            (variant > Variant.FORMER and not company) * seen.rarity,
            company and seen.lower_case,
            known.kind == Kind.ASSOCIATION and not alias and seen.lower_case,
            official and not seen.organisation and not seen.inside,
            (not company) * min(sum(map(len, match.words)) / LONG_NAME, 1),
            company and seen.untagged,
            company and seen.business,
            company and seen.single and seen.common,
            seen.place and not seen.common,
            small and seen.acronym,
            small and variant > Variant.BRAND,
            partial and seen.single,
            partial and seen.common,
            partial and seen.acronym,
            variant == Variant.INITIALS and state and crowd == 1,
            alias and seen.common and not (seen.organisation or seen.lower_case),
        ]


class _Word(NamedTuple):
    business: bool
    common: bool
    proper: bool
    rarity: float
    country: str | None


@lru_cache(maxsize=1 << 16)
def _word(word: str, language: str) -> _Word:
    base = lemma(word.lower(), language)
    lower, common = base.lower(), is_common(word, language)
    return _Word(
        business=lower.endswith(DESCRIPTORS + BUSINESS_WORDS),
        common=common,
        proper=common and base != lower,
        rarity=rarity(lower, language),
        country=_COUNTRY.get(word.lower(), _COUNTRY.get(lower)),
    )


def _country(passage: Passage, start: int, reach: int) -> str | None:
    """The country that was named last, by its language if that is one of ours."""
    for word in reversed(passage.words[max(start - reach, 0) : start]):
        if (country := _word(word, passage.language).country) is not None:
            return country
    return None
