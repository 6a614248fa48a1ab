"""A sequence of any length as windows that a network can take."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from vihje.encoders.weights import Floats

TARGET_FILL = 0.92  # a window's mean fill, which leaves room to end it at a sentence boundary


class Window(NamedTuple):
    read: slice  # of the whole sequence
    kept: slice  # of what was read


def windows(length: int, size: int, margin: int, breaks: Sequence[int] = ()) -> Iterator[Window]:
    """Windows of at most `size`, whose kept parts follow each other and cover the sequence.

    They are cut at `breaks` where possible. At any other cut they overlap by `margin` each way.
    """
    margin = min(margin, size // 4)
    for begin, stop in pairwise([0, *_chosen_breaks(length, size, breaks), length]):
        inner = stop - begin - 2 * margin
        count = max(ceil(inner / (size - 2 * margin)), 1)
        cuts = [begin + margin + inner * number // count for number in range(1, count)]
        for start, end in pairwise([begin, *cuts, stop]):
            first = max(start - margin, begin)
            yield Window(slice(first, min(end + margin, stop)), slice(start - first, end - first))


def join_windows(plan: Sequence[Window], outputs: Sequence[Floats]) -> Floats:
    """Concatenate the kept rows of each window's output, giving one row for each position."""
    return np.concatenate([rows[kept] for (_, kept), rows in zip(plan, outputs, strict=True)])


def _chosen_breaks(length: int, size: int, breaks: Sequence[int]) -> Iterator[int]:
    """The breaks that cut the sequence into about equal parts."""
    start = 0
    while (left := length - start) > size and (first := bisect_right(breaks, start)) < len(breaks):
        goal = start + left / ceil(left / (TARGET_FILL * size))
        in_reach = breaks[first : max(bisect_right(breaks, start + size), first + 1)]
        _, start = min((abs(place - goal), place) for place in in_reach)
        yield start
