"""The ways in which the news may write a registered name."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from vihje.organisations.reading import CEASED, Entry
from vihje.text.companies import PARENTHESIS, REGISTRY_CODE, name_words, short_name, split_name
from vihje.text.dictionary import dictionary
from vihje.text.languages import LANGUAGES
from vihje.text.languages.legal_forms import HOUSING_FORMS, LEGAL_FORMS, LegalForm
from vihje.text.languages.organisations import (
    AGENCIES,
    BRANCH,
    DESCRIPTORS,
    HOME_COUNTRY,
    SUFFIXES,
    TRADES,
)
from vihje.text.morphology import LONGEST_WORD, SHORTEST_PART
from vihje.text.spelling import folded

LONGEST_PART = 3  # words, of the beginning or the end of a name
MIN_DISTINCTIVE_LENGTH = (
    9  # letters, which tell `Eesti Töötukassa` from `Eesti Pank` and `Eesti Kontsert`
)
# Between the Finnish and the Swedish name of an association.
TRANSLATION = re.compile(r"(?<=\w) [-–] |(?<=[a-zäö]), (?=[A-ZÅÄÖ])| ruotsiksi |-(?=Fin[ls])")


class Variant(IntEnum):
    """How a phrase comes from a name, the closest first. Compiled registers store the numbers."""

    ALIAS = 0
    WHOLE = 1  # the whole name, with or without the legal form
    LEMMA = 2  # `Saku Õlletehas` for `Saku Õlletehase AS`
    FORMER = 3
    BRAND = 4  # a parallel name, or `Ravenda` for `Advokaadibüroo Ravenda OÜ`
    TRIMMED = 5  # `Telia` for `Telia Eesti AS`
    NATIONAL = 6  # `töötukassa` for `Eesti Töötukassa`
    COMPOUND = 7  # `maksuamet` for `Maksu- ja Tolliamet`
    BEGINNING = 8
    END = 9
    INITIALS = 10


class Kind(IntEnum):
    """Kinds of organisation, the most often in the news first."""

    STATE = 0
    LARGE = 1  # public companies and branches, and whatever a user lists with no legal form
    PUBLIC = 2  # the bodies of towns and parishes, and foundations
    ASSOCIATION = 3
    SMALL = 4


_KINDS = dict.fromkeys(["OÜ", "TÜ", "UÜ", "KÜ", "Oy", "Ky", "Ay", "AsOy", "KOy"], Kind.SMALL)
_KINDS |= {"MTÜ": Kind.ASSOCIATION, "ry": Kind.ASSOCIATION, "SA": Kind.PUBLIC, "sr": Kind.PUBLIC}
_ESTONIAN_KINDS = {"70": Kind.STATE, "74": Kind.STATE, "80": Kind.ASSOCIATION}  # by the code
_ESTONIAN_KINDS |= dict.fromkeys(["75", "77", "90"], Kind.PUBLIC)


class ParsedName(NamedTuple):
    """What a name and a code tell of an organisation."""

    words: list[str]  # folded, without the legal form
    form: LegalForm | None
    kind: Kind
    language: str  # of its country, if that is known


def parse_name(name: str, code: str = "") -> ParsedName:
    words, form = split_name(name)
    language, is_branch = form.language if form else "", _is_branch(name)
    kind = _KINDS.get(form.abbreviation, Kind.LARGE) if form and not is_branch else Kind.LARGE
    if not form and words and words[-1].endswith(AGENCIES):
        kind = Kind.STATE
    if official := REGISTRY_CODE.fullmatch(code):
        if official[3]:
            language = "fi"
        elif len(code) == 8 and (language != "fi" or is_branch):
            language, kind = "et", _ESTONIAN_KINDS.get(code[:2], kind)
    return ParsedName(words, form, kind, language)


def variants(entry: Entry, parsed: ParsedName) -> dict[str, Variant]:
    """Each way to write the entry's name, as folded words, and the closest variant that it is."""
    found = [(parsed.words, Variant.WHOLE), *_other_names(entry, parsed)]
    if parsed.words and parsed.form not in HOUSING_FORMS:
        found += [*_shortened(parsed), *_brands(parsed)]
    closest: dict[str, Variant] = {}
    for words, variant in found:
        key = " ".join(words)
        if len(key) > 1 and variant <= closest.get(key, variant):
            closest[key] = max(variant, Variant.FORMER) if entry.status == CEASED else variant
    return closest


def initials(words: list[str], language: str) -> list[str]:
    """The initials of the words, and of compound parts: `Riigi Infosüsteemi Amet` gives `ria`."""
    words = [word for word in words if word not in LANGUAGES[language].conjunctions]
    parts = [_initials(word, language) for word in words]
    return ["".join(part[0] for part in parts), "".join(parts)]


