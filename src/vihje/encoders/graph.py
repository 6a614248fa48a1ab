"""Write a network for ONNX Runtime operator by operator, with int8 matrix products."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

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
        """Each vector gets its own int8 scale, so that none depends on the others in the batch."""
        tiny, step, zero = np.float32(1e-9), np.float32(1 / 127), np.uint8(128)
        largest = self("Add", self("ReduceMax", self("Abs", x), [-1]), tiny)
        small = self("QuantizeLinear", self("Div", x, largest), step, zero)
        whole, scales = quantize(weight, WEIGHT_LEVELS)
        product = self("MatMulIntegerToFloat", small, whole.T, step, scales, zero, domain=MICROSOFT)
        return self("Add", self("Mul", product, largest), bias)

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
