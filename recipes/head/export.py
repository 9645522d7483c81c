"""Write the members as the one graph that ships. It gives the mean of their log-odds."""

from collections.abc import Sequence

import numpy as np
from onnx import TensorProto
from torch import nn

from mtqa_plugin.encoder.graph import Graph
from mtqa_plugin.measures.word_evidence import FACTS, VECTORS
from mtqa_plugin.measures.word_head import HEAD_FILE
from recipes.head.network import CONTEXT_WIDTH, FIRST_WIDTH, WINDOW, Member


def weights(layer: nn.Linear) -> np.ndarray:
    return layer.weight.detach().numpy().T


def export(members: Sequence[Member]) -> None:
    graph = Graph()

    def dense(x: str, layer: nn.Linear) -> str:
        return graph.op("Gemm", x, weights(layer), layer.bias.detach().numpy())

    products = graph.row_scaled_product("vectors", np.hstack([weights(member.vectors) for member in members]))
    outputs = []
    for at, member in enumerate(members):
        own = graph.op("Slice", products, [at * FIRST_WIDTH], [(at + 1) * FIRST_WIDTH], [1])
        first = graph.op("Gelu", graph.op("Add", own, dense("facts", member.facts)))
        # Row -1, which stands for no neighbour, is this row of zeros.
        context = graph.op("Concat", dense(first, member.context), np.zeros((1, CONTEXT_WIDTH)), axis=0)
        around = graph.op("Flatten", graph.op("Gather", context, "neighbours"))
        second = graph.op("Gelu", dense(graph.op("Concat", first, around, axis=1), member.second))
        outputs.append(dense(second, member.output))
    inputs = {
        "vectors": (TensorProto.FLOAT, [None, VECTORS]),
        "facts": (TensorProto.FLOAT, [None, FACTS]),
        "neighbours": (TensorProto.INT64, [None, WINDOW]),
    }
    HEAD_FILE.write_bytes(graph.serialise(inputs, graph.op("Mean", *outputs)))
