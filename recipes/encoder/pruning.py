"""Make a BERT smaller: fewer layers and subwords at once, and a smaller width in steps.

A unit's importance is the sum of |weight × gradient| over its weights (Molchanov et al. 2019).
"""

from collections import Counter
from collections.abc import Iterable
from copy import deepcopy

import torch
from network import Network
from tokenizers import BertWordPieceTokenizer, Tokenizer
from torch import Tensor
from transformers import BertModel

TABLE = "encoder.embeddings.word_embeddings.weight"


def keep_layers(network: Network, depth: int) -> None:
    del network.encoder.encoder.layer[depth:]
    network.encoder.config.num_hidden_layers = depth


def keep_subwords(network: Network, words: Iterable[str], size: int) -> None:
    """Those that most of the words have. Letters come first, so that every word can be spelt."""
    ids = network.tokenizer.get_vocab()
    subwords = sorted(ids, key=ids.get)
    counts = Counter(at for word in set(words) for at in network.subwords(word))

    def rank(at: int) -> tuple[bool, int, int]:
        subword = subwords[at].removeprefix("##")
        is_needed = subword.startswith("[") or (len(subword) == 1 and subword < "\u2200")
        return not is_needed, -counts[at], at

    kept = sorted(sorted(range(len(subwords)), key=rank)[:size])
    weights = network.state_dict()
    _rebuild(network, weights | {TABLE: weights[TABLE][kept]}, vocab_size=len(kept))
    ids = {subwords[at]: number for number, at in enumerate(kept)}
    network.use(Tokenizer.from_str(BertWordPieceTokenizer(ids, lowercase=False).to_str()))


class Pruner:
    """Gathers importances while the network trains, and then cuts it."""

    def __init__(self, network: Network) -> None:
        self._network, self._importance = network, Counter()

    def gather(self) -> None:
        for name, weight in self._network.named_parameters():
            if name != TABLE and weight.grad is not None:
                for axis, unit in enumerate(_units(name)):
                    importance = (weight.detach() * weight.grad).abs().movedim(axis, 0)
                    self._importance[unit] += importance.reshape(len(importance), -1).sum(1)

    def cut(self, heads: int, neurons: int) -> None:
        """Keep so many attention heads and neurons in each layer, and the width of those heads."""
        config = self._network.encoder.config
        size = config.hidden_size // config.num_attention_heads
        kept = {"hidden": _largest(self._importance["hidden"], heads * size)}
        for layer in range(config.num_hidden_layers):
            by_head = self._importance[f"attention {layer}"].view(-1, size)
            places = torch.arange(by_head.numel(), device=by_head.device).view(-1, size)
            kept[f"attention {layer}"] = places[_largest(by_head.sum(1), heads)].flatten()
            kept[f"neurons {layer}"] = _largest(self._importance[f"neurons {layer}"], neurons)
        weights = self._network.state_dict()
        for name in weights:
            for axis, unit in enumerate(_units(name)):
                if unit in kept:
                    weights[name] = weights[name].index_select(axis, kept[unit])
        sizes = {"num_attention_heads": heads, "intermediate_size": neurons}
        _rebuild(self._network, weights, hidden_size=heads * size, **sizes)


def _units(name: str) -> list[str]:
    """What each axis of a tensor counts. An axis that is never cut has the tensor's own name."""
    layer = name.partition(".layer.")[2].partition(".")[0]
    attention, neurons = f"attention {layer}", f"neurons {layer}"
    if "LayerNorm" in name:
        return ["hidden"]
    axes = {
        "attention.self": [attention, "hidden"],
        "attention.output": ["hidden", attention],
        "intermediate": [neurons, "hidden"],
        "output": ["hidden", neurons],
    }
    found = next((units for part, units in axes.items() if part in name), [name, "hidden"])
    return found[:1] if name.endswith("bias") else found


def _largest(importance: Tensor, count: int) -> Tensor:
    return importance.topk(count).indices.sort().values


def _rebuild(network: Network, weights: dict[str, Tensor], **sizes: int) -> None:
    config = deepcopy(network.encoder.config)
    config.update(sizes)
    network.encoder = BertModel(config, add_pooling_layer=False).to(weights[TABLE].device)
    for name, head in network.heads.items():
        network.heads[name] = torch.nn.Linear(config.hidden_size, head.out_features)
    network.load_state_dict(weights, assign=True)
