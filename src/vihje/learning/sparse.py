"""Sparse matrices that open by memory map in their quantised form, and their top-k product.

SciPy's own are not used for this, because importing them takes longer than analysing a title.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from vihje.learning.arrays import (
    Floats,
    Integers,
    Mask,
    concat_ranges,
    diff,
    indptr_of,
    lookup,
    take_or_zero,
)
from vihje.learning.kernel import Kernel


@dataclass(frozen=True)
class Csr:
    """Row `r` has `data[i] * scale` in column `indices[i]`, for `i` in `indptr[r]:indptr[r + 1]`.

    The entries of a row are in any order, so a matrix can also hold a ranking for each row.
    """

    indptr: Integers
    indices: Integers
    data: Floats
    width: int
    scale: float = 1.0

    @classmethod
    def from_coo(
        cls, rows: Integers, columns: ArrayLike, data: ArrayLike, shape: tuple[int, int]
    ) -> Self:
        """From entries that are in the order of their rows."""
        indptr = indptr_of(np.bincount(rows, minlength=shape[0]))
        filled = np.full(len(rows), data, np.float32)
        return cls(indptr, np.asarray(columns, np.int32), filled, shape[1])

    @classmethod
    def from_cells(cls, cells: Integers, data: ArrayLike, shape: tuple[int, int]) -> Self:
        """From flat indices that are in the order of their rows."""
        rows, columns = np.divmod(cells, shape[1])
        return cls.from_coo(rows, columns, data, shape)

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int]], width: int) -> Self:
        """Ones in the listed columns of each row."""
        indices = np.array([column for row in lists for column in row], np.int32)
        indptr = indptr_of(np.array([*map(len, lists)], np.int64))
        return cls(indptr, indices, np.ones(len(indices), np.float32), width)

    @classmethod
    def vstack(cls, parts: Sequence[Self]) -> Self:
        indptr = indptr_of(np.concatenate([part.lengths for part in parts]))
        indices = np.concatenate([part.indices for part in parts])
        return cls(indptr, indices, np.concatenate([part.data for part in parts]), parts[0].width)

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @cached_property
    def lengths(self) -> Integers:
        """The number of entries in each row."""
        return diff(self.indptr)

    @cached_property
    def rows(self) -> Integers:
        """The row of each entry."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths)

    @cached_property
    def cells(self) -> Integers:
        """The flat index of each entry: `row * width + column`."""
        return self.rows * np.int64(self.width) + self.indices

    @property
    def ranks(self) -> Integers:
        """The position of each entry in its row."""
        starts = self.indptr[:-1].repeat(self.lengths)
        return np.arange(len(starts), dtype=starts.dtype) - starts

    def row_sums(self, values: Floats | Integers | Mask) -> Floats:
        """Given a value or a vector for each entry, the sum for each row."""
        sums = np.zeros((len(self), *values.shape[1:]), np.result_type(values, np.float32))
        filled = self.lengths > 0
        sums[filled] = np.add.reduceat(values, self.indptr[:-1][filled], dtype=sums.dtype)
        return sums

    def with_data(self, data: Floats) -> Self:
        data = data.astype(np.float32, copy=False)
        return type(self)(self.indptr, self.indices, data, self.width)

    def normalised(self) -> Self:
        """With rows of unit length."""
        norms = np.sqrt(self.row_sums(self.data**2)) + 1e-9
        return self.with_data(self.data / norms.repeat(self.lengths))

    def take(self, rows: Integers) -> Self:
        starts = self.indptr[rows]
        lengths = self.indptr[rows + 1] - starts
        return self._select(lengths, concat_ranges(starts, lengths))

    def where(self, keep: Mask) -> Self:
        """With only the entries to keep."""
        return self._select(self.row_sums(keep).astype(np.int64), keep)

    def head(self, count: int) -> Self:
        """With only the first entries of each row."""
        return self._select(np.minimum(self.lengths, count), self.ranks < count)

    def _select(self, lengths: Integers, at: Integers | Mask) -> Self:
        indptr = indptr_of(lengths)
        return type(self)(indptr, self.indices[at], self.data[at], self.width, self.scale)

    def transposed(self) -> Self:
        from scipy.sparse import csr_array

        parts = self.data, self.indices, self.indptr
        csc = csr_array(parts, shape=self.shape).tocsc()
        return type(self)(csc.indptr, csc.indices, csc.data, len(self), self.scale)

    def quantised(self) -> Self:
        """With int8 values and the narrowest indices, for storing in a model."""
        largest = float(np.abs(self.data).max(initial=1e-9))
        data = np.rint(self.data * np.float32(127 / largest)).astype(np.int8)
        dtype: type[np.integer[Any]] = np.uint16 if self.width <= 1 << 16 else np.int32
        indices = self.indices.astype(dtype, copy=False)
        return type(self)(self.indptr, indices, data, self.width, self.scale * largest / 127)

    def at(self, cells: Integers) -> Floats:
        """The values in the given cells, or zero."""
        order = self.cells.argsort()
        values = self.data[order] * np.float32(self.scale)
        return take_or_zero(values, lookup(self.cells[order], cells))

    def matmul_topk(self, right: "Csr", k: int) -> "Csr":
        """The `k` greatest positive entries in each row of the product, the greatest first."""
        work = self.row_sums(right.indptr[1:][self.indices] - right.indptr[self.indices])
        capacity = int(np.minimum(work, k).sum())
        indptr = np.zeros(len(self) + 1, self.indptr.dtype)
        indices, data = np.empty(capacity, np.int32), np.empty(capacity, np.float32)
        sums = np.zeros(right.width, np.float32)
        touched = np.empty(int(work.max(initial=0)) + 1, np.int32)
        _matmul_topk(
            *(self.indptr, self.indices, self.data, right.indptr, right.indices, right.data),
            *(k, indptr, indices, data, sums, touched),
            iterations=2 * int(work.sum()) + capacity * k // 2,
        )
        size = indptr[-1]
        data[:size] *= self.scale * right.scale
        return Csr(indptr, indices[:size], data[:size], right.width)


@Kernel
def _matmul_topk(
    left_indptr: Integers, left_indices: Integers, left_data: Floats,
    right_indptr: Integers, right_indices: Integers, right_data: Floats,
    k: int, indptr: Integers, indices: Integers, data: Floats,
    sums: Floats, touched: Integers,
) -> None:  # fmt: skip
    for row in range(len(left_indptr) - 1):
        seen = 0
        for i in range(left_indptr[row], left_indptr[row + 1]):
            inner, weight = left_indices[i], float(left_data[i])
            for j in range(right_indptr[inner], right_indptr[inner + 1]):
                column = right_indices[j]
                touched[seen] = column
                seen += sums[column] == 0  # without a branch, which would often be mispredicted
                sums[column] += weight * right_data[j]
        start = end = indptr[row]
        floor = 0.0
        for i in range(seen):
            column = touched[i]
            value = sums[column]
            sums[column] = 0.0
            if value > floor:
                end = min(end + 1, start + k)
                at = end - 1
                while at > start and data[at - 1] < value:
                    data[at], indices[at] = data[at - 1], indices[at - 1]
                    at -= 1
                data[at], indices[at] = value, column
                if end - start == k:
                    floor = data[end - 1]
        indptr[row + 1] = end
