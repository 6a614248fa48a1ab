"""The training loop of every network, on a GPU if there is one."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from vihje.encoders.examples import TrainingOptions
from vihje.progress import track

log = logging.getLogger(__name__)
Item = TypeVar("Item")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# On a processor without instructions for it, bfloat16 is slower than float32.
BFLOAT16 = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()
WARM_UP = 0.06  # the share of steps in which the learning rate rises, before it decays to zero
BATCHES_PER_BUCKET = 50


def fit(
    parameters: Iterable[Tensor] | Iterable[dict[str, Any]],
    loss: Callable[[list[Item]], Tensor],
    batches: Sequence[list[Item]],
    rate: float,
) -> None:
    """Minimise the loss by AdamW, one step for each batch."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile a kernel for each length
    optimizer = torch.optim.AdamW(parameters, rate, betas=(0.9, 0.98), fused=True)
    trained = [tensor for group in optimizer.param_groups for tensor in group["params"]]
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    for step, batch in enumerate(track(batches, "Training"), 1):
        with torch.autocast(DEVICE, torch.bfloat16, enabled=BFLOAT16):
            value = loss(batch)
        torch.autograd.backward(value)
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 500 == 0:
            log.debug("Step %d of %d: loss %.4f", step, steps, value.item())


def shuffled_batches(
    items: Sequence[Item], lengths: Sequence[int], options: TrainingOptions
) -> list[list[Item]]:
    """Every epoch's batches, each of items of similar length, so that little is padding.

    A batch has as many tokens as `batch_size` items have on average.
    """
    random, batches = np.random.default_rng(options.seed), []
    buckets = np.arange(len(items)) // (options.batch_size * BATCHES_PER_BUCKET)
    sizes = np.array(lengths)
    tokens = options.batch_size * max(sizes.mean(), 1)
    for _ in range(options.epochs):
        order = np.lexsort((random.random(len(items)), sizes, random.permutation(buckets)))
        numbers = (sizes[order].cumsum() - 1) // tokens
        epoch = np.split(order, np.flatnonzero(np.diff(numbers + buckets)) + 1)
        batches += [[items[at] for at in epoch[one]] for one in random.permutation(len(epoch))]
    return batches


def padded(rows: Sequence[NDArray[Any]]) -> Tensor:
    """One tensor on the device, with zeros after the shorter rows."""
    batch = np.zeros((len(rows), max(map(len, rows)), *rows[0].shape[1:]), rows[0].dtype)
    for place, row in enumerate(rows):
        batch[place, : len(row)] = row
    return torch.from_numpy(batch).to(DEVICE, non_blocking=True)


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """A target is a distribution over classes, times its weight. One of zeros adds no loss."""
    return -(targets * logits.float().log_softmax(-1)).sum() / targets.sum().clamp(min=1e-6)
