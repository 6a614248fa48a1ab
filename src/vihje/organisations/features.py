"""The features of a candidate, for the scorer."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log

from vihje.organisations.candidates import Candidate, Match
from vihje.organisations.multinationals import usual_spelling
from vihje.organisations.passage import Passage
from vihje.organisations.variants import Kind, Variant
from vihje.text.frequency import rarity
from vihje.text.morphology import lemma
from vihje.text.spelling import GUESSED, is_acronym

Features = dict[str, float]
NEAR, FAR = 3, 40  # how many words back to look for the country of a company, and of an agency
LONG_NAME = 30  # letters; so long a match is reliable even in lower case
_VARIANTS = [{other.name.lower(): variant == other for other in Variant} for variant in Variant]
_KINDS = [{other.name.lower(): kind == other for other in Kind} for kind in Kind]
# A legal form makes any word a name.
_WITH_LEGAL_FORM = {"organisation": 1.0, "rarity": 1.0} | dict.fromkeys(
    ["untagged", "person", "surname", "place", "acronym", "single", "common"], 0.0
)


def features(passage: Passage, matches: Sequence[Match]) -> Iterator[Features]:
    """Yield the features of each candidate of each match, in order."""
    nested = {
        (start, end)
        for match in matches
        if len(match.words) > 1
        and any(one.variant < Variant.BEGINNING for one in match.candidates.values())
        for start in range(match.start, match.end)
        for end in range(start + 1, match.end + 1)
        if end - start < match.end - match.start
    }
    for match in matches:
        context = _context(passage, match) | {"nested": (match.start, match.end) in nested}
        for candidate in match.candidates.values():
            yield _with_candidate(passage, match, candidate, context)


def _context(passage: Passage, match: Match) -> Features:
    """The features of a match that do not depend on the candidate."""
    start, end, words = match.start, match.end, match.words
    first, last = passage.tags.get(start), passage.tags.get(end - 1)
    kind = first.name.type if first and first is last else None
    inside, common = passage.is_inside(start, end), passage.are_common(words)
    surname = len(words) == 1 and passage.is_surname(start)
    if kind != "ORG" and not (common or surname) and usual_spelling(passage.keys(words)):
        kind = "ORG"  # a well-known company that the tagger has missed
    return {
        "organisation": kind == "ORG" and not inside,
        "untagged": not (first or kind),
        "person": kind == "PER",
        "surname": surname,  # of someone whom the text names in full
        "place": kind == "LOC",
        "inside": inside,  # of a longer name
        "overruns": bool(first) and first is not last,  # it goes past the end of the tagger's name
        "underruns": bool(last and last.end > end and not inside and end not in match.forms),
        "followed": passage.is_followed(end) and passage.type_at(end) not in ("PER", "LOC"),
        "preceded": passage.is_preceded(start),
        "acronym": len(words) == 1 and is_acronym(words[0]),
        "single": len(words) == 1,
        "common": common,
        "rarity": max(_rarity(word, passage.language) for word in words),
    }


def _with_candidate(
    passage: Passage, match: Match, candidate: Candidate, context: Features
) -> Features:
    _, entity, variant, ambiguity, match_type = candidate
    competitors, kind, home = match.candidates.values(), entity.parsed.kind, entity.parsed.language
    has_form = any(form.abbreviation in entity.forms for form in match.forms.values())
    is_bounded = has_form and not (context["preceded"] or context["followed"])
    mention = context | (_WITH_LEGAL_FORM if is_bounded else {})
    rare, lower_case = mention.pop("rarity"), match.words[-1].islower()
    single, common, acronym = mention["single"], mention["common"], mention["acronym"]

    alias, part = variant == Variant.ALIAS, variant in (Variant.BEGINNING, Variant.END)
    state, small = kind == Kind.STATE, kind == Kind.SMALL and not alias
    company = small or (kind == Kind.LARGE and not alias)
    association = kind == Kind.ASSOCIATION and not alias
    official = alias or kind in (Kind.STATE, Kind.PUBLIC)
    tagged = mention["organisation"] and variant <= Variant.TRIMMED
    tagged = tagged and not (mention["underruns"] or (lower_case and single))
    whole = {
        one.entity.parsed.kind for one in competitors if one.variant <= Variant.WHOLE < variant
    }

    near = passage.last_country(match.start, NEAR)
    country = passage.last_country(match.start, FAR) if state and not acronym else near
    foreign = country not in (None, home or passage.country) and not alias
    abroad = home not in ("", passage.country, country) and not has_form
    # Large companies make news in both countries, and any company does in Swedish or English.
    is_local_news = passage.language in ("fi", "et")
    is_distinctive = tagged and not ((single and common) or acronym)
    close = (one.entity.parsed.language for one in competitors if one.variant <= Variant.TRIMMED)
    return {
        **mention,
        **_VARIANTS[variant],
        **_KINDS[Kind.STATE if alias else kind],
        "legal form": has_form,
        "legal form, whole name": is_bounded and variant <= Variant.FORMER,
        "guessed inflection": match_type == GUESSED,
        # Subsidiaries do not make a whole name ambiguous.
        "log ambiguity": (not tagged) * log(ambiguity),
        "another's whole name": bool(whole - {Kind.SMALL}),
        "another's whole name, small": bool(whole) and small,
        "abroad": abroad and not (is_distinctive and (kind == Kind.LARGE or not is_local_news)),
        "abroad, minor": abroad and candidate.is_minor and is_local_news,
        "abroad, rival at home": abroad and passage.country in close,
        "foreign agency": foreign and state,
        "after a foreign country": foreign and near is not None,
        "agency, preceded": state and mention["preceded"],
        "subsidiary": candidate.drops_country,
        "tagged company": tagged and company,
        # Finland's largest unlisted companies have the same legal form as its smallest.
        "tagged Finnish company": tagged and small and home == "fi",
        "tagged association": tagged and association and not lower_case,
        "tagged association, acronym": tagged and association and acronym,
        "company, rarity": company * rare,
        "tagged company, rarity": (tagged and company) * rare,
        "short form, rarity": (variant > Variant.FORMER and not company) * rare,
        "company, lower case": company and lower_case,
        "association, lower case": association and lower_case,
        "official, untagged": official and not (mention["organisation"] or mention["inside"]),
        "length": (not company) * min(sum(map(len, match.words)) / LONG_NAME, 1),
        "company, untagged": company and mention["untagged"],
        "company, one common word": company and single and common,
        "company, untagged common word": company and single and common and mention["untagged"],
        "rare place": mention["place"] and not common,
        "rare person": mention["person"] and single and not (common or mention["surname"]),
        "small, acronym": small and acronym,
        "small, short form": small and variant > Variant.BRAND,
        "part, single": part and single,
        "part, underruns": part and mention["underruns"],
        "agency's own initials": variant == Variant.INITIALS and state and ambiguity == 1,
        "common alias": alias and common and not (mention["organisation"] or lower_case),
    }


@lru_cache(maxsize=1 << 16)
def _rarity(word: str, language: str) -> float:
    return rarity(lemma(word.lower(), language), language)
