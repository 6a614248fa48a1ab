"""Foreign groups, whose news must not be pinned on a local subsidiary of the same name."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from vihje.organisations.candidates import Candidate, Match
from vihje.organisations.passage import Passage
from vihje.organisations.variants import Variant
from vihje.text.companies import name_words
from vihje.text.languages.organisations import COUNTRIES

REACH = 15  # words on either side of a name, within which a country tells where the news is from
_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
GLOBAL, LOCAL = (
    {" ".join(name_words(name)): name for name in _LISTS[reach]} for reach in ("global", "local")
)


def usual_spelling(keys: Sequence[str]) -> str | None:
    """The name of a well-known group, given the readings of a mention."""
    return next(filter(None, (GLOBAL.get(key) or LOCAL.get(key) for key in keys)), None)


def doubtful_subsidiaries(passage: Passage, matches: Sequence[Match]) -> set[int]:
    """The rows whose parent the text may mean. A mention that is clearly of the row clears it."""
    doubtful: dict[int, bool] = {}
    for match in matches:
        keys = passage.keys(match.words)
        is_global, is_known = not GLOBAL.keys().isdisjoint(keys), bool(usual_spelling(keys))
        for row, candidate in match.candidates.items():
            home = candidate.entity.parsed.language or passage.language
            if not (is_known or _drops_country(candidate)) or match.forms:
                if candidate.variant <= Variant.FORMER:
                    doubtful[row] = False
            elif is_global:
                doubtful.setdefault(row, passage.nearest_country(match.start, match.end, 1) != home)
            else:
                country = passage.nearest_country(match.start, match.end, REACH)
                doubtful.setdefault(row, (passage.language if country is None else country) != home)
    return {row for row, is_doubtful in doubtful.items() if is_doubtful}


def _drops_country(candidate: Candidate) -> bool:
    """As `Telmira` does of `Telmira Eesti AS`."""
    return candidate.variant == Variant.TRIMMED and candidate.entity.parsed.words[-1] in COUNTRIES
