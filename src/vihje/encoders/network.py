"""The encoder in PyTorch, for training and for a GPU."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vihje.encoders.adapter import Adapter, merged
from vihje.encoders.base import Base
from vihje.encoders.weights import Floats, Ids, Mask
from vihje.errors import VihjeError


def as_tensors(parts: Iterable[dict[str, Floats]], device: str) -> dict[str, Tensor]:
    return {
        name: torch.tensor(array, device=device) for part in parts for name, array in part.items()
    }


def word_table(base: Base, device: str) -> Tensor:
    return torch.cat([torch.tensor(rows, device=device).half() for rows in base.words()])


def forward(
    base: Base, tensors: dict[str, Tensor], x: Tensor, mask: Tensor | None, dropout: float = 0
) -> Tensor:
    """From word vectors of shape (rows, length, width), through the layers that `tensors` has."""

    def linear(name: str, x: Tensor) -> Tensor:
        return functional.linear(x, tensors[f"{name}.weight"], tensors[f"{name}.bias"])

    def norm(name: str, x: Tensor) -> Tensor:
        weight, bias = tensors[f"{name}.weight"], tensors[f"{name}.bias"]
        return functional.layer_norm(x, [base.width], weight, bias, base.epsilon)

    def drop(x: Tensor) -> Tensor:
        return functional.dropout(x, dropout)

    x = drop(norm("start.norm", x + tensors["start.positions"][: x.shape[1]]))
    seeing = None if mask is None else mask[:, None, None]
    for n in range(sum(name.endswith("query.bias") for name in tensors)):
        query, key, value = (
            linear(f"{n}.{part}", x).view(*x.shape[:2], base.heads, -1).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        seen = functional.scaled_dot_product_attention(query, key, value, seeing, dropout)
        x = norm(f"{n}.mix_norm", x + drop(linear(f"{n}.mix", seen.transpose(1, 2).flatten(2))))
        wide = functional.gelu(linear(f"{n}.widen", x))
        x = norm(f"{n}.narrow_norm", x + drop(linear(f"{n}.narrow", wide)))
    return linear("head", drop(x)) if "head.bias" in tensors else x


def on_gpu(base: Base, adapter: Adapter | None) -> Callable[[Ids, Mask], Floats]:
    if not torch.cuda.is_available():
        raise VihjeError("PyTorch finds no CUDA device here. Leave out --device cuda.")
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile a kernel for each length
    tensors, words = as_tensors(merged(base, adapter), "cuda"), word_table(base, "cuda")

    def run(ids: Ids, _wanted: Mask) -> Floats:
        with torch.no_grad():
            vectors = forward(base, tensors, words[torch.tensor(ids, device="cuda")], None)
        return np.asarray(vectors.float().cpu())

    return run
