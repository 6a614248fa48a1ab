"""Keeps news of a foreign group from being linked to its local subsidiary of the same name."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from vihje.organisations.candidates import Match
from vihje.organisations.passage import Passage
from vihje.organisations.variants import Variant
from vihje.text.companies import name_words

COUNTRY_WINDOW = (
    15  # words on either side of a name, within which a country tells where the news is from
)
LOCATIVE = {"et": ("s", "l"), "fi": ("ssa", "ssä", "lla", "llä")}
_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
GLOBAL, LOCAL, DOMESTIC = (
    {" ".join(name_words(name)): name for name in _LISTS[kind]}
    for kind in ("global", "local", "domestic")
)
_SPELLINGS = GLOBAL | LOCAL | DOMESTIC


def usual_spelling(keys: Sequence[str]) -> str | None:
    """The name of a well-known group, given the readings of a mention."""
    return next(filter(None, map(_SPELLINGS.get, keys)), None)


def is_multinational(keys: Sequence[str]) -> bool:
    return any(key in GLOBAL or key in LOCAL for key in keys)


def doubtful_subsidiaries(passage: Passage, matches: Sequence[Match]) -> set[int]:
    """The rows whose foreign parent may be meant, unless some mention clearly names the row."""
    doubtful: dict[int, bool] = {}
    for match in matches:
        keys = passage.keys(match.words)
        is_global, is_known = not GLOBAL.keys().isdisjoint(keys), is_multinational(keys)
        for row, candidate in match.candidates.items():
            home = candidate.entity.parsed.language or passage.country
            if not (is_known or candidate.drops_country) or match.forms:
                if candidate.variant <= Variant.FORMER:
                    doubtful[row] = False
            elif is_global:
                doubtful.setdefault(row, _country_near(passage, match, 1) != home)
            else:
                country = _country_near(passage, match, COUNTRY_WINDOW)
                doubtful.setdefault(row, (passage.country if country is None else country) != home)
    return {row for row, is_doubtful in doubtful.items() if is_doubtful}


def _country_near(passage: Passage, match: Match, window: int) -> str | None:
    """The nearest country. One later in the text counts only in a locative case."""
    for step in range(window):
        for at in match.start - 1 - step, match.end + step:
            country, endings = passage.country_at(at), LOCATIVE.get(passage.language, "")
            if country is not None and (at <= match.end or passage.words[at].endswith(endings)):
                return country
    return None
