"""What to teach an encoder, and how. This much needs no PyTorch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vihje.encoders.pieces import Pieces, windows
from vihje.encoders.weights import Floats, Ids
from vihje.errors import VihjeError

Words = Sequence[str]
Reader = Callable[[Sequence[Words]], list[Floats]]  # gives each text's rows, as a lesson has them


class Lesson(NamedTuple):
    words: Words
    targets: NDArray[np.floating]  # a row for each word, with the chance of each class


@dataclass(frozen=True)
class Example:
    """A sequence that `Pieces.framed` has marked, and what the head should say of it.

    `targets` has a row for each piece: a distribution over the classes, or zeros for no opinion.
    With `pooled`, it has one row, for the mean of the head's scores at those places.
    """

    ids: Ids
    targets: Floats
    pooled: Ids | None = None


def windowed(
    pieces: Pieces, ids: Ids, targets: Floats, size: int, margin: int
) -> Iterator[Example]:
    """A sequence of any length, with a target for each piece, cut as `Encoder.read` cuts it."""
    for read, kept in windows(len(ids), size, margin):
        framed = pieces.framed(ids[read])
        taught = np.zeros((len(framed), targets.shape[1]), np.float32)
        taught[1:][kept] = targets[read][kept]
        if taught.any():
            yield Example(framed, taught)


@dataclass(frozen=True)
class Schedule:
    """The settings that every network's training has."""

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
class Tuning(Schedule):
    """The settings that every adapter has. A layer's `Options` inherit them."""

    base: str = "sentence-transformers/LaBSE"
    depth: int | None = None  # the number of layers to keep; all by default
    rank: int = 32  # of the changes; 0 tunes every weight but the embedding table

    @property
    def learning_rate(self) -> float:
        return self.rate or (8e-4 if self.rank else 4e-5)
