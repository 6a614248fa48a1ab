"""Named arrays, quantised to int8, in a form that `store` can save."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Ids = NDArray[np.int32]


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def quantize(matrix: Floats, levels: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Integers up to ±`levels`, and the scale that restores each row."""
    scales = (np.abs(matrix).max(axis=1) / levels).clip(min=1e-20)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


@dataclass(frozen=True)
class Weights:
    """Matrices are kept as int8, with a scale for each row, and vectors as they are."""

    shapes: dict[str, list[int]]
    bytes: NDArray[np.int8]
    floats: Floats

    @classmethod
    def pack(cls, arrays: Mapping[str, Floats]) -> Self:
        parts = [
            quantize(array) if array.ndim == 2 else (np.empty(0, np.int8), array)
            for array in arrays.values()
        ]
        return cls(
            {name: list(array.shape) for name, array in arrays.items()},
            np.concatenate([integers.ravel() for integers, _ in parts]),
            np.concatenate([floats for _, floats in parts]),
        )

    def unpack(self, prefix: str = "") -> dict[str, Floats]:
        """The arrays whose names begin with `prefix`."""
        arrays, integers, floats = {}, self.bytes, self.floats
        for name, shape in self.shapes.items():
            own, size = floats[: shape[0]], prod(shape) if len(shape) == 2 else 0
            if name.startswith(prefix):
                arrays[name] = integers[:size].reshape(shape) * own[:, None] if size else own.copy()
            integers, floats = integers[size:], floats[shape[0] :]
        return arrays
