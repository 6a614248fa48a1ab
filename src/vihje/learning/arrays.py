"""Small jobs on flat arrays.

One short text is hundreds of calls on small arrays, where `np.diff`, `np.pad` and the like spend
ten times as long in Python as in their work. Hence these, and arrays' own methods.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[Any]
Floats = NDArray[Any]


def steps(bounds: Integers) -> Integers:
    """The lengths between bounds."""
    lengths: Integers = bounds[1:] - bounds[:-1]
    return lengths


def firsts(ordered: Integers) -> NDArray[np.bool_]:
    """Whether each number differs from the one before it."""
    differs = np.empty(len(ordered), np.bool_)
    differs[:1], differs[1:] = True, ordered[1:] != ordered[:-1]
    return differs


def picked(rows: Floats, places: Integers) -> Floats:
    """The rows at places that `find` gave, and zeros where it found none."""
    return np.concatenate([rows, np.zeros((1, *rows.shape[1:]), rows.dtype)]).take(places, axis=0)


def bounds_of(lengths: Integers) -> Integers:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=bounds[1:], dtype=np.int64)
    return bounds.astype(np.int32) if bounds[-1] < 1 << 31 else bounds


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """The ranges one after another."""
    bounds = bounds_of(lengths)
    at: Integers = (starts - bounds[:-1]).repeat(lengths)
    at += np.arange(bounds[-1], dtype=at.dtype)
    return at


def distinct(numbers: Integers) -> Integers:
    """As `np.unique` for numbers from zero up, and many times as quick."""
    ordered = np.sort(numbers)
    return ordered[firsts(ordered)]


def find(table: Integers, keys: Integers) -> Integers:
    """The place of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1, np.int32)
    if len(keys) < 1000:
        return _find(table, keys)
    places = np.empty(len(keys), np.int32)
    for start in range(0, len(keys), 1 << 18):
        order = start + np.argsort(keys[start : start + (1 << 18)])  # in order they share the cache
        places[order] = _find(table, keys[order])
    return places


def _find(table: Integers, keys: Integers) -> Integers:
    at = table.searchsorted(keys).astype(np.int32)
    at[table.take(at, mode="clip") != keys] = -1
    return at
