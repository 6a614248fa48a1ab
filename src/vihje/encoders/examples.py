"""The training examples and options of a token classifier. This module needs no PyTorch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vihje.encoders.packed import PACKAGED
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats
from vihje.errors import VihjeError

Predict = Callable[[Sequence[Words]], list[Floats]]  # for each text, rows like `Example.targets`


class Example(NamedTuple):
    """A text of any length. A row of zeros in `targets` leaves its word out of the loss."""

    words: Words
    targets: NDArray[np.float16 | np.float32]  # for each word, the probability of each class


@dataclass(frozen=True)
class TrainingOptions:
    """The settings that every network's training has."""

    base: str = PACKAGED
    epochs: int = 5
    batch_size: int = 16
    rate: float | None = None
    dropout: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least = 0 if name in ("rank", "seed") else 1
            if name not in ("rate", "dropout") and type(value) is int and value < least:
                raise VihjeError(f"'{name}' is {value}, but must be {least} or more.")
        if not (0 <= self.dropout < 1 and (self.rate is None or 0 < self.rate < 1)):
            raise VihjeError("'dropout' and 'rate' must be between 0 and 1.")


@dataclass(frozen=True)
class AdapterOptions(TrainingOptions):
    """The settings that every adapter has. A layer's `Options` inherit them."""

    depth: int | None = None  # the number of layers to keep; all by default
    rank: int = 32  # of LoRA; 0 tunes every weight but the embedding table

    @property
    def learning_rate(self) -> float:
        return self.rate or (8e-4 if self.rank else 4e-5)
