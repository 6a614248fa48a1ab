"""What training has added to a base encoder."""

from collections.abc import Iterator
from dataclasses import dataclass

from vihje.encoders.base import Base
from vihje.encoders.weights import Floats, Weights
from vihje.errors import problem


@dataclass(frozen=True)
class Adapter:
    """Changes to the first `depth` layers of a base, and a linear head on the last of them.

    A change has the name of its tensor, or is the product of `name.up` and `name.down`.
    """

    base: str
    fingerprint: str
    depth: int
    changes: Weights

    def check(self, base: Base) -> None:
        if base.depth < self.depth or base.fingerprint(self.depth) != self.fingerprint:
            cause = "these are not the weights that the model was trained on"
            raise problem(base.name, cause, "Put the original encoder back, or train anew.")

    def applied(self, tensors: dict[str, Floats]) -> dict[str, Floats]:
        changed = {}
        for name, tensor in tensors.items():
            change = self.changes.unpack(name)
            low_rank = change[f"{name}.up"] @ change[f"{name}.down"] if len(change) == 2 else 0
            changed[name] = tensor + change.get(name, low_rank)
        return changed


def merged(base: Base, adapter: Adapter | None) -> Iterator[dict[str, Floats]]:
    """The start, each layer and the head of an adapted encoder, one at a time."""
    if adapter:
        adapter.check(base)
    applied = adapter.applied if adapter else dict
    yield applied(base.start())
    for number in range((adapter or base).depth):
        yield applied(base.layer(number))
    yield adapter.changes.unpack("head.") if adapter else {}
