"""What fine-tuning has added to a backbone."""

from collections.abc import Iterator
from dataclasses import dataclass

from vihje.encoders.backbone import Backbone
from vihje.encoders.packed import PackedEncoder
from vihje.encoders.weights import Floats, Weights
from vihje.errors import problem


@dataclass(frozen=True)
class Adapter:
    """Changes to the first `depth` layers of a backbone, and a linear `head` on the last of them.

    A change has the name of its tensor, or is the product of `name.lora_B` and `name.lora_A`.
    """

    base: str
    fingerprint: str
    depth: int
    changes: Weights
    packed: PackedEncoder | None = None  # a copy of the base, which a later release may replace

    def applied(self, tensors: dict[str, Floats]) -> dict[str, Floats]:
        changed = {}
        for name, tensor in tensors.items():
            change = self.changes.unpack(name)
            if f"{name}.lora_A" in change:
                change[name] = change[f"{name}.lora_B"] @ change[f"{name}.lora_A"]
            changed[name] = tensor + change.get(name, 0)
        return changed


def merged(backbone: Backbone, adapter: Adapter | None) -> Iterator[dict[str, Floats]]:
    """Yield the embeddings and then each layer, with the adapter's changes merged in."""
    if adapter and (
        backbone.depth < adapter.depth or backbone.fingerprint(adapter.depth) != adapter.fingerprint
    ):
        cause = "these are not the weights that the model was trained on"
        raise problem(backbone.name, cause, "Put the original encoder back, or train anew.")
    applied = adapter.applied if adapter else dict
    yield applied(backbone.embeddings())
    for number in range((adapter or backbone).depth):
        yield applied(backbone.layer(number))
