"""The ways in which the news may write a registered name."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from vihje.organisations.reading import Entry
from vihje.text.dictionary import dictionary
from vihje.text.languages import LANGUAGES
from vihje.text.languages.legal_forms import LEGAL_FORMS, LegalForm
from vihje.text.languages.organisations import AGENCIES, BRANCH, HOME, TAILS, TRADES
from vihje.text.morphology import LONGEST_WORD, SHORTEST_PART
from vihje.text.spelling import folded
from vihje.text.tokens import WORD

LONGEST_PART = 3  # words, of the beginning or the end of a name
DISTINCTIVE = 9  # letters, which tell `Eesti Töötukassa` from `Eesti Pank` and `Eesti Kontsert`
ASIDE = re.compile(r"\((end\w*\.?|ent\w*\.?) (.+)\)|\(([A-ZÄÖÕÜ]{3,6})\)$")
FINNISH_CODE, ESTONIAN_CODE = re.compile(r"\d{6,7}-\d"), re.compile(r"\d{8}")


class Variant(IntEnum):
    """The closest first."""

    ALIAS = 0
    WHOLE = 1  # but for the legal form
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
    """The most often in the news first."""

    STATE = 0
    LARGE = 1  # public companies and branches, and whatever a user lists with no legal form
    PUBLIC = 2  # the bodies of towns and parishes, and foundations
    ASSOCIATION = 3
    SMALL = 4


_KINDS = dict.fromkeys(["OÜ", "TÜ", "UÜ", "Oy", "Ky", "Ay"], Kind.SMALL)
_KINDS |= {"MTÜ": Kind.ASSOCIATION, "ry": Kind.ASSOCIATION, "SA": Kind.PUBLIC, "sr": Kind.PUBLIC}
_ESTONIAN_KINDS = {"70": Kind.STATE, "74": Kind.STATE, "80": Kind.ASSOCIATION}  # by the code
_ESTONIAN_KINDS |= dict.fromkeys(["75", "77", "90"], Kind.PUBLIC)


class Profile(NamedTuple):
    """What a name and a code tell of an organisation."""

    words: list[str]  # folded, without the legal form
    form: LegalForm | None
    kind: Kind
    language: str  # of its country, if that is known


def profile(name: str, code: str = "") -> Profile:
    words = words_of(ASIDE.sub("", name) if "(" in name else name)
    branch = len(words) > 2 and words[-1] in BRANCH
    words, form = _without_form(words[:-2] if branch else words)
    language = form.language if form else ""
    kind = _KINDS.get(form.abbreviation, Kind.LARGE) if form and not branch else Kind.LARGE
    if not form and words and words[-1].endswith(AGENCIES):
        kind = Kind.STATE
    if ESTONIAN_CODE.fullmatch(code) and (language != "fi" or branch):
        language, kind = "et", _ESTONIAN_KINDS.get(code[:2], kind)
    elif FINNISH_CODE.fullmatch(code):
        language = "fi"
    return Profile(words, form, kind, language)


def variants(entry: Entry, known: Profile) -> dict[str, Variant]:
    """Each way to write the entry's name, as folded words, and the closest variant that it is."""
    found = list(_shortened(known))
    if aside := "(" in entry.name and ASIDE.search(entry.name):
        variant = Variant.FORMER if aside[1] else Variant.WHOLE
        found.append((profile(aside[2] or aside[3]).words, variant))
    if entry.name.rpartition(" ")[2].lower() in BRANCH:
        found.append((words_of(entry.name), Variant.WHOLE))
    found += [(profile(name).words, Variant.BRAND) for name in entry.others]
    found += [(profile(name).words, Variant.FORMER) for name in entry.former]
    closest: dict[str, Variant] = {}
    for words, variant in found:
        key = " ".join(words)
        if len(key) > 1 and variant <= closest.get(key, variant):
            closest[key] = max(variant, Variant.FORMER) if entry.ceased else variant
    return closest


def initials(words: list[str], language: str) -> list[str]:
    """Of the words, and of the parts of compounds too: `Riigi Infosüsteemi Amet` has `ria`."""
    words = [word for word in words if word not in LANGUAGES[language].conjunctions]
    parts = [_initials(word, language) for word in words]
    return ["".join(part[0] for part in parts), "".join(parts)]


def words_of(name: str) -> list[str]:
    return WORD.findall(folded(name.replace(" A/S", " AS")))


def _without_form(words: list[str]) -> tuple[list[str], LegalForm | None]:
    form = None
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        form, words = form or LEGAL_FORMS[words[-1]], words[:-1]
    first = LEGAL_FORMS.get(words[0]) if len(words) > 1 else None
    # The `AS` of `AS Ehitus OÜ` is someone's initials.
    if first and (form in (None, first) or (form and not form.language)):
        return words[1:], first
    return words, form


def _shortened(known: Profile) -> Iterator[tuple[list[str], Variant]]:
    words, form, kind, language = known
    yield words, Variant.WHOLE
    if not words:
        return
    if language and (base := dictionary(language).get(words[-1]) or words[-1]) != words[-1]:
        yield [*words[:-1], folded(base)], Variant.LEMMA
    if len(words) == 1 and kind != Kind.STATE:
        return
    start, end = int(words[0] in TRADES), len(words)
    while end > start + 1 and words[end - 1] in TAILS:
        end -= 1
    if start:
        yield words[1:], Variant.BRAND
    if end < len(words):
        yield words[start:end], Variant.TRIMMED
    for length in range(1, min(len(words), LONGEST_PART + 1)):
        if form or kind not in (Kind.STATE, Kind.PUBLIC):
            yield words[:length], Variant.BEGINNING
        if length > 1 or kind != Kind.SMALL:
            yield words[-length:], Variant.END
    if kind != Kind.SMALL and language:
        national = words[0] in HOME[language]
        if national and len(" ".join(words[1:])) >= DISTINCTIVE:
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
    """The dictionary has few first parts such as `sise`, so a long last part is proof enough."""
    known = dictionary(language)
    for cut in range(SHORTEST_PART, min(len(word), LONGEST_WORD) - SHORTEST_PART):
        first, last = word[:cut], word[cut:]
        if last in known and (len(last) > 5 or (cut > 3 and first in known)):
            return _initials(first, language) + _initials(last, language)
    return word[0]
