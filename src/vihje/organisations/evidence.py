"""The evidence for and against a link, as numbers for the scorer."""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from vihje.organisations.candidates import Match
from vihje.organisations.passage import QUOTES, Passage
from vihje.organisations.variants import Kind, Variant
from vihje.text.frequency import rarity
from vihje.text.languages.organisations import BELONGINGS, COUNTRIES, DESCRIPTIONS, HOME
from vihje.text.morphology import lemma
from vihje.text.spelling import GUESSED, folded, is_acronym, is_common, is_lower

NEAR, FAR = 3, 40  # how many words back a country still tells whose a company, or an agency, is
_COUNTRY = {word: country for country, words in COUNTRIES.items() for word in words}
_VARIANTS = [[variant == other for other in Variant] for variant in Variant]
_KINDS = [[kind == other for other in Kind] for kind in Kind]


class Context(NamedTuple):
    """What the text says of a match, whoever the candidate is."""

    organisation: bool  # the tagger found one that begins and ends here
    untagged: bool
    person: bool
    place: bool
    other_name: bool
    inside: bool  # of a longer name, by the tagger
    followed: bool  # by another capitalised word
    preceded: bool
    nested: bool  # in a longer match
    introduced: bool  # as by `ehitusfirma`
    owns: bool  # as before `juhatuse`
    quoted: bool
    acronym: bool
    single: bool
    common: bool
    common_word: bool  # single and common, and not set apart by a capital within a sentence
    rarity: float


def evidence(passage: Passage, matches: Sequence[Match]) -> list[list[float]]:
    """A row of features for each candidate of each match."""
    inner = {
        (start, end)
        for match in matches
        if any(c.variant < Variant.BEGINNING for c in match.candidates.values())
        for start in range(match.start, match.end)
        for end in range(start + 1, match.end + 1)
        if end - start < match.end - match.start
    }
    return [row for m in matches for row in _features(passage, m, (m.start, m.end) in inner)]


def _context(passage: Passage, match: Match, nested: bool) -> Context:
    start, end, language = match.start, match.end, passage.language
    first, last = passage.tags.get(start), passage.tags.get(end - 1)
    outer = [
        at
        for tag in {first, last}
        if tag
        for at in (*range(tag.start, start)[-NEAR:], *range(end, tag.end)[:NEAR])
        if _distinguishes(passage, at)
    ]
    kind = first.name.type if first and first is last else None
    before = passage.words[start - 1] if passage.joined(start) else ""
    after = passage.words[end] if passage.joined(end) else ""
    common = all(is_common(word, language) for word in match.words)
    single, opens = len(match.words) == 1, passage.opens_sentence(start)
    return Context(
        organisation=kind == "ORG" and not outer,
        untagged=not first,
        person=kind == "PER",
        place=kind == "LOC",
        other_name=kind not in (None, "ORG", "PER", "LOC"),
        inside=bool(outer),
        followed=bool(after)
        and _distinguishes(passage, end)
        and passage.type_at(end) not in ("PER", "LOC"),
        preceded=bool(before)
        and _distinguishes(passage, start - 1)
        and (start - 1 in passage.tags or not passage.opens_sentence(start - 1)),
        nested=nested,
        introduced=_word(before, language).describes,
        owns=_word(after, language).belongs,
        quoted=passage.gap(start)[-1:] in [*QUOTES] and passage.gap(end)[:1] in [*QUOTES],
        acronym=single and is_acronym(match.words[0]),
        single=single,
        common=common,
        common_word=common and single and (opens or is_lower(match.words[0])),
        rarity=max(_word(word, language).rarity for word in match.words),
    )


def _features(passage: Passage, match: Match, nested: bool) -> list[list[float]]:
    seen = _context(passage, match, nested)
    lower = is_lower(match.words[-1]) and match.words[-1].isalpha()
    before = (
        passage.words[match.start - 1]
        if match.start in passage.tags and passage.joined(match.start)
        else ""
    )
    near = _country(passage, match.start, NEAR)
    agencies = any(one.profile.kind == Kind.STATE for one in match.candidates.values())
    far = _country(passage, match.start, FAR) if agencies else None
    rows = []
    for candidate in match.candidates.values():
        _, variant, crowd, fit, known = candidate
        company = known.kind in (Kind.LARGE, Kind.SMALL)
        partial = variant in (Variant.BEGINNING, Variant.END)
        formed = known.form in match.forms.values()
        country = far if known.kind == Kind.STATE else near
        home = known.language or passage.language
        foreign = country not in (None, home)
        rows.append(
            [
                *seen,
                *_VARIANTS[variant],
                *_KINDS[known.kind],
                formed,
                bool(match.forms) and not formed,
                fit == GUESSED,
                log(crowd),
                bool(match.alias) and variant != Variant.ALIAS,
                home != passage.language and home != country and not formed,
                foreign and known.kind == Kind.STATE,
                foreign and known.kind != Kind.STATE,
                company and lower,
                company and seen.untagged,
                company and seen.common,
                company and seen.common_word,
                known.kind == Kind.SMALL and variant > Variant.WHOLE,
                known.kind == Kind.STATE and seen.preceded,
                partial and seen.single,
                partial and seen.common,
                partial and seen.acronym,
                variant == Variant.INITIALS and known.kind != Kind.STATE,
                variant == Variant.END
                and not is_lower(before)
                and folded(before) not in known.words,
            ]
        )
    return rows


class _Word(NamedTuple):
    describes: bool
    belongs: bool
    rarity: float
    country: str | None


@lru_cache(maxsize=1 << 16)
def _word(word: str, language: str) -> _Word:
    base = lemma(word.lower(), language).lower()
    country = _COUNTRY.get(word.lower(), _COUNTRY.get(base))
    return _Word(
        base.endswith(DESCRIPTIONS), base.endswith(BELONGINGS), rarity(base, language), country
    )


def _distinguishes(passage: Passage, at: int) -> bool:
    """Whether a word beside a match may make it the name of something else."""
    word = passage.words[at]
    return not (is_lower(word) or passage.form_at(at) or word.lower() in HOME[passage.language])


def _country(passage: Passage, start: int, reach: int) -> str | None:
    """The country that was named last, by its language if that is one of ours."""
    for word in reversed(passage.words[max(start - reach, 0) : start]):
        if (country := _word(word, passage.language).country) is not None:
            return country
    return None
