"""Numba kernels that are compiled only once there is enough work to repay it.

Loading Numba takes half a second, which is most of a one-document run. So a kernel is interpreted
while the work is small, and compiled, with the same results, from then on.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np


class Kernel:
    """Decorates a function of numbers and flat arrays that writes its results into arrays."""

    allowance = 1_000_000  # inner-loop iterations to interpret before loading Numba

    def __init__(self, function: Callable[..., None]) -> None:
        self.function = function

    def __call__(self, *arguments: Any, iterations: int) -> None:
        Kernel.allowance -= iterations
        if Kernel.allowance > 0:
            self.function(*(a.data if isinstance(a, np.ndarray) else a for a in arguments))
        else:
            self.compiled(*map(_unsigned, arguments))

    @cached_property
    def compiled(self) -> Callable[..., None]:
        import numba

        compiled: Callable[..., None] = numba.njit(cache=True, nogil=True)(self.function)
        return compiled


def _unsigned(argument: Any) -> Any:
    """Arrays of 32-bit integers hold indices, and unsigned ones need no check for wraparound."""
    is_indices = isinstance(argument, np.ndarray) and argument.dtype == np.int32
    return argument.view(np.uint32) if is_indices else argument
