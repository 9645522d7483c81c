"""Read single tensors of the published checkpoint, from a folder or straight from the hub."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from mtqa_plugin.encoder.spec import EncoderSpec
from mtqa_plugin.errors import MtqaError

LONGEST_HEADER = 1 << 20


@contextmanager
def open_published(spec: EncoderSpec, name: str, folder: Path | None) -> Iterator[IO[bytes]]:
    if folder:
        if not (folder / name).is_file():
            raise MtqaError(f"no {name} of {spec.repository} here, and no encoder built by mtqa", folder)
        with (folder / name).open("rb") as local:
            yield local
        return
    from huggingface_hub import HfFileSystem

    # Without read-ahead, each read is one request for exactly those bytes.
    # The model is public, so no token is sent.
    with HfFileSystem(token=False).open(
        f"{spec.repository}/{name}", revision=spec.revision, cache_type="none"
    ) as remote:
        yield remote


def cause_of(error: BaseException) -> str:
    """What went wrong, in one line. The hub's client wraps a refusal or a lost connection in "not found"."""
    while error.__cause__ and not hasattr(error, "response"):
        error = error.__cause__
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the hub, or a proxy on the way to it, answered with HTTP status {status}"
    return (
        (getattr(error, "strerror", None) or str(error) or type(error).__name__).splitlines()[0].rstrip(".")
    )


class Checkpoint:
    """A safetensors file of fp32 tensors. The library for that format cannot read a remote one."""

    def __init__(self, stream: IO[bytes]):
        self.stream = stream
        size = int.from_bytes(stream.read(8), "little")
        self.tensors = json.loads(stream.read(min(size, LONGEST_HEADER)))
        self.data_start = 8 + size

    def read(self, name: str, first_row: int = 0, rows: int | None = None) -> np.ndarray:
        entry = self.tensors[f"roberta.{name}"]
        all_rows, *row_shape = entry["shape"]
        row_bytes = 4 * math.prod(row_shape)
        rows = min(rows or all_rows, all_rows - first_row)
        self.stream.seek(self.data_start + entry["data_offsets"][0] + first_row * row_bytes)
        return np.frombuffer(self.stream.read(rows * row_bytes), "<f4").reshape(rows, *row_shape)
