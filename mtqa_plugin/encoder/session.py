"""Run a graph from `graph.py` over many token sequences, without padding."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

TOKENS_A_CALL = 512  # Enough to fill the matrix units, and little enough to stay in the processor's cache.


class PackedSession:
    """Each call takes one core and releases the GIL, so callers run one a core side by side."""

    def __init__(self, graph: Path):
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        self.session: Any = onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])

    def run(self, lengths: Sequence[int], **inputs: np.ndarray) -> list[np.ndarray]:
        """The output rows of each sequence. The inputs hold the sequences' rows one after another."""
        groups, start = [], 0
        for length, members in groupby(lengths):
            end = start + length * len(list(members))
            groups.append((start, end, length))
            start = end
        (output,) = self.session.run(None, {**inputs, "groups": np.array(groups, np.int64)})
        return np.split(output, np.cumsum(lengths[:-1], dtype=int))


def like_length_batches(lengths: Sequence[int], tokens: int = TOKENS_A_CALL) -> Iterator[list[int]]:
    """Indices into `lengths`, shortest first, in batches of about `tokens`."""
    batch: list[int] = []
    size = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        batch.append(index)
        size += lengths[index]
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
