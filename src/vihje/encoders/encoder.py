"""Run an encoder: words in, the logits of its heads and sentence vectors out."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from vihje.encoders.adapter import Adapter
from vihje.encoders.backbone import Backbone
from vihje.encoders.conversion import on_cpu
from vihje.encoders.packed import PACKAGED, open_checkpoint
from vihje.encoders.runtime import run_batched
from vihje.encoders.subwords import SubwordTokenizer, WordWindow
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats, Ids, Mask
from vihje.encoders.windows import join_windows
from vihje.errors import choose, needs_extra
from vihje.text.sharing import batch_cached

BATCH_SUBWORDS = {"cpu": 256, "cuda": 16_384}
SENTENCE_HEAD = "embedding"  # takes a window's pooled states; the other heads classify words
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "first": lambda states: states[0].copy(),
}


class Encoding(NamedTuple):
    """The outputs of one forward pass over a text."""

    logits: dict[str, Floats]  # for each head, a row for each word; zeros if it was skipped
    vectors: Floats  # a sentence vector for each window that was read
    windows: list[slice]  # the words of each such window


class Encoder:
    """The packaged encoder, a hub name or folder, or an adapter. Threads may share one."""

    def __init__(self, model: str | Adapter = PACKAGED, device: str = "cpu") -> None:
        batch_length = choose("device", device, BATCH_SUBWORDS)
        adapter, name = (None, model) if isinstance(model, str) else (model, model.base)
        checkpoint = (adapter and adapter.packed) or open_checkpoint(name)
        self._heads = adapter.changes.unpack("head.") if adapter else checkpoint.heads()
        heads = {name.partition(".")[0] for name in self._heads} - {SENTENCE_HEAD}
        self._classes = {head: len(self._heads[f"{head}.bias"]) for head in heads}
        if device == "cpu":
            self.tokenizer, network = on_cpu(checkpoint, adapter)
        else:
            with needs_extra("train"):
                from vihje.encoders.bert import on_gpu
            self.tokenizer, network = on_gpu(Backbone(checkpoint), adapter)
        self._run = partial(run_batched, network, batch_length)

    def encode(self, texts: Sequence[Words], needed: Sequence[Mask] = ()) -> list[Encoding]:
        """Within `batch_cache`, a window goes through the network once, however many layers ask.

        Given a mask of each text's `needed` words, it skips the windows that have none of them.
        """
        plans = [_windows(self.tokenizer, tuple(words)) for words in texts]
        for at, mask in enumerate(needed):
            plans[at] = [window for window in plans[at] if mask[window.words].any()]
        done = _outputs(self)
        new = {key: w.ids for w in chain(*plans) if (key := w.ids.tobytes()) not in done}
        [outputs] = self._run([[*new.values()]], self._apply_heads)
        done.update(zip(new, outputs, strict=True))

        def gather(words: Words, plan: list[WordWindow]) -> Encoding:
            logits = {head: np.zeros((len(words), n), "f") for head, n in self._classes.items()}
            for window, head in product(plan, logits):
                logits[head][window.words] = done[window.ids.tobytes()][head][window.firsts]
            vectors = [done[window.ids.tobytes()][SENTENCE_HEAD] for window in plan]
            return Encoding(logits, np.array(vectors), [window.words for window in plan])

        return [*map(gather, texts, plans)]

    def embed(self, texts: Sequence[str], pooling: str = "mean", window: int = 126) -> Floats:
        """A vector for each text. A long one gets the mean of its equally long windows."""
        inputs = [self.tokenizer.cut(self.tokenizer.of_text(text), window, 0)[0] for text in texts]
        pooled = self._run(inputs, choose("pooling", pooling, POOLINGS))
        return np.array([self._linear(SENTENCE_HEAD, np.mean(rows, axis=0)) for rows in pooled])

    def subword_logits(self, sequences: Sequence[Ids], window: int, margin: int) -> list[Floats]:
        """An adapter's logits for every subword, each read with `margin` subwords around it."""
        cuts = [self.tokenizer.cut(ids, window, margin) for ids in sequences]
        outputs = self._run([ids for ids, _ in cuts], lambda x: self._linear("head", x[1:]))
        return [*map(join_windows, (plan for _, plan in cuts), outputs)]

    def _apply_heads(self, states: Floats) -> dict[str, Floats]:
        logits = {head: self._linear(head, states) for head in self._classes}
        return logits | {SENTENCE_HEAD: self._linear(SENTENCE_HEAD, states.mean(axis=0))}

    def _linear(self, head: str, x: Floats) -> Floats:
        """An encoder that lacks the head gives its hidden states."""
        if f"{head}.weight" not in self._heads:
            return x
        return x @ self._heads[f"{head}.weight"].T + self._heads[f"{head}.bias"]


def open_encoder(name: str = PACKAGED, device: str = "cpu") -> Encoder:
    """The process's one `Encoder` of that name. Layers share a pass by sharing this object."""
    return _opened(name, device)


_opened = lru_cache(maxsize=4)(Encoder)


@batch_cached
def _windows(tokenizer: SubwordTokenizer, words: tuple[str, ...]) -> list[WordWindow]:
    return [*tokenizer.windows(words)]


@batch_cached
def _outputs(_encoder: Encoder) -> dict[bytes, dict[str, Floats]]:
    """The heads' outputs for each window that an encoder has read in this batch."""
    return {}
