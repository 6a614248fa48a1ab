"""Fine-tune an encoder for token classification, by LoRA or in full."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from vihje.encoders.adapter import Adapter
from vihje.encoders.backbone import Backbone
from vihje.encoders.bert import as_tensors, embedding_table, forward
from vihje.encoders.examples import AdapterOptions, Example
from vihje.encoders.trainer import DEVICE, cross_entropy, fit, padded, shuffled_batches
from vihje.encoders.weights import Floats, Ids, Weights

HEAD_RATE = 1e-3  # some or all of the head is new


def train_adapter(
    examples: Sequence[Example],
    options: AdapterOptions,
    head: str = "",
    classes: Sequence[str] = (),
    loss: Callable[[Tensor, Tensor], Tensor] = cross_entropy,
) -> Adapter:
    """Train on each word's first subword. `loss` takes a batch's logits and targets, by word.

    If the base has that `head`, those of the `classes` that it knows start from its weights.
    """
    torch.manual_seed(options.seed)
    backbone = Backbone(options.base)
    windows = [window for example in examples for window in _windows(backbone, example)]
    depth = min(options.depth or backbone.depth, backbone.depth)
    frozen = as_tensors([backbone.embeddings(), *map(backbone.layer, range(depth))], DEVICE)
    table = embedding_table(backbone, DEVICE)
    new_head = _new_head(backbone, head, classes or [""] * examples[0].targets.shape[1])
    trainable = {name: x.clone() for name, x in frozen.items() if x.ndim == 1 or not options.rank}
    lora = {}
    for name in (name for name in frozen if name not in trainable and name.endswith(".weight")):
        rows, columns = frozen[name].shape
        lora[f"{name}.lora_B"] = torch.zeros(rows, options.rank, device=DEVICE)
        lora[f"{name}.lora_A"] = torch.randn(options.rank, columns, device=DEVICE) / columns**0.5
    for tensor in (new_head | trainable | lora).values():
        tensor.requires_grad_()

    tensors = frozen | trainable | lora | new_head

    def batch_loss(batch: list[tuple[Ids, Ids, Floats]]) -> Tensor:
        ids, firsts, targets = map(padded, zip(*batch, strict=True))
        mask = padded([np.ones(len(window), bool) for window, _, _ in batch])
        logits = forward(backbone, tensors, table[ids], mask, options.dropout).float()
        words = logits.take_along_dim(firsts[..., None].long(), 1)
        return loss(words[firsts > 0], targets[firsts > 0])

    groups: list[dict[str, object]] = [
        {"params": [*(trainable | lora).values()]},
        {"params": [*new_head.values()], "lr": max(HEAD_RATE, options.learning_rate)},
    ]
    batches = shuffled_batches(windows, [len(ids) for ids, _, _ in windows], options)
    fit(groups, batch_loss, batches, options.learning_rate)
    changes = {name: tensor - frozen[name] for name, tensor in trainable.items()} | lora | new_head
    arrays = Weights.pack({name: x.detach().cpu().numpy() for name, x in changes.items()})
    return Adapter(backbone.name, backbone.fingerprint(depth), depth, arrays, backbone.packed)


def _windows(backbone: Backbone, example: Example) -> Iterator[tuple[Ids, Ids, Floats]]:
    for ids, words, firsts in backbone.tokenizer.windows(example.words):
        if example.targets[words].any():
            yield ids, firsts, example.targets[words].astype(np.float32)


def _new_head(backbone: Backbone, head: str, classes: Sequence[str]) -> dict[str, Tensor]:
    weight = (torch.randn(len(classes), backbone.hidden_size) * 0.01).numpy()
    bias = np.zeros(len(classes), np.float32)
    heads = backbone.checkpoint.heads()
    for row, name in enumerate(backbone.checkpoint.config.get(head, []) if heads else []):
        if name in classes:
            own = classes.index(name)
            weight[own], bias[own] = heads[f"{head}.weight"][row], heads[f"{head}.bias"][row]
    return as_tensors([{"head.weight": weight, "head.bias": bias}], DEVICE)