def abbreviates(short: str, name: str) -> bool:
    """Whether the letters of an abbreviation are all in a name, and in that order."""
    letters = iter(name)
    return all(letter in letters for letter in short)


def _is_branch(name: str) -> bool:
    return name.rpartition(" ")[2].lower() in BRANCH


def _other_names(entry: Entry, parsed: ParsedName) -> Iterator[tuple[list[str], Variant]]:
    name = entry.name
    if added := "(" in name and PARENTHESIS.search(name):
        variant = Variant.FORMER if added["former"] else Variant.WHOLE
        yield split_name(added["former"] or added["acronym"])[0], variant
    if _is_branch(name):
        yield name_words(name), Variant.WHOLE
    if parsed.form in HOUSING_FORMS and ", " in name:  # as in `Tartu linn, Aia 4 korteriühistu`
        yield split_name(name.rpartition(", ")[2])[0], Variant.BRAND
    elif parsed.language == "fi" and len(parts := TRANSLATION.split(name)) > 1:
        yield from ((split_name(part)[0], Variant.BRAND) for part in parts if len(part) > 12)
    yield from ((split_name(other)[0], Variant.BRAND) for other in entry.others)
    yield from ((split_name(other)[0], Variant.FORMER) for other in entry.former)


def _brands(parsed: ParsedName) -> Iterator[tuple[list[str], Variant]]:
    """A Finnish name often ends in its own short form: `Opetusalan Ammattijärjestö OAJ ry`."""
    words, _, kind, language = parsed
    if language != "fi" or len(words) < 2 or words[-1] in SUFFIXES:
        return
    *described, last = words
    starts = {word[0] for word in described[:2]}
    is_abbreviation = last[0] in starts and abbreviates(last, "".join(described))
    if is_abbreviation and kind != Kind.SMALL:
        yield described, Variant.WHOLE
    is_described = described[-1].endswith((*DESCRIPTORS, "keskus", "opisto"))
    is_described &= kind != Kind.ASSOCIATION or len(described) > 1  # or `last` is its region
    if len(last) > 2 and (is_described or (is_abbreviation and kind != Kind.SMALL)):
        yield [last], Variant.BRAND  # two letters stand for too many things
    if words[1] in TRADES or words[1] == "keskinäinen":
        yield words[:1], Variant.BRAND


def _shortened(parsed: ParsedName) -> Iterator[tuple[list[str], Variant]]:
    words, form, kind, language = parsed
    if language and (base := dictionary(language).get(words[-1]) or words[-1]) != words[-1]:
        yield [*words[:-1], folded(base)], Variant.LEMMA
    if len(words) == 1 and kind != Kind.STATE:
        return
    if words[0] in TRADES:
        yield words[1:], Variant.BRAND
    if words[-1] in SUFFIXES:
        yield short_name(words), Variant.TRIMMED
    for length in range(1, min(len(words), LONGEST_PART + 1)):
        if form or kind not in (Kind.STATE, Kind.PUBLIC):
            yield words[:length], Variant.BEGINNING
        if (length > 1 or kind != Kind.SMALL) and words[-length] not in SUFFIXES:
            yield words[-length:], Variant.END
    if kind != Kind.SMALL and language:
        national = words[0] in HOME_COUNTRY[language]
        if national and len(" ".join(words[1:])) >= MIN_DISTINCTIVE_LENGTH:
            yield words[1:], Variant.NATIONAL
        yield from (([word], Variant.COMPOUND) for word in _compounds(words[national:], language))
        if kind == Kind.STATE or national or (kind == Kind.LARGE and len(words) > 2):
            derived = set(initials(words, language)) - LEGAL_FORMS.keys()
            yield from (([word], Variant.INITIALS) for word in sorted(derived) if len(word) > 2)


def _compounds(words: list[str], language: str) -> Iterator[str]:
    """`Jalgpalli Liit` as one word, and each half of `Maksu- ja Tolliamet` with the ending."""
    if len(words) == 2:
        yield "".join(words)
    elif len(words) > 2 and words[1] in LANGUAGES[language].conjunctions:
        for agency in filter(words[-1].endswith, AGENCIES):
            yield words[0] + agency
            yield "".join(words[2:])


@lru_cache(maxsize=1 << 14)
def _initials(word: str, language: str) -> str:
    """Initials of a compound's parts. A long last part suffices, as few first parts are listed."""
    known = dictionary(language)
    for cut in range(SHORTEST_PART, min(len(word), LONGEST_WORD) - SHORTEST_PART):
        first, last = word[:cut], word[cut:]
        if last in known and (len(last) > 5 or (cut > 3 and first in known)):
            return _initials(first, language) + _initials(last, language)
    return word[0]
