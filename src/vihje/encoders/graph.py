"""Write a network for ONNX Runtime operator by operator, with int8 matrix products."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from vihje.encoders.adapter import Adapter, merged
from vihje.encoders.backbone import QKV, Backbone
from vihje.encoders.weights import Floats, quantize

MICROSOFT = "com.microsoft"
# Processors without VNNI add two products in 16 bits, which larger weights would overflow.
WEIGHT_LEVELS = 64


class Graph:
    """Its input is `x`, of shape (rows, length, width). A value is known by its name."""

    def __init__(self, width: int) -> None:
        shape: list[str | int] = ["rows", "length", width]
        inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)]
        self._model = helper.make_model(
            helper.make_graph([], "vihje", inputs, []),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=9,
        )

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator on values and constants, and name its result."""
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        result = f"v{len(self._model.graph.node)}"
        self._model.graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def linear(self, x: str, weight: Floats, bias: Floats) -> str:
        return self("Add", *self.products(x, [weight]), bias)

    def products(self, x: str, weights: Iterable[Floats]) -> Iterator[str]:
        """Each vector gets its own int8 scale, so that none depends on the others in the batch."""
        tiny, step, zero = np.float32(1e-9), np.float32(1 / 127), np.uint8(128)
        largest = self("Add", self("ReduceMax", self("Abs", x), [-1]), tiny)
        quantized = self("QuantizeLinear", self("Div", x, largest), step, zero)
        for integers, scales in (quantize(weight, WEIGHT_LEVELS) for weight in weights):
            inputs = quantized, integers.T, step, scales, zero
            yield self("Mul", self("MatMulIntegerToFloat", *inputs, domain=MICROSOFT), largest)

    def norm(self, x: str, weight: Floats, bias: Floats, epsilon: float) -> str:
        return self("LayerNormalization", x, weight, bias, epsilon=epsilon)

    def serialized(self, output: str) -> bytes:
        self._model.graph.output.append(
            helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        )
        return bytes(self._model.SerializeToString())

    def _constant(self, value: Any) -> str:
        name = f"c{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def bert_graph(backbone: Backbone, adapter: Adapter | None) -> bytes:
    """The same network as `bert.forward`."""

    def parameters(name: str) -> tuple[Floats, Floats]:
        return tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def output(n: int, module: str, y: str, residual: str) -> str:
        (weight, bias), norm = (
            parameters(f"{n}.{module}.dense"),
            parameters(f"{n}.{module}.LayerNorm"),
        )
        if backbone.packed or n < min(3, (adapter or backbone).depth - 1):
            return graph.norm(graph("Add", residual, graph.linear(y, weight, bias)), *norm, epsilon)
        # This operator is slower and rounds differently. Format 1 ran these layers with it, and
        # so models on hub encoders keep their exact scores.
        inputs = *graph.products(y, [weight]), residual, *norm, bias
        return graph("SkipLayerNormalization", *inputs, epsilon=epsilon, domain=MICROSOFT)

    graph, parts = Graph(backbone.hidden_size), merged(backbone, adapter)
    heads, epsilon = backbone.attention_heads, backbone.epsilon
    tensors, length = next(parts), graph("Shape", "x", start=1, end=2)
    positions = graph("Slice", tensors["embeddings.positions"], [0], length)
    x = graph.norm(graph("Add", "x", positions), *parameters("embeddings.LayerNorm"), epsilon)
    for n, tensors in enumerate(parts):  # noqa: B007 (`parameters` reads it)
        weights, biases = zip(
            *(parameters(f"{n}.attention.self.{part}") for part in QKV), strict=True
        )
        inputs = *graph.products(x, weights), np.concatenate(biases)
        y = graph("MultiHeadAttention", *inputs, num_heads=heads, domain=MICROSOFT)
        x = output(n, "attention.output", y, x)
        x = output(
            n, "output", graph("Gelu", graph.linear(x, *parameters(f"{n}.intermediate.dense"))), x
        )
    return graph.serialized(x)
