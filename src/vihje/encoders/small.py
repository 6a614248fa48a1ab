"""Gated convolutions and a BiLSTM over words, a word classifier that needs no download."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from vihje import store
from vihje.encoders.pieces import windows
from vihje.encoders.runtime import by_couriers, run_batched, session, workers
from vihje.encoders.spelling import Speller
from vihje.encoders.tuning import Lesson, Reader, Schedule, Words
from vihje.encoders.weights import Floats, Ids, Weights, softmax
from vihje.errors import needs_extra

WINDOW, MARGIN, BATCH_WORDS = 256, 12, 512
DILATIONS = (1, 2, 1, 4)  # how far apart the three words are that each convolution reads
EPSILON = 1e-5


@dataclass(frozen=True)
class Small:
    pieces: Sequence[str]
    weights: Weights

    @dataclass(frozen=True)
    class Options(Schedule):
        base: str = "sentence-transformers/LaBSE"  # lends its pieces and their vectors
        pieces: int = 80_000
        piece_width: int = 96
        width: int = 256
        epochs: int = 20
        batch_size: int = 8
        rate: float = 2e-3
        dropout: float = 0.2

    @classmethod
    def train(
        cls, lessons: Sequence[Lesson], options: Options, more_pieces: Iterable[str] = ()
    ) -> Self:
        """It keeps the base's pieces that the lessons have, and `more_pieces`."""
        with needs_extra("train"):
            from vihje.encoders.small_training import train_network
        return cls(*train_network(lessons, options, more_pieces))

    def reader(self) -> Reader:
        arrays, spell = self.weights.unpack(), Speller(self.pieces)
        key = xxh3_64_hexdigest(self.weights.bytes.tobytes() + self.weights.floats.tobytes())
        built = store.kept(f"small/{key}", _Built, lambda: _Built.of(arrays))
        table, network = arrays["table"], session(built.graph.tobytes())

        def read(texts: Sequence[Words]) -> list[Floats]:
            plans = [list(windows(len(words), WINDOW, MARGIN)) for words in texts]
            spelled = zip(map(spell, texts), plans, strict=True)
            parts = [slots[window.read] for slots, plan in spelled for window in plan]
            rows = iter(run_batched(in_turn, parts, BATCH_WORDS, by_couriers))
            return [np.concatenate([next(rows)[window.kept] for window in plan]) for plan in plans]

        def in_turn(slots: Ids) -> Iterable[Floats]:
            return workers().submit(run, slots).result()

        def run(slots: Ids) -> Iterable[Floats]:
            if not slots.size:
                return np.zeros((len(slots), 0, len(arrays["head.bias"])), np.float32)
            return map(softmax, network(table[slots].reshape(*slots.shape[:2], -1)))

        return read


@dataclass(frozen=True)
class _Built:
    """Kept in the cache, since importing `onnx` to build it takes most of a second."""

    graph: NDArray[np.uint8]

    @classmethod
    def of(cls, arrays: dict[str, Floats]) -> Self:
        return cls(np.frombuffer(_network(arrays), np.uint8))


def _network(arrays: dict[str, Floats]) -> bytes:
    """The twin of `small_training.Network`."""
    from vihje.encoders.graph import Graph

    def of(name: str) -> tuple[Floats, Floats]:
        return arrays[f"{name}.weight"], arrays[f"{name}.bias"]

    def lstm(name: str) -> Floats:
        """Both directions, with the gates in ONNX's order."""
        both = (np.split(arrays[f"lstm.{name}_l0{way}"], 4) for way in ("", "_reverse"))
        return np.array([np.concatenate([i, o, f, c]) for i, f, c, o in both])

    width = len(arrays["words.bias"])
    graph = Graph(arrays["words.weight"].shape[1])
    x = graph("Gelu", graph.linear("x", *of("words")))
    for number, step in enumerate(DILATIONS):
        normed = graph.norm(x, *of(f"norms.{number}"), EPSILON)
        before, after = (graph("Pad", normed, [0, by, 0, 0, -by, 0]) for by in (step, -step))
        both = graph.linear(graph("Concat", before, normed, after, axis=2), *of(f"gates.{number}"))
        value, gate = (graph("Slice", both, [at], [at + width], [2]) for at in (0, width))
        x = graph("Add", x, graph("Mul", value, graph("Sigmoid", gate)))
    x = graph.norm(x, *of("norm"), EPSILON)
    bias = np.concatenate([lstm("bias_ih"), lstm("bias_hh")], axis=1)
    inputs = graph("Transpose", x, perm=[1, 0, 2]), lstm("weight_ih"), lstm("weight_hh"), bias
    states = graph("LSTM", *inputs, direction="bidirectional", hidden_size=width // 2)
    x = graph("Add", x, graph("Reshape", graph("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, -1]))
    weight, bias = of("head")
    return graph.serialized(graph("Add", graph("MatMul", x, weight.T), bias))
