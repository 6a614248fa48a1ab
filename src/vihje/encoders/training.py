"""Train an adapter: low-rank changes (LoRA), or changes to every weight."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from vihje.encoders.adapter import Adapter
from vihje.encoders.base import Base
from vihje.encoders.fitting import DEVICE, cross_entropy, fit, padded, shuffled
from vihje.encoders.network import as_tensors, forward, word_table
from vihje.encoders.tuning import Example, Tuning
from vihje.encoders.weights import Floats, Weights
from vihje.errors import VihjeError

HEAD_RATE = 1e-3  # it starts from nothing


def train_adapter(
    base: Base, examples: Sequence[Example], tuning: Tuning, start: Adapter | None = None
) -> Adapter:
    """From nothing, or on from an adapter of the same depth, rank and classes."""
    torch.manual_seed(tuning.seed)
    depth = min(tuning.depth or base.depth, base.depth)
    original = as_tensors([base.start(), *map(base.layer, range(depth))], DEVICE)
    words = word_table(base, DEVICE)
    classes = examples[0].targets.shape[1]
    head = {
        "head.weight": torch.randn(classes, base.width, device=DEVICE) * 0.01,
        "head.bias": torch.zeros(classes, device=DEVICE),
    }
    factored = [
        name
        for name, tensor in original.items()
        if tuning.rank and name.endswith(".weight") and tensor.ndim == 2
    ]
    free = {
        name: tensor.clone()
        for name, tensor in original.items()
        if tensor.ndim == 1 or not tuning.rank
    }
    factors = {}
    for name in factored:
        rows, columns = original[name].shape
        factors[f"{name}.up"] = torch.zeros(rows, tuning.rank, device=DEVICE)
        factors[f"{name}.down"] = torch.randn(tuning.rank, columns, device=DEVICE) / columns**0.5
    trained = head | free | factors
    if start:
        start.check(base)
        if start.changes.shapes != {name: list(tensor.shape) for name, tensor in trained.items()}:
            raise VihjeError("Training goes on from a model only with its own depth and rank.")
        for name, change in start.changes.unpack().items():
            trained[name].copy_(torch.tensor(change, device=DEVICE) + original.get(name, 0))
    for tensor in trained.values():
        tensor.requires_grad_()

    def loss(batch: list[Example]) -> Tensor:
        with torch.autocast(DEVICE, enabled=False):  # or small changes would be rounded away
            changed = {
                name: original[name].addmm(factors[f"{name}.up"], factors[f"{name}.down"])
                for name in factored
            }
        x = words[padded([example.ids for example in batch])]
        mask = padded([np.ones(len(example.ids), bool) for example in batch])
        scores = forward(base, original | free | changed | head, x, mask, tuning.dropout)
        if batch[0].pooled is not None:
            scores = padded([_shares(example) for example in batch])[:, None] @ scores
        return cross_entropy(scores, padded([example.targets for example in batch]))

    lengths = [len(example.ids) for example in examples]
    batches = shuffled(examples, lengths, [len(example.targets) for example in examples], tuning)
    groups: list[dict[str, object]] = [
        {"params": [*(free | factors).values()]},
        {"params": [*head.values()], "lr": max(HEAD_RATE, tuning.learning_rate)},
    ]
    fit(groups, loss, batches, tuning.learning_rate)
    changes = {name: tensor - original[name] for name, tensor in free.items()} | factors | head
    arrays = {name: tensor.detach().cpu().numpy() for name, tensor in changes.items()}
    return Adapter(base.name, base.fingerprint(depth), depth, Weights.pack(arrays))


def _shares(example: Example) -> Floats:
    shares = np.zeros(len(example.ids), np.float32)
    shares[example.pooled] = 1
    return shares / max(shares.sum(), 1)
