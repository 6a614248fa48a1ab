"""Run an encoder: words in, the logits of its heads and sentence vectors out."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from vihje.encoders.adapter import Adapter
from vihje.encoders.backbone import Backbone
from vihje.encoders.conversion import on_cpu
from vihje.encoders.packed import PACKAGED, open_checkpoint
from vihje.encoders.runtime import run_batched
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats, Ids
from vihje.encoders.windows import joined
from vihje.errors import choose, needs_extra
from vihje.text.sharing import shared

BATCH_SUBWORDS = {"cpu": 256, "cuda": 16_384}
SENTENCE_HEAD = "embedding"  # reads a window's pooled states; every other head reads words
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "first": lambda states: states[0].copy(),
}


class Encoding(NamedTuple):
    """All that one pass over a text gives."""

    logits: dict[str, Floats]  # for each head, a row for each word
    vectors: Floats  # a sentence vector for each window
    windows: list[slice]  # the words of each window


class Encoder:
    """The packaged encoder, a hub name or folder, or an adapter. Threads may share one."""

    def __init__(self, model: str | Adapter = PACKAGED, device: str = "cpu") -> None:
        batch_length = choose("device", device, BATCH_SUBWORDS)
        adapter, name = (None, model) if isinstance(model, str) else (model, model.base)
        checkpoint = (adapter and adapter.packed) or open_checkpoint(name)
        self._heads = adapter.changes.unpack("head.") if adapter else checkpoint.heads()
        if device == "cpu":
            self.tokenizer, network = on_cpu(checkpoint, adapter)
        else:
            with needs_extra("train"):
                from vihje.encoders.bert import on_gpu
            self.tokenizer, network = on_gpu(Backbone(checkpoint), adapter)
        self._run = partial(run_batched, network, batch_length)

    def encode(self, texts: Sequence[Words]) -> list[Encoding]:
        """Within `sharing`, a text goes through the network once, however many layers ask."""
        done, keys = _encodings(self), [*map(tuple, texts)]
        plans = {key: [*self.tokenizer.windows(key)] for key in keys if key not in done}
        heads = {name.partition(".")[0] for name in self._heads} - {SENTENCE_HEAD}

        def apply_heads(states: Floats) -> tuple[dict[str, Floats], Floats]:
            logits = {head: self._linear(head, states) for head in heads}
            return logits, self._linear(SENTENCE_HEAD, states.mean(axis=0))

        inputs = [[window.ids for window in plan] for plan in plans.values()]
        outputs = self._run(inputs, apply_heads)
        for (key, plan), output in zip(plans.items(), outputs, strict=True):
            logits, vectors = zip(*output, strict=True)
            rows = [(part, window.firsts) for part, window in zip(logits, plan, strict=True)]
            words = {head: np.concatenate([part[head][at] for part, at in rows]) for head in heads}
            done[key] = Encoding(words, np.array(vectors), [window.words for window in plan])
        return [done[key] for key in keys]

    def embed(self, texts: Sequence[str], pooling: str = "mean", window: int = 126) -> Floats:
        """A vector for each text. A long one gets the mean of its equally long windows."""
        inputs = [self.tokenizer.cut(self.tokenizer.of_text(text), window, 0)[0] for text in texts]
        pooled = self._run(inputs, choose("pooling", pooling, POOLINGS))
        return np.array([self._linear(SENTENCE_HEAD, np.mean(rows, axis=0)) for rows in pooled])

    def subword_logits(self, sequences: Sequence[Ids], window: int, margin: int) -> list[Floats]:
        """An adapter's logits for every subword, each read with `margin` subwords around it."""
        cuts = [self.tokenizer.cut(ids, window, margin) for ids in sequences]
        outputs = self._run([ids for ids, _ in cuts], lambda x: self._linear("head", x[1:]))
        return [*map(joined, (plan for _, plan in cuts), outputs)]

    def _linear(self, head: str, x: Floats) -> Floats:
        """An encoder that lacks the head gives its hidden states."""
        if f"{head}.weight" not in self._heads:
            return x
        return x @ self._heads[f"{head}.weight"].T + self._heads[f"{head}.bias"]


def open_encoder(name: str = PACKAGED, device: str = "cpu") -> Encoder:
    """The one `Encoder` of that name, which layers must share if they are to share its passes."""
    return _opened(name, device)


_opened = lru_cache(maxsize=4)(Encoder)


@shared
def _encodings(_encoder: Encoder) -> dict[tuple[str, ...], Encoding]:
    """What an encoder has encoded in this batch."""
    return {}
