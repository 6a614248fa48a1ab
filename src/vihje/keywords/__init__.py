"""A document's own key phrases, with no vocabulary and no training."""

from vihje.document import Step
from vihje.keywords.ranking import Keywords


def load(limit: int, threshold: float) -> Step:
    return Keywords(limit, threshold)
