"""XLM-R large with low-rank adapters on its upper layers, and the head.

The published weights never change, so their products run as int8 in onnxruntime, forwards and backwards. That
halves the time, and the adapters learn with the rounding that they will meet in use.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional

from mtqa_plugin.encoder import spec
from mtqa_plugin.encoder.graph import EPSILON, MATRICES, Graph, Weights, dense, of_layer
from mtqa_plugin.encoder.session import PackedSession
from mtqa_plugin.encoder.spec import LARGE
from mtqa_plugin.segment import OUTCOMES

FROZEN_LAYERS = 10
RANKS = {"attention": 48, "mix": 16, "up": 16, "down": 16}
HIDDEN = 384
Product = Callable[[Tensor], Tensor]


def product(build: Callable[[Graph, str], str]) -> Product:
    graph = Graph()
    session = PackedSession(graph.serialise({"x": (TensorProto.FLOAT, [None, None])}, build(graph, "x")))
    return lambda x: torch.from_numpy(session.run([len(x)], x=x.detach().contiguous().numpy()))


class FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, ahead: Product, back: Product) -> Tensor:
        context.back = back
        return ahead(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.back(gradient), None, None


class AdaptedMatrix(nn.Module):
    def __init__(self, weights: Weights, matrix: str, calibration: Mapping[str, Any]):
        super().__init__()
        weight, bias = dense(weights, matrix)

        def ahead(graph: Graph, x: str) -> str:
            if matrix in ("attention", "up"):
                scales = calibration["attention" if matrix == "attention" else "feed_forward"]
                return graph.fixed_scale_dense(x, (weight, bias), scales)
            if matrix == "mix":
                return graph.op("Add", graph.row_scaled_product(x, weight), bias)
            loud = calibration["loud_neurons"]
            quiet = np.ones(len(weight))
            quiet[loud] = 0
            change = graph.row_scaled_product(graph.op("Mul", x, quiet), weight * quiet[:, None], True)
            return graph.op(
                "Add", graph.op("Gemm", graph.op("Gather", x, loud, axis=1), weight[loud], change), bias
            )

        self.ahead = product(ahead)
        self.back = product(lambda graph, x: graph.row_scaled_product(x, weight.T, floor=1e-20))
        self.narrow = nn.Parameter(torch.randn(len(weight), RANKS[matrix]) / len(weight) ** 0.5)
        self.widen = nn.Parameter(torch.zeros(RANKS[matrix], len(bias)))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(FrozenProduct.apply(x, self.ahead, self.back), x @ self.narrow, self.widen)


class AdaptedLayer(nn.ModuleDict):
    def __init__(self, weights: Weights, calibration: Mapping[str, Any]):
        super().__init__({matrix: AdaptedMatrix(weights, matrix, calibration) for matrix in MATRICES})
        self.norms = [
            partial(
                functional.layer_norm,
                normalized_shape=[LARGE.width],
                eps=EPSILON,
                **{part: torch.tensor(weights(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")},
            )
            for name in ("attention.output", "output")
        ]

    def forward(self, x: Tensor, lengths: Sequence[int]) -> Tensor:
        mixed = []
        # torch's own attention takes three times as long for sequences this short.
        for packed in self["attention"](x).bfloat16().split(list(lengths)):
            query, key, value = packed.view(len(packed), 3, -1, spec.HEAD_WIDTH).permute(1, 2, 0, 3)
            shares = (query @ key.mT / spec.HEAD_WIDTH**0.5).softmax(-1)
            mixed.append((shares @ value).transpose(0, 1).flatten(1))
        x = self.norms[0](x + self["mix"](torch.cat(mixed).float()))
        return self.norms[1](x + self["down"](functional.gelu(self["up"](x))))


class Network(nn.Module):
    """Gives each token two log-odds a channel: that it is wrong, and its part in the segment's odds."""

    def __init__(self, weights: Weights):
        super().__init__()
        calibrations = json.loads(LARGE.data(spec.CALIBRATION).read_bytes())
        self.embeddings = weights("embeddings.word_embeddings.weight").astype(np.float16)
        graph = Graph()
        x = graph.embedded(weights)
        for number in range(FROZEN_LAYERS):
            x = graph.layer(x, of_layer(weights, number), calibrations[number], LARGE.fused_norm)
        inputs = {"embeddings": (TensorProto.FLOAT, [None, None]), "positions": (TensorProto.INT64, [None])}
        self.frozen = PackedSession(graph.serialise(inputs, x))
        self.layers = nn.ModuleDict(
            {
                str(number): AdaptedLayer(of_layer(weights, number), calibrations[number])
                for number in range(FROZEN_LAYERS, LARGE.layers)
            }
        )
        self.register_buffer("moments", torch.zeros(2, LARGE.width))
        self.hidden, self.output = nn.Linear(LARGE.width, HIDDEN), nn.Linear(HIDDEN, 2 * len(OUTCOMES))
        nn.init.constant_(self.output.bias, -4.5)

    def states(self, sequences: Sequence[np.ndarray]) -> Tensor:
        lengths = [len(ids) for ids in sequences]
        embeddings = self.embeddings[np.concatenate(sequences)].astype(np.float32)
        positions = np.concatenate([np.arange(length) for length in lengths])
        x = torch.from_numpy(self.frozen.run(lengths, embeddings=embeddings, positions=positions))
        # Each new number of rows makes torch compile its products again, so it is rounded up.
        padding = -len(x) % 16 or 16
        x = functional.pad(x, (0, 0, 0, padding))
        for layer in self.layers.values():
            x = layer(x, [*lengths, padding])
        return x[:-padding]

    def forward(self, sequences: Sequence[np.ndarray]) -> Tensor:
        mean, deviation = self.moments
        return self.output(functional.gelu(self.hidden((self.states(sequences) - mean) / deviation)))
