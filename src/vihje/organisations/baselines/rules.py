"""The rules of Uustalu (2019), which choose among the same candidates as the scorer."""

from collections.abc import Sequence
from dataclasses import dataclass

from vihje.organisations.candidates import Match
from vihje.organisations.passage import Passage
from vihje.organisations.register import Register
from vihje.organisations.variants import Kind, Variant
from vihje.text.spelling import is_common, is_lower

MOST_AMBIGUITY = 5  # the study's limit on the organisations that a phrase may match


@dataclass(frozen=True)
class Rules(Register):
    """A register that is linked by the rules."""


def choose_by_rules(passage: Passage, matches: Sequence[Match]) -> list[dict[int, float]]:
    return [_choose(match, passage.language) for match in matches]


def _choose(match: Match, language: str) -> dict[int, float]:
    """Common words need a legal form unless they name an agency. Ambiguous parts are dropped."""
    best = min(match.candidates.values(), key=lambda one: one.variant, default=None)
    if not best or (best.variant > Variant.WHOLE and best.ambiguity > MOST_AMBIGUITY):
        return {}
    if best.variant != Variant.ALIAS and best.entity.parsed.kind != Kind.STATE and not match.forms:
        words = match.words
        if all(is_common(word, language) for word in words) or all(map(is_lower, words)):
            return {}
    return {best.row: 1.0}
