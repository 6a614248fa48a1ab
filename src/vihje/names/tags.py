"""A text as tokens, and its names as IOB2 tags on them.

Tag 0 is outside any name. For the type numbered t, tag 2t+1 begins a name and 2t+2 goes on with it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from vihje.document import Name
from vihje.encoders.weights import Floats, Ids
from vihje.text.morphology import LONGEST_WORD
from vihje.text.tokens import covering, sentence_tokens, tokens

SURELY_OUTSIDE = 0.98
SAME_NAME, BENEFIT_OF_DOUBT = 6, 0.02  # letters that two forms share; a chance that no type lacks


@dataclass(frozen=True)
class Tokens:
    """A full stop of no width ends each heading or list item, and stands for each blob."""

    words: list[str]
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> Self:
        spans: list[tuple[int, int]] = []
        # Languages differ in their abbreviations, but those have a full stop already.
        for sentence in sentence_tokens(text, "fi") if "\n" in text else [tokens(text)]:
            start = sentence[0][0] if spans else 0
            if spans and text[spans[-1][0]] not in ".!?…" and "\n" in text[spans[-1][1] : start]:
                spans.append((start, start))
            spans += sentence
        spans = [(start, end if end - start <= LONGEST_WORD else start) for start, end in spans]
        return cls([text[start:end] or "." for start, end in spans], spans)

    def tags(self, names: Sequence[Name], types: Sequence[str]) -> Ids:
        """Names grow to whole tokens, and of two that overlap the outer one counts."""
        tags = np.zeros(len(self.spans), np.int32)
        for name in sorted(names, key=lambda name: (name.start, -name.end)):
            own = tags[covering(self.spans, name.start, name.end)]
            if len(own) and not own[0]:
                own[:] = 2 * types.index(name.type) + 2
                own[0] -= 1
        return tags


class Tagged(NamedTuple):
    first: int
    last: int  # the token after the name
    type: int
    chance: float


def agreed(words: Sequence[str], chances: Floats) -> Floats:
    """A capitalised word leans toward the type that it has elsewhere in its document."""
    forms = defaultdict(list)
    for at, word in enumerate(words):
        if word[0].isupper() and len(word) > 1:
            forms[word[:SAME_NAME]].append(at)
    leaning = chances.copy()
    for places in forms.values():
        if len(places) > 1:
            usual = chances[places].mean(axis=0)
            usual[1:] = (usual[1::2] + usual[2::2]).repeat(2)  # whether it begins a name is local
            leaning[places] *= usual + BENEFIT_OF_DOUBT
    return np.asarray(leaning / leaning.sum(axis=1, keepdims=True))


def decode(words: Sequence[str], chances: Floats) -> Iterator[Tagged]:
    """The likeliest valid tags, as names.

    A name is as sure as its least sure word, or as the next word is of being no part of it.
    Punctuation has no say in that: taggers are unsure of it, and the words around it decide.
    """
    doubtful = chances[:, 0] < SURELY_OUTSIDE
    # Most tokens are plainly outside. One of them after each stretch is enough to end it.
    places = np.flatnonzero(doubtful | np.roll(doubtful, 1))
    tags = np.zeros(len(words) + 1, np.int32)
    tags[places] = _viterbi(np.log(chances[places].clip(min=1e-9))) * doubtful[places]
    for first in np.flatnonzero(tags % 2).tolist():
        inside, last = tags[first] + 1, first + 1
        while tags[last] == inside:
            last += 1
        sure = [chances[at, tags[at]] for at in range(first, last) if _is_word(words[at])]
        if sure and last < len(words) and _is_word(words[last]):
            sure.append(1 - chances[last, inside])
        yield Tagged(first, last, int(inside) // 2 - 1, float(min(sure, default=0)))


def _is_word(token: str) -> bool:
    return token[0].isalnum()


def _viterbi(scores: Floats) -> list[int]:
    moves = _moves(scores.shape[1])
    best, before = np.where(np.arange(len(moves)), -np.inf, 0), []
    for row in scores:
        paths = moves + best
        before.append(paths.argmax(axis=1))
        best = paths.max(axis=1) + row
    tags = [int(best.argmax())]
    for choices in reversed(before):
        tags.append(int(choices[tags[-1]]))
    return tags[-2::-1]


@cache
def _moves(count: int) -> Floats:
    """For each tag, the cost of each tag before it: a name can go on only from itself."""
    moves = np.zeros((count, count), np.float32)
    for inside in range(2, count, 2):
        moves[inside] = -np.inf
        moves[inside, inside - 1 : inside + 1] = 0
    return moves
