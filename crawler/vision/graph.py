"""Writes a transformer as an ONNX graph with int8 weights."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]

_CONTRIB = "com.microsoft"
_HEAD_SIZE = 64
_LARGEST_WEIGHT = 63  # with all 8 bits, sums would saturate on processors without VNNI


class Linear(NamedTuple):
    weight: Array
    bias: Array

    def scaled(self, gain: Array) -> "Linear":
        return Linear(self.weight * gain[:, None], self.bias * gain)


class Block(NamedTuple):
    norm1: Linear
    query: Linear
    key: Linear
    value: Linear
    out: Linear
    norm2: Linear
    fc1: Linear
    fc2: Linear


class Graph:
    """Its input is `x`, and every tensor is one batch of tokens."""

    def __init__(self, tokens: int, features: int, gelu: str) -> None:
        self._shape, self._gelu = [1, tokens, features], gelu
        self._model = helper.make_model(
            helper.make_graph([], "tower", [], []),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)],
        )

    def op(self, name: str, *inputs: str | Array, **attributes: Any) -> str:
        graph = self._model.graph
        output = f"t{len(graph.node)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        graph.node.append(helper.make_node(name, names, [output], **attributes))
        return output

    def exact(self, x: str, layer: Linear) -> str:
        return self.op("Add", self.op("MatMul", x, layer.weight.T), layer.bias)

    def quantized(self, x: str, *layers: Linear) -> list[str]:
        """A few tokens have huge activations, and one scale for all would erase the others'."""
        peak = self.op("ReduceMax", self.op("Abs", x), np.array([-1], np.int64))
        x, outputs = self.op("Div", x, peak := self.op("Max", peak, np.array(1e-6, "f4"))), []
        for layer in layers:
            scale = np.abs(layer.weight).max(axis=1).clip(1e-12) / _LARGEST_WEIGHT
            weight = np.rint(layer.weight.T / scale).astype(np.int8)
            product = self.op("DynamicQuantizeMatMul", x, weight, scale, domain=_CONTRIB)
            outputs.append(self.op("Add", self.op("Mul", product, peak), layer.bias))
        return outputs

    def norm(self, x: str, layer: Linear) -> str:
        return self.op("LayerNormalization", x, *layer, epsilon=1e-6)

    def token(self, x: str, index: int) -> str:
        return self.op("Gather", x, np.array([index], np.int64), axis=1)

    def attention(self, query: str | Array, key: str, value: str, width: int) -> str:
        heads = width // _HEAD_SIZE
        return self.op("MultiHeadAttention", query, key, value, num_heads=heads, domain=_CONTRIB)

    def block(self, x: str, block: Block, *, only: int | None = None) -> str:
        """`only` is the one token that is read afterwards."""
        projections = block.query, block.key, block.value
        query, key, value = self.quantized(self.norm(x, block.norm1), *projections)
        if only is not None:
            x, query = self.token(x, only), self.token(query, only)
        attended = self.attention(query, key, value, len(block.norm1.bias))
        x = self.op("Add", x, *self.quantized(attended, block.out))
        return self.mlp(x, block.norm2, block.fc1, block.fc2)

    def mlp(self, x: str, norm: Linear, fc1: Linear, fc2: Linear) -> str:
        hidden = self.op(self._gelu, *self.quantized(self.norm(x, norm), fc1), domain=_CONTRIB)
        return self.op("Add", x, *self.quantized(hidden, fc2))

    def save(self, output: str, path: Path) -> None:
        graph = self._model.graph
        graph.input.append(helper.make_tensor_value_info("x", TensorProto.FLOAT, self._shape))
        graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        path.write_bytes(self._model.SerializeToString())

    def _constant(self, array: Array) -> str:
        constants = self._model.graph.initializer
        constants.append(numpy_helper.from_array(array, name := f"c{len(constants)}"))
        return name
