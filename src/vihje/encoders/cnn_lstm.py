"""Gated convolutions and a BiLSTM over words: a word classifier several times as fast as BERT."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from vihje.cache import cached
from vihje.encoders.examples import Example, Predict, TrainingOptions
from vihje.encoders.runtime import run_batched, session
from vihje.encoders.tokens import Words
from vihje.encoders.weights import Floats, Ids, Weights, softmax
from vihje.encoders.windows import join_windows, windows
from vihje.encoders.word_features import WordFeaturizer
from vihje.errors import needs_extra

WINDOW, MARGIN, BATCH_WORDS = 256, 12, 512
DILATIONS = (1, 2, 1, 4)  # of the convolutions, whose kernel size is 3
EPSILON = 1e-5


@dataclass(frozen=True)
class CnnLstm:
    vocabulary: Sequence[str]
    weights: Weights

    @dataclass(frozen=True)
    class Options(TrainingOptions):
        """The embeddings are initialised from at most `pieces` subwords of the encoder `base`."""

        pieces: int = 80_000
        piece_width: int = 96
        width: int = 256
        epochs: int = 20
        batch_size: int = 8
        rate: float = 2e-3
        dropout: float = 0.2

    @classmethod
    def train(
        cls, examples: Sequence[Example], options: Options, more_subwords: Iterable[str] = ()
    ) -> Self:
        """The vocabulary is the base's subwords that occur in the examples or `more_subwords`."""
        with needs_extra("train"):
            from vihje.encoders.cnn_lstm_training import train_network
        return cls(*train_network(examples, options, more_subwords))

    def predictor(self) -> Predict:
        arrays, featurize = self.weights.unpack(), WordFeaturizer(self.vocabulary)

        def write(folder: Path) -> None:  # cached, since importing `onnx` is slow
            (folder / "network.onnx").write_bytes(_network(arrays))

        inputs = self.weights.floats.tobytes(), Path(__file__), Path(__file__).with_stem("graph")
        network = session(cached("cnn-lstm", write, *inputs, of_model=True) / "network.onnx")

        def run(slots: Ids) -> Floats:
            if not slots.size:
                return np.zeros((len(slots), 0, len(arrays["head.bias"])), np.float32)
            return network(arrays["table"][slots].reshape(*slots.shape[:2], -1))

        def predict(texts: Sequence[Words]) -> list[Floats]:
            plans = [[*windows(len(words), WINDOW, MARGIN)] for words in texts]
            features = zip(map(featurize, texts), plans, strict=True)
            inputs = [[slots[read] for read, _ in plan] for slots, plan in features]
            return [*map(join_windows, plans, run_batched(run, BATCH_WORDS, inputs, softmax))]

        return predict


def _network(arrays: dict[str, Floats]) -> bytes:
    """The same network as `cnn_lstm_training.Network`, for ONNX Runtime."""
    from vihje.encoders.graph import Graph

    def parameters(name: str) -> tuple[Floats, Floats]:
        return arrays[f"{name}.weight"], arrays[f"{name}.bias"]

    def lstm(name: str) -> Floats:
        """Both directions, with the gates in ONNX's order."""
        both = (np.split(arrays[f"lstm.{name}_l0{way}"], 4) for way in ("", "_reverse"))
        return np.array([np.concatenate([i, o, f, c]) for i, f, c, o in both])

    width = len(arrays["words.bias"])
    graph = Graph(arrays["words.weight"].shape[1])
    x = graph("Gelu", graph.linear("x", *parameters("words")))
    for number, dilation in enumerate(DILATIONS):
        normed = graph.norm(x, *parameters(f"norms.{number}"), EPSILON)
        before, after = (
            graph("Pad", normed, [0, by, 0, 0, -by, 0]) for by in (dilation, -dilation)
        )
        both = graph.linear(
            graph("Concat", before, normed, after, axis=2), *parameters(f"gates.{number}")
        )
        value, gate = (graph("Slice", both, [at], [at + width], [2]) for at in (0, width))
        x = graph("Add", x, graph("Mul", value, graph("Sigmoid", gate)))
    x = graph.norm(x, *parameters("LayerNorm"), EPSILON)
    bias = np.concatenate([lstm("bias_ih"), lstm("bias_hh")], axis=1)
    inputs = graph("Transpose", x, perm=[1, 0, 2]), lstm("weight_ih"), lstm("weight_hh"), bias
    states = graph("LSTM", *inputs, direction="bidirectional", hidden_size=width // 2)
    x = graph("Add", x, graph("Reshape", graph("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, -1]))
    weight, bias = parameters("head")
    return graph.serialized(graph("Add", graph("MatMul", x, weight.T), bias))
