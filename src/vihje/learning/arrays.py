"""Small operations on flat arrays.

One short text takes hundreds of calls on small arrays, where `np.diff`, `np.unique` and the like
spend ten times as long in Python as in their work. These do the same with less overhead.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def diff(indptr: Integers) -> Integers:
    """The lengths of the rows that an index pointer delimits."""
    return indptr[1:] - indptr[:-1]


def indptr_of(lengths: Integers) -> Integers:
    """The index pointer of rows with these lengths: 0, and then their cumulative sums."""
    indptr = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=indptr[1:], dtype=np.int64)
    return indptr.astype(np.int32) if indptr[-1] < 1 << 31 else indptr


def run_starts(ordered: Integers) -> Mask:
    """Whether each number differs from the one before it."""
    differs = np.empty(len(ordered), np.bool_)
    differs[:1], differs[1:] = True, ordered[1:] != ordered[:-1]
    return differs


def concat_ranges(starts: Integers, lengths: Integers) -> Integers:
    """The concatenation of `range(start, start + length)` for each pair."""
    indptr = indptr_of(lengths)
    at: Integers = (starts - indptr[:-1]).repeat(lengths)
    at += np.arange(indptr[-1], dtype=at.dtype)
    return at


def unique(numbers: Integers) -> Integers:
    """The same as `np.unique`, and many times as quick."""
    ordered = np.sort(numbers)
    return ordered[run_starts(ordered)]


def lookup(table: Integers, keys: Integers) -> Integers:
    """The index of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(len(keys), -1, np.int32)
    if len(keys) < 1000:
        return _lookup(table, keys)
    indices = np.empty(len(keys), np.int32)
    for start in range(0, len(keys), 1 << 18):
        order = start + np.argsort(keys[start : start + (1 << 18)])  # sorted keys hit the cache
        indices[order] = _lookup(table, keys[order])
    return indices


def take_or_zero(rows: Floats, indices: Integers) -> Floats:
    """The rows at the indices that `lookup` gave, and zeros for each -1."""
    return np.concatenate([rows, np.zeros((1, *rows.shape[1:]), rows.dtype)]).take(indices, axis=0)


def _lookup(table: Integers, keys: Integers) -> Integers:
    at = table.searchsorted(keys).astype(np.int32)
    at[table.take(at, mode="clip") != keys] = -1
    return at
