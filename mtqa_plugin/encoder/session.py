"""Run a graph from `graph.py` over many token sequences, without padding."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from mtqa_plugin.errors import MtqaError

TOKENS_A_CALL = 256  # Enough to fill the matrix units, and little enough to stay in the processor's cache.


@cache
def onnx_runtime() -> ModuleType:
    """onnxruntime, without its telemetry and with one pool of memory for all graphs."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        lacks_library = sys.platform == "win32" and "DLL" in str(error)
        advice = "install Microsoft's Visual C++ Redistributable" if lacks_library else "install it again"
        raise MtqaError(f"onnxruntime cannot be loaded ({error}); {advice}, or use --model none") from error
    onnxruntime.disable_telemetry_events()
    kind, place = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", kind, 0, place), None)
    return onnxruntime


class PackedSession:
    """Each call takes one core and releases the GIL, so callers run one a core side by side."""

    def __init__(self, graph: Path | bytes):
        runtime = onnx_runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        options.add_session_config_entry("session.use_env_allocators", "1")
        # Weights stay out of the pool, which would keep the room of their unpacked copies.
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        self.session: Any = runtime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def run(self, lengths: Sequence[int], **inputs: np.ndarray) -> np.ndarray:
        """The inputs and the output hold the sequences' rows one after another."""
        groups, start = [], 0
        for length, members in groupby(lengths):
            end = start + length * len(list(members))
            groups.append((start, end, length))
            start = end
        return self.session.run(None, {**inputs, "groups": np.array(groups, np.int64)})[0]


def split_rows(rows: np.ndarray, lengths: Sequence[int]) -> list[np.ndarray]:
    return np.split(rows, np.cumsum(lengths[:-1], dtype=int))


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
