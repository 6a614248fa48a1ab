"""Names as IOB2 tags on tokens, and back.

Tag 0 is outside any name. For the type numbered t, tag 2t+1 begins a name and 2t+2 goes on with it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from vihje.document import Name
from vihje.encoders.weights import Floats, Ids
from vihje.text.tokens import covering

OUTSIDE_THRESHOLD = 0.98
SHARED_PREFIX = 6  # words that begin with the same letters are taken for forms of one name
SMOOTHING = 0.02


def tag_names(types: Sequence[str]) -> list[str]:
    return ["O", *(f"{prefix}-{kind}" for kind in types for prefix in "BI")]


def gold_tags(spans: Sequence[tuple[int, int]], names: Sequence[Name], types: Sequence[str]) -> Ids:
    """Encode names as tags. Names widen to whole tokens, and of nested ones the outer wins."""
    tags = np.zeros(len(spans), np.int32)
    for name in sorted(names, key=lambda name: (name.start, -name.end)):
        own = tags[covering(spans, name.start, name.end)]
        if len(own) and not own[0]:
            own[:] = 2 * types.index(name.type) + 2
            own[0] -= 1
    return tags


class Chunk(NamedTuple):
    first: int
    last: int  # the token after the name
    type: int
    probability: float


def with_document_prior(words: Sequence[str], probabilities: Floats) -> Floats:
    """Move a capitalised word's probabilities toward its type elsewhere in the document."""
    forms = defaultdict(list)
    for at, word in enumerate(words):
        if word[0].isupper() and len(word) > 1:
            forms[word[:SHARED_PREFIX]].append(at)
    posterior = probabilities.copy()
    for positions in forms.values():
        if len(positions) > 1:
            prior = probabilities[positions].mean(axis=0)
            prior[1:] = (prior[1::2] + prior[2::2]).repeat(2)  # whether it begins a name is local
            posterior[positions] *= prior + SMOOTHING
    return np.asarray(posterior / posterior.sum(axis=1, keepdims=True))


def decode(words: Sequence[str], probabilities: Floats) -> Iterator[Chunk]:
    """Decode the likeliest valid tag sequence into names.

    A name's probability is the minimum over its words' tag probabilities and the probability that
    the next word does not continue it. Punctuation is ignored, since taggers are unsure of it.
    """
    uncertain = probabilities[:, 0] < OUTSIDE_THRESHOLD
    # Most tokens are clearly outside, so decode only the uncertain runs and one token after each.
    positions = np.flatnonzero(uncertain | np.roll(uncertain, 1))
    tags = np.zeros(len(words) + 1, np.int32)
    tags[positions] = (
        _viterbi(np.log(probabilities[positions].clip(min=1e-9))) * uncertain[positions]
    )
    for first in np.flatnonzero(tags % 2).tolist():
        inside, last = tags[first] + 1, first + 1
        while tags[last] == inside:
            last += 1
        parts = [probabilities[at, tags[at]] for at in range(first, last) if _is_word(words[at])]
        if parts and last < len(words) and _is_word(words[last]):
            parts.append(1 - probabilities[last, inside])
        yield Chunk(first, last, int(inside) // 2 - 1, float(min(parts, default=0)))


def _is_word(token: str) -> bool:
    return token[0].isalnum()


def _viterbi(scores: Floats) -> list[int]:
    transitions = _transitions(scores.shape[1])
    best, backpointers = np.where(np.arange(len(transitions)), -np.inf, 0), []
    for row in scores:
        paths = transitions + best
        backpointers.append(paths.argmax(axis=1))
        best = paths.max(axis=1) + row
    tags = [int(best.argmax())]
    for choices in reversed(backpointers):
        tags.append(int(choices[tags[-1]]))
    return tags[-2::-1]


@cache
def _transitions(count: int) -> Floats:
    """Log transition scores from column to row. An I tag may follow only its own B or I."""
    transitions = np.zeros((count, count), np.float32)
    for inside in range(2, count, 2):
        transitions[inside] = -np.inf
        transitions[inside, inside - 1 : inside + 1] = 0
    return transitions
