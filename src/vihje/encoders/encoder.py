"""Run an encoder: words in, the logits of its heads and sentence vectors out."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from vihje.encoders.adapter import Adapter
from vihje.encoders.backbone import Backbone
from vihje.encoders.conversion import Converted
from vihje.encoders.packed import PACKAGED, PackedEncoder, open_checkpoint
from vihje.encoders.runtime import run_batched, session
from vihje.encoders.subwords import WordWindow
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats, Ids
from vihje.encoders.windows import Window, windows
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
        self._batch_length = choose("device", device, BATCH_SUBWORDS)
        if isinstance(model, Adapter):
            adapter, checkpoint = model, model.packed or open_checkpoint(model.base)
            self._heads = model.changes.unpack("head.")
        else:
            adapter, checkpoint = None, open_checkpoint(model)
            self._heads = (
                Backbone(checkpoint).heads() if isinstance(checkpoint, PackedEncoder) else {}
            )
        self._word_heads = {name.partition(".")[0] for name in self._heads} - {SENTENCE_HEAD}
        if device == "cpu":
            converted = Converted(checkpoint, adapter)
            # The fused norm is ten times slower, but stored models owe their last bits to it.
            bert = session(converted.network, fuse_norms=not isinstance(checkpoint, PackedEncoder))
            self.tokenizer = converted.tokenizer
            self._network: Callable[[Ids], Floats] = lambda ids: bert(
                converted.word_embeddings(ids)
            )
        else:
            with needs_extra("train"):
                from vihje.encoders.bert import on_gpu
            backbone = Backbone(checkpoint)
            self.tokenizer, self._network = backbone.tokenizer, on_gpu(backbone, adapter)

    def encode(self, texts: Sequence[Words]) -> list[Encoding]:
        """Within `sharing`, a text goes through the network once, however many layers ask."""
        done, keys = _encodings(self), [*map(tuple, texts)]
        plans = {key: [*self.tokenizer.windows(key)] for key in keys if key not in done}
        every = [*chain(*plans.values())]

        def apply_heads(number: int, states: Floats) -> dict[str, Floats]:
            words = states[every[number].firsts]
            outputs = {head: self._linear(head, words) for head in self._word_heads}
            return outputs | {SENTENCE_HEAD: self._linear(SENTENCE_HEAD, states.mean(0)[None])}

        ids = [window.ids for window in every]
        outputs = iter(run_batched(self._network, ids, self._batch_length, apply_heads))
        done |= {key: _joined(plan, [*islice(outputs, len(plan))]) for key, plan in plans.items()}
        return [done[key] for key in keys]

    def embed(self, texts: Sequence[str], pooling: str = "mean", window: int = 126) -> Floats:
        """A vector for each text. A long one gets the mean of its equally long windows."""
        pool = choose("pooling", pooling, POOLINGS)
        plans, ids = self._windows([*map(self.tokenizer.of_text, texts)], window, 0)
        pooled = iter(run_batched(self._network, ids, self._batch_length, lambda _, s: pool(s)))
        means = (np.mean([next(pooled) for _ in plan], axis=0) for plan in plans)
        return np.array([self._linear(SENTENCE_HEAD, mean) for mean in means])

    def subword_logits(self, sequences: Sequence[Ids], window: int, margin: int) -> list[Floats]:
        """An adapter's logits for every subword, each read with `margin` subwords around it."""
        plans, ids = self._windows(sequences, window, margin)
        logits = iter(
            run_batched(
                self._network, ids, self._batch_length, lambda _, s: self._linear("head", s)
            )
        )
        return [np.concatenate([next(logits)[1:][part.kept] for part in plan]) for plan in plans]

    def _linear(self, head: str, x: Floats) -> Floats:
        """An encoder that lacks the head gives its hidden states."""
        if f"{head}.weight" not in self._heads:
            return x
        return x @ self._heads[f"{head}.weight"].T + self._heads[f"{head}.bias"]

    def _windows(
        self, sequences: Sequence[Ids], size: int, margin: int
    ) -> tuple[list[list[Window]], list[Ids]]:
        size = min(size, self.tokenizer.max_length)
        plans = [[*windows(len(ids), size, margin)] for ids in sequences]
        return plans, [
            self.tokenizer.with_special_tokens(ids[window.read])
            for ids, plan in zip(sequences, plans, strict=True)
            for window in plan
        ]


def open_encoder(name: str = PACKAGED, device: str = "cpu") -> Encoder:
    """The one `Encoder` of that name, which layers must share if they are to share its passes."""
    return _opened(name, device)


_opened = lru_cache(maxsize=4)(Encoder)


@shared
def _encodings(_encoder: Encoder) -> dict[tuple[str, ...], Encoding]:
    """What an encoder has encoded in this batch."""
    return {}


def _joined(plan: Sequence[WordWindow], outputs: Sequence[dict[str, Floats]]) -> Encoding:
    rows = {head: np.concatenate([output[head] for output in outputs]) for head in outputs[0]}
    vectors = rows.pop(SENTENCE_HEAD)
    return Encoding(rows, vectors, [window.words for window in plan])
