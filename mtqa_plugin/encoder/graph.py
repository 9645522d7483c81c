"""Write int8 transformer layers as an ONNX graph.

Three choices keep the states close to fp32 and the same for everyone:
- An activation's scale is fixed or comes from its own row, so no text depends on its batch.
- Weights use 7 bits, so the 16-bit sums of x86 processors without VNNI cannot saturate.
- The few channels with huge values stay in fp32. In int8 they would drown the others.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from mtqa_plugin.encoder.spec import HEAD_WIDTH

Weights = Callable[[str], np.ndarray]
Dense = tuple[np.ndarray, np.ndarray]  # Weights as (inputs, outputs), and the bias.

WEIGHT_LIMIT = 63
EPSILON = 1e-5
CONTRIB_OPERATORS = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention", "SkipLayerNormalization"}
# A layer's four matrices, by their names in the checkpoint. Query, key and value count as one.
MATRICES = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}


def dense(weights: Weights, matrix: str) -> Dense:
    weight = np.concatenate([weights(f"{name}.weight") for name in MATRICES[matrix]])
    return weight.T, np.concatenate([weights(f"{name}.bias") for name in MATRICES[matrix]])


def of_layer(weights: Weights, number: int) -> Weights:
    return lambda name: weights(f"encoder.layer.{number}.{name}")


class Graph:
    """Tokens of all texts lie in one matrix. The input `groups` has a row (start, end, length) for each
    run of texts of one length: attention goes group by group, so nothing is ever padded."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.count = 0

    def name(self) -> str:
        self.count += 1
        return f"v{self.count}"

    def value(self, operand: Any) -> str:
        if isinstance(operand, str):
            return operand
        array = np.asarray(operand)
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.constants.append(numpy_helper.from_array(array, self.name()))
        return self.constants[-1].name

    def op(self, operator: str, *operands: Any, **attributes: Any) -> str:
        inputs, output = [self.value(operand) for operand in operands], self.name()
        domain = "com.microsoft" if operator in CONTRIB_OPERATORS else ""
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def int8_product(self, x: str, weight: np.ndarray, step: float, zero: int, bias: Any = "") -> str:
        scales = np.maximum(np.abs(weight).max(axis=0), 1e-12) / np.float32(WEIGHT_LIMIT)
        rounded = np.round(weight / scales).astype(np.int8)
        quantised = self.op("QuantizeLinear", x, step, np.uint8(zero))
        return self.op("MatMulIntegerToFloat", quantised, rounded, step, scales, np.uint8(zero), "", bias)

    def row_scaled_product(
        self, x: str, weight: np.ndarray, after_gelu: bool = False, floor: float = 1e-6
    ) -> str:
        # GELU never falls below -0.17, which 20 steps cover once the row's scale is 2 or more.
        floor, zero = (2.0, 20) if after_gelu else (floor, 128)
        peak = self.op("Max", self.op("ReduceMax", x if after_gelu else self.op("Abs", x), axes=[1]), floor)
        return self.op(
            "Mul", self.int8_product(self.op("Div", x, peak), weight, 1 / (255 - zero), zero), peak
        )

    def fixed_scale_dense(self, x: str, dense: Dense, calibration: Mapping[str, Any]) -> str:
        (weight, bias), outliers = dense, calibration["outliers"]
        ordinary = weight.copy()
        ordinary[outliers] = 0
        product = self.int8_product(x, ordinary, calibration["limit"] / 127, 128, bias)
        return self.op("Gemm", self.op("Gather", x, outliers, axis=1), weight[outliers], product)

    def attention(self, packed: str, width: int) -> str:
        """Self-attention over rows that hold the query, the key and the value side by side."""
        step, going, done = self.name(), self.name(), self.name()
        outer, self.nodes = self.nodes, []
        group = self.op("Gather", "groups", step)
        start, end, length = (self.op("Gather", group, [column]) for column in range(3))
        shape = self.op("Concat", [-1], length, [width], axis=0)
        parts = [
            self.op("Slice", packed, *(self.op("Concat", row, [at], axis=0) for row, at in edges))
            for edges in (((start, part * width), (end, (part + 1) * width)) for part in range(3))
        ]
        mixed = self.op(
            "MultiHeadAttention",
            *(self.op("Reshape", p, shape) for p in parts),
            num_heads=width // HEAD_WIDTH,
        )
        grown = self.op("SequenceInsert", done, self.op("Reshape", mixed, [-1, width]))
        still_going = self.op("Identity", going)
        body = helper.make_graph(
            self.nodes,
            self.name(),
            [
                helper.make_tensor_value_info(step, TensorProto.INT64, []),
                helper.make_tensor_value_info(going, TensorProto.BOOL, []),
                helper.make_tensor_sequence_value_info(done, TensorProto.FLOAT, None),
            ],
            [
                helper.make_tensor_value_info(still_going, TensorProto.BOOL, []),
                helper.make_tensor_sequence_value_info(grown, TensorProto.FLOAT, None),
            ],
        )
        self.nodes = outer
        steps = self.op("Gather", self.op("Shape", "groups"), 0)
        groups = self.op("Loop", steps, True, self.op("SequenceEmpty"), body=body)
        return self.op("ConcatFromSequence", groups, axis=0)

    def embedded(self, weights: Weights) -> str:
        """The first layer's input, from the inputs `embeddings` and `positions`."""
        # The checkpoint counts positions from 2, and has one token type.
        positions = weights("embeddings.position_embeddings.weight")[2:]
        positions = positions + weights("embeddings.token_type_embeddings.weight")
        x = self.op("Add", "embeddings", self.op("Gather", positions, "positions"))
        gain, shift = weights("embeddings.LayerNorm.weight"), weights("embeddings.LayerNorm.bias")
        return self.op("LayerNormalization", x, gain, shift, epsilon=EPSILON)

    def layer(self, x: str, weights: Weights, calibration: Mapping[str, Any], fused_norm: bool) -> str:
        """One layer of a BERT-like model, from tensors named as its checkpoints name them."""

        def add_and_normalise(change: str, before: str, name: str, bias: np.ndarray) -> str:
            gain, shift = weights(f"{name}.LayerNorm.weight"), weights(f"{name}.LayerNorm.bias")
            if fused_norm:
                return self.op("SkipLayerNormalization", change, before, gain, shift, bias, epsilon=EPSILON)
            total = self.op("Add", self.op("Add", change, before), bias)
            return self.op("LayerNormalization", total, gain, shift, epsilon=EPSILON)

        projections = dense(weights, "attention")
        packed = self.fixed_scale_dense(x, projections, calibration["attention"])
        mixed = self.attention(packed, len(projections[0]))
        weight, bias = dense(weights, "mix")
        x = add_and_normalise(self.row_scaled_product(mixed, weight), x, "attention.output", bias)

        (up, up_bias), (down, down_bias) = dense(weights, "up"), dense(weights, "down")
        loud = calibration["loud_neurons"]
        quiet = np.setdiff1d(np.arange(len(up_bias)), loud)
        hidden = self.fixed_scale_dense(x, (up[:, quiet], up_bias[quiet]), calibration["feed_forward"])
        change = self.row_scaled_product(self.op("Gelu", hidden), down[quiet], after_gelu=True)
        loud_hidden = self.op("Gelu", self.op("Gemm", x, up[:, loud], up_bias[loud]))
        return add_and_normalise(self.op("Gemm", loud_hidden, down[loud], change), x, "output", down_bias)

    def serialise(self, inputs: Mapping[str, tuple[int, Any]], output: str) -> bytes:
        shapes = {**inputs, "groups": (TensorProto.INT64, [None, 3])}
        graph = helper.make_graph(
            self.nodes,
            "mtqa",
            [helper.make_tensor_value_info(name, kind, shape) for name, (kind, shape) in shapes.items()],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [None, None])],
            self.constants,
        )
        # Pinned, because onnxruntime rejects the newest versions that onnx writes.
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
