"""The rules of Uustalu (2019), which choose among the same candidates as the scorer."""

from collections.abc import Sequence
from dataclasses import dataclass

from vihje.organisations.candidates import Match
from vihje.organisations.passage import Passage
from vihje.organisations.register import Register
from vihje.organisations.variants import Kind, Variant
from vihje.text.spelling import is_lower

MAX_AMBIGUITY = 5  # the study's limit on the organisations that a phrase may match


@dataclass(frozen=True)
class Rules(Register):
    """A register that is linked by the rules."""


def choose_by_rules(passage: Passage, matches: Sequence[Match]) -> list[dict[int, float]]:
    return [_choose(passage, match) for match in matches]


def _choose(passage: Passage, match: Match) -> dict[int, float]:
    """Common words need a legal form unless they name an agency. Ambiguous parts are dropped."""
    best = min(match.candidates.values(), key=lambda one: one.variant, default=None)
    if not best or (best.variant > Variant.WHOLE and best.ambiguity > MAX_AMBIGUITY):
        return {}
    is_known = best.variant == Variant.ALIAS or best.entity.parsed.kind == Kind.STATE
    is_doubtful = passage.are_common(match.words) or all(map(is_lower, match.words))
    return {best.row: 1.0} if is_known or match.forms or not is_doubtful else {}
