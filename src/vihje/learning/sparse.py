"""Sparse matrices that open by memory map in their compact form, and their pruned product."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vihje.learning.arrays import (
    Floats,
    Integers,
    bounds_of,
    find,
    picked,
    ranges,
    steps,
)
from vihje.learning.kernel import Kernel


@dataclass(frozen=True)
class Sparse:
    """Row `r` has `values[i] * scale` in `columns[i]`, for `i` in `bounds[r]:bounds[r + 1]`."""

    bounds: Integers
    columns: Integers
    values: Floats
    width: int
    scale: float = 1.0

    @classmethod
    def of(
        cls, rows: Integers, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]
    ) -> Self:
        """From entries that are in the order of their rows."""
        bounds = bounds_of(np.bincount(rows, minlength=shape[0]))
        filled = np.full(len(rows), values, np.float32)
        return cls(bounds, np.asarray(columns, np.int32), filled, shape[1])

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]], width: int) -> Self:
        """Ones in the listed columns of each row."""
        columns = np.array([column for row in lists for column in row], np.int32)
        bounds = bounds_of(np.array([*map(len, lists)], np.int64))
        return cls(bounds, columns, np.ones(len(columns), np.float32), width)

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        bounds = bounds_of(np.concatenate([part.lengths for part in parts]))
        columns = np.concatenate([part.columns for part in parts])
        return cls(bounds, columns, np.concatenate([part.values for part in parts]), parts[0].width)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def lengths(self) -> Integers:
        return steps(self.bounds)

    @cached_property
    def rows(self) -> Integers:
        """The row of each entry."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths)

    @cached_property
    def cells(self) -> Integers:
        """One number for the row and column of each entry."""
        return self.rows * np.int64(self.width) + self.columns

    @property
    def ranks(self) -> Integers:
        """The place of each entry in its row."""
        starts = self.bounds[:-1].repeat(self.lengths)
        ranks: Integers = np.arange(len(starts), dtype=starts.dtype) - starts
        return ranks

    def sums(self, values: Floats) -> Floats:
        """The sum in each row of values that go with the entries."""
        sums = np.zeros(len(self), np.result_type(values, np.float32))
        filled = self.lengths > 0
        sums[filled] = np.add.reduceat(values, self.bounds[:-1][filled], dtype=sums.dtype)
        return sums

    def weighted(self, values: Floats) -> Self:
        values = values.astype(np.float32, copy=False)
        return type(self)(self.bounds, self.columns, values, self.width)

    def normalised(self) -> Self:
        """With rows of unit length."""
        norms = np.sqrt(self.sums(self.values**2)) + 1e-9
        return self.weighted(self.values / norms.repeat(self.lengths))

    def take(self, rows: Integers) -> Self:
        starts = self.bounds[rows]
        lengths = self.bounds[rows + 1] - starts
        return self._entries(bounds_of(lengths), ranges(starts, lengths))

    def where(self, keep: NDArray[np.bool_]) -> Self:
        return self._entries(bounds_of(self.sums(keep)), keep)

    def first(self, count: int) -> Self:
        """The first entries of each row."""
        return self._entries(bounds_of(np.minimum(self.lengths, count)), self.ranks < count)

    def _entries(self, bounds: Integers, at: Integers) -> Self:
        return type(self)(bounds, self.columns[at], self.values[at], self.width, self.scale)

    def transposed(self) -> Self:
        from scipy.sparse import csr_array

        parts = self.values, self.columns, self.bounds
        turned = csr_array(parts, shape=(len(self), self.width)).tocsc()
        return type(self)(turned.indptr, turned.indices, turned.data, len(self), self.scale)

    def compact(self) -> Self:
        """With a byte for each value and the fewest for each column, for keeping in a model."""
        largest = float(np.abs(self.values).max(initial=1e-9))
        values = np.rint(self.values * np.float32(127 / largest)).astype(np.int8)
        columns = self.columns.astype(np.uint16 if self.width <= 1 << 16 else np.int32, copy=False)
        return type(self)(self.bounds, columns, values, self.width, self.scale * largest / 127)

    def at(self, cells: Integers) -> Floats:
        """The values in the given cells, or zero."""
        order = self.cells.argsort()
        return picked(self.values[order] * np.float32(self.scale), find(self.cells[order], cells))

    def best(self, right: "Sparse", count: int) -> "Sparse":
        """The `count` greatest positive entries in each row of the product, the greatest first."""
        work = self.sums(right.bounds[1:][self.columns] - right.bounds[self.columns])
        room = int(np.minimum(work, count).sum())
        bounds = np.zeros(len(self) + 1, self.bounds.dtype)
        columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
        sums = np.zeros(right.width, np.float32)
        touched = np.empty(int(work.max(initial=0)) + 1, np.int32)
        _best(
            *(self.bounds, self.columns, self.values, right.bounds, right.columns, right.values),
            *(count, bounds, columns, values, sums, touched),
            turns=2 * int(work.sum()) + room * count // 2,
        )
        size = bounds[-1]
        values[:size] *= self.scale * right.scale
        return Sparse(bounds, columns[:size], values[:size], right.width)


@Kernel
def _best(
    left_bounds: Integers, left_columns: Integers, left_values: Floats,
    right_bounds: Integers, right_columns: Integers, right_values: Floats,
    count: int, bounds: Integers, columns: Integers, values: Floats,
    sums: Floats, touched: Integers,
) -> None:  # fmt: skip
    for row in range(len(left_bounds) - 1):
        seen = 0
        for i in range(left_bounds[row], left_bounds[row + 1]):
            inner, weight = left_columns[i], float(left_values[i])
            for j in range(right_bounds[inner], right_bounds[inner + 1]):
                column = right_columns[j]
                touched[seen] = column
                seen += sums[column] == 0  # without a branch, which would often be mispredicted
                sums[column] += weight * right_values[j]
        start = end = bounds[row]
        floor = 0.0
        for i in range(seen):
            column = touched[i]
            value = sums[column]
            sums[column] = 0.0
            if value > floor:
                end = min(end + 1, start + count)
                at = end - 1
                while at > start and values[at - 1] < value:
                    values[at], columns[at] = values[at - 1], columns[at - 1]
                    at -= 1
                values[at], columns[at] = value, column
                if end - start == count:
                    floor = values[end - 1]
        bounds[row + 1] = end
