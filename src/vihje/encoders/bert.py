"""The encoder in PyTorch, for training and for a GPU."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vihje.encoders.adapter import Adapter, merged
from vihje.encoders.backbone import QKV, Backbone
from vihje.encoders.subwords import SubwordTokenizer
from vihje.encoders.weights import Floats, Ids
from vihje.errors import VihjeError


def as_tensors(parts: Iterable[dict[str, Floats]], device: str) -> dict[str, Tensor]:
    return {
        name: torch.tensor(array, device=device) for part in parts for name, array in part.items()
    }


def embedding_table(backbone: Backbone, device: str) -> Tensor:
    return torch.cat([torch.tensor(x, device=device).half() for x in backbone.word_embeddings()])


def forward(
    backbone: Backbone,
    tensors: dict[str, Tensor],
    x: Tensor,
    mask: Tensor | None,
    dropout: float = 0,
) -> Tensor:
    """From word embeddings of shape (rows, length, hidden), through the layers in `tensors`."""

    def linear(name: str, x: Tensor) -> Tensor:
        y = functional.linear(x, tensors[f"{name}.weight"], tensors[f"{name}.bias"])
        if f"{name}.weight.lora_A" in tensors:
            return y + x @ tensors[f"{name}.weight.lora_A"].T @ tensors[f"{name}.weight.lora_B"].T
        return y

    def norm(name: str, x: Tensor) -> Tensor:
        weight, bias = tensors[f"{name}.weight"], tensors[f"{name}.bias"]
        return functional.layer_norm(x, [backbone.hidden_size], weight, bias, backbone.epsilon)

    def drop(x: Tensor) -> Tensor:
        return functional.dropout(x, dropout)

    x = drop(norm("embeddings.LayerNorm", x + tensors["embeddings.positions"][: x.shape[1]]))
    mask = None if mask is None else mask[:, None, None]
    by_head = *x.shape[:2], backbone.attention_heads, -1
    for n in range(sum(name.endswith("query.bias") for name in tensors)):
        query, key, value = (
            linear(f"{n}.attention.self.{part}", x).view(by_head).transpose(1, 2) for part in QKV
        )
        # Dropout within attention would rule out the fast kernel on a CPU.
        y = functional.scaled_dot_product_attention(query, key, value, mask)
        y = linear(f"{n}.attention.output.dense", y.transpose(1, 2).flatten(2))
        x = norm(f"{n}.attention.output.LayerNorm", x + drop(y))
        y = linear(f"{n}.output.dense", functional.gelu(linear(f"{n}.intermediate.dense", x)))
        x = norm(f"{n}.output.LayerNorm", x + drop(y))
    return linear("head", drop(x)) if "head.bias" in tensors else x


def on_gpu(
    backbone: Backbone, adapter: Adapter | None
) -> tuple[SubwordTokenizer, Callable[[Ids], Floats]]:
    if not torch.cuda.is_available():
        raise VihjeError("PyTorch finds no CUDA device here. Leave out --device cuda.")
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile a kernel for each length
    tensors = as_tensors(merged(backbone, adapter), "cuda")
    table = embedding_table(backbone, "cuda")

    def run(ids: Ids) -> Floats:
        states = forward(backbone, tensors, table[torch.tensor(ids, device="cuda")], None)
        return np.asarray(states.float().cpu())

    return backbone.tokenizer, run
