"""Pieces in, vectors out."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from vihje.encoders.adapter import Adapter
from vihje.encoders.base import Base
from vihje.encoders.conversion import converted
from vihje.encoders.pieces import Pieces, Window, windows
from vihje.encoders.runtime import by_couriers, run_batched, session, workers
from vihje.encoders.splitting import open_splitter
from vihje.encoders.weights import Floats, Ids, Mask
from vihje.errors import choose, needs_extra

BATCH_PIECES = {"cpu": 256, "cuda": 16_384}
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda vectors: vectors.mean(axis=0),
    "max": lambda vectors: vectors.max(axis=0),
    "first": lambda vectors: vectors[0].copy(),
}


class Encoder:
    """A base by hub name or folder, or an adapter with its base. Threads may share one.

    It gives a vector for each piece: the last layer's, or the scores of the adapter's head.
    """

    def __init__(self, model: str | Adapter, device: str = "cpu") -> None:
        name, adapter = (model, None) if isinstance(model, str) else (model.base, model)
        self._device, self._budget = device, choose("device", device, BATCH_PIECES)
        if device == "cpu":
            folder, stages = converted(name, adapter)
            facts = json.loads((folder / "facts.json").read_bytes())
            pieces, longest = Pieces(open_splitter(folder), facts["marks"]), facts["longest"]
            self._network = _int8_network(folder / "words.npy", stages)
        else:
            with needs_extra("train"):
                from vihje.encoders.network import on_gpu
            base = Base(name)
            self._network, pieces, longest = on_gpu(base, adapter), base.pieces, base.longest
        self.pieces = pieces
        self.longest: int = longest - 2  # pieces in a window, between its two marks

    def run(
        self,
        sequences: Sequence[Ids],
        keep: Callable[[Floats], Floats] = np.asarray,
        wanted: Sequence[Mask] | None = None,
    ) -> list[Floats]:
        """The vectors of sequences that `pieces.framed` has marked, or what to `keep` of them."""

        def network(batch: Ids) -> Iterable[Floats]:
            return map(keep, self._network(batch[..., 0], batch[..., 1] > 0))

        masks = wanted or [np.ones(len(ids), np.bool_) for ids in sequences]
        marked = [*map(np.column_stack, zip(sequences, masks, strict=True))]
        mapper = by_couriers if self._device == "cpu" else map
        return run_batched(network, marked, self._budget, mapper)

    def read(
        self, sequences: Sequence[Ids], wanted: Sequence[Mask], window: int, margin: int
    ) -> list[Floats]:
        """A vector for each piece of sequences of any length, seen with `margin` pieces around.

        One that is not wanted may be zero, which saves most of the last layer.
        """
        plans, framed = self._windows(sequences, window, margin)
        # With the two marks no product has a single row, which would be summed in another order.
        masks = [
            np.concatenate([[True], mask[part.read], [True]])
            for mask, plan in zip(wanted, plans, strict=True)
            for part in plan
        ]
        vectors = iter(self.run(framed, wanted=masks))
        return [np.concatenate([next(vectors)[1:][part.kept] for part in plan]) for plan in plans]

    def embed(self, texts: Sequence[str], pooling: str = "mean", window: int = 126) -> Floats:
        """A row for each text. A long one is the mean of its windows, which are equally long."""
        plans, framed = self._windows([self.pieces.of_text(text) for text in texts], window, 0)
        pooled = iter(self.run(framed, choose("pooling", pooling, POOLINGS)))
        return np.array([np.mean([next(pooled) for _ in plan], axis=0) for plan in plans])

    def _windows(
        self, sequences: Sequence[Ids], size: int, margin: int
    ) -> tuple[list[list[Window]], list[Ids]]:
        plans = [list(windows(len(ids), min(size, self.longest), margin)) for ids in sequences]
        return plans, [
            self.pieces.framed(ids[window.read])
            for ids, plan in zip(sequences, plans, strict=True)
            for window in plan
        ]


def _int8_network(words: Path, files: list[Path]) -> Callable[[Ids, Mask], Floats]:
    *stages, last = workers().map(session, files)

    def run(ids: Ids, wanted: Mask) -> Floats:
        # Mapped for each batch, or in time the whole table would count as our memory.
        rows = np.load(words, mmap_mode="r")[ids]
        vectors: Floats = rows["values"] * rows["scale"][..., None]
        for stage in stages:
            vectors = workers().submit(stage, vectors).result()
        [some] = workers().submit(last, vectors[wanted][None]).result()
        vectors = np.zeros((*ids.shape, some.shape[1]), np.float32)
        vectors[wanted] = some
        return vectors

    return run
