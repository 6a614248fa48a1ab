"""Whether two documents tell one story. A wrong merge loses news, so doubt keeps them apart.

The texts are aligned word by word. They must mostly agree, and have the same facts in the same
order: names, figures, and words such as `not` or `fell`. Whole lines that only one has are asides,
which may be a byline or a footer, but never another company.
"""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta
from difflib import SequenceMatcher
from itertools import chain, pairwise

from vihje.archive.wording import Wording

RECENT = timedelta(days=14)  # the same words after this are a new notice
ALIGNED = 10_000  # words; longer texts are copies only if every word is the same
RUN = 4  # words in a row, which are no coincidence
EDITED, SHARED = 0.12, 0.5  # the most of the common part that may differ, and its least share
Run = tuple[int, int, int]  # the first word in one text and in the other, and how many agree


def alignment(old: Wording, new: Wording) -> list[Run] | None:
    """The runs of words that two documents share, if they tell one story."""
    then, now = old.source.moment, new.source.moment
    if not (old.words and new.words) or (then and now and abs(now - then) > RECENT):
        return None
    runs = [(0, 0, len(old.words))] if old.words == new.words else _runs(old.words, new.words)
    return runs if runs and _agree(old, new, runs) else None


def _runs(old: list[str], new: list[str]) -> list[Run]:
    if max(len(old), len(new)) > ALIGNED:
        return []
    runs: list[Run] = [*SequenceMatcher(None, old, new).get_matching_blocks()]
    long = [at for at, run in enumerate(runs) if run[2] >= RUN]
    return runs[long[0] : long[-1] + 1] if long else []


def _agree(old: Wording, new: Wording, runs: Sequence[Run]) -> bool:
    shared, bodies = sum(run[2] for run in runs), [_body(old, runs, 0), _body(new, runs, 1)]
    longest = max(len(old.words), len(new.words))
    if shared < SHARED * longest or max(map(len, bodies)) - shared > EDITED * shared:
        return False
    # What is a name in one is a name in both, though only one was analysed, or has it first.
    sides = [*zip((old, new), bodies, strict=True)]
    names = {own.lemma(at) for own, body in sides for at in body if own.fact(at) == own.lemma(at)}
    ours, theirs = (
        [own.fact(at) or own.lemma(at) for at in body if own.fact(at) or own.lemma(at) in names]
        for own, body in sides
    )
    news = [*old.news(bodies[0], new)], [*new.news(bodies[1], old)]
    return ours == theirs and not all(news) and not any(chain(*news))


def _body(own: Wording, runs: Sequence[Run], side: int) -> list[int]:
    """The words of the common sentences. Those of a passage that the other has cut are not."""
    body = set(own.sentences(runs[0][side], runs[-1][side] + runs[-1][2]))
    for before, after in pairwise(runs):
        lone = range(before[side] + before[2], after[side])
        if len(lone) >= RUN and before[1 - side] + before[2] == after[1 - side]:
            body.difference_update(lone)
    return sorted(body)


class Shift:
    """From offsets in a copy to those in the story's own text."""

    def __init__(self, old: Wording, new: Wording, runs: Sequence[Run]) -> None:
        pairs = [(old.spans[a + n], new.spans[b + n]) for a, b, size in runs for n in range(size)]
        self._starts = [theirs.start() for _, theirs in pairs]
        self._shifts = [ours.start() - theirs.start() for ours, theirs in pairs]

    def __call__(self, offset: int) -> int:
        return offset + self._shifts[max(bisect_right(self._starts, offset) - 1, 0)]
