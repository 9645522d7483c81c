"""Turn the published weights into an int8 encoder, once, in the cache."""

import hashlib
import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from onnx import TensorProto
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from mtqa_plugin.encoder.checkpoint import Checkpoint, cause_of, open_published
from mtqa_plugin.encoder.graph import MATRICES, Graph, Weights, of_layer
from mtqa_plugin.encoder.runtime import Encoder
from mtqa_plugin.encoder.session import onnx_runtime
from mtqa_plugin.encoder.spec import (
    ADAPTERS,
    CALIBRATION,
    EMBEDDINGS_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    EncoderSpec,
)
from mtqa_plugin.encoder.tokens import VOCABULARY
from mtqa_plugin.errors import MtqaError

ROWS_A_REQUEST = 8192
WITHOUT = "--model none checks terms and rules with no download"


def build_encoder(spec: EncoderSpec, destination: Path, weights_folder: Path | None) -> None:
    """The destination appears whole or not at all, and an interrupted download goes on where it stopped."""
    onnx_runtime()  # If it cannot run here, say so before the download.
    staging = destination.with_name(f"{destination.name}.part")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(destination.with_name(f"{destination.name}.lock")):
            if destination.exists():
                return
            staging.mkdir(exist_ok=True)
            write_files(spec, staging, weights_folder)
            fault = fault_of(spec, staging)
            if fault:
                shutil.rmtree(staging)
                raise ValueError(fault)
            staging.rename(destination)
    except MtqaError:
        raise
    except Exception as error:  # The hub's client raises the errors of whichever HTTP library it uses.
        action = f"built from {weights_folder}" if weights_folder else "downloaded"
        raise MtqaError(
            f"the encoder is not in the cache and could not be {action}: {cause_of(error)}. "
            f"Run `mtqa download --model {spec.model}` to go on, or give --encoder FOLDER; {WITHOUT}, "
            "and --model light adds rough probabilities"
        ) from error


def fault_of(spec: EncoderSpec, folder: Path) -> str:
    """Why a new build is unusable, if it is. It is closed on return, or Windows could not rename it."""
    try:
        Encoder(spec, folder).check()
    except ValueError as error:
        return str(error)
    return ""


def write_files(spec: EncoderSpec, folder: Path, weights_folder: Path | None) -> None:
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    if not weights_folder:
        table = folder / EMBEDDINGS_FILE
        rows = table.stat().st_size // spec.embedding_row.itemsize if table.exists() else 0
        done = 4 * spec.width * rows + spec.layer_bytes * len(list(folder.glob("layer-*.onnx")))
        size = f"{'the last ' if done else ''}{(spec.download_bytes - done) / 1e9:.1f} GB"
        console.print(
            f"Downloading {size} of {spec.repository}, once. It will take about "
            f"{round(spec.download_bytes / 3.8e6, -1):.0f} MB in {folder.parent}. "
            f"You can stop and go on later; {WITHOUT}."
        )
    with open_published(spec, TOKENIZER_FILE, weights_folder) as stream:
        (folder / TOKENIZER_FILE).write_bytes(stream.read())
    progress = Progress(*Progress.get_default_columns(), DownloadColumn(), console=console)
    with open_published(spec, WEIGHTS_FILE, weights_folder) as stream, progress:
        advance = partial(
            progress.advance, progress.add_task("Building the encoder", total=spec.download_bytes)
        )
        checkpoint = Checkpoint(stream)
        write_embeddings(spec, folder / EMBEDDINGS_FILE, checkpoint, advance)
        for number in range(spec.layers):
            path = folder / f"layer-{number + 1:02}.onnx"
            if not path.exists():
                unfinished = folder / "layer.part"
                unfinished.write_bytes(layer_graph(spec, checkpoint.read, number))
                unfinished.replace(path)
            advance(spec.layer_bytes)


def write_embeddings(
    spec: EncoderSpec, path: Path, checkpoint: Checkpoint, advance: Callable[[int], None]
) -> None:
    with path.open("ab") as out:
        rows_done = out.tell() // spec.embedding_row.itemsize
        out.truncate(rows_done * spec.embedding_row.itemsize)
        advance(4 * spec.width * rows_done)
        for first in range(rows_done, VOCABULARY, ROWS_A_REQUEST):
            vectors = checkpoint.read("embeddings.word_embeddings.weight", first, ROWS_A_REQUEST)
            if vectors.shape[1] != spec.width:
                break
            rows = np.empty(len(vectors), spec.embedding_row)
            rows["scale"] = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / np.float32(127)
            rows["values"] = np.round(vectors / rows["scale"][:, None])
            out.write(rows.tobytes())
            advance(vectors.nbytes)
    with path.open("rb") as written:
        digest = hashlib.file_digest(written, "sha256").hexdigest()
    if digest != spec.embeddings_sha256:
        path.unlink()
        raise ValueError(f"the weights are not those of {spec.repository} at {spec.revision[:8]}")


def layer_graph(spec: EncoderSpec, weights: Weights, number: int) -> bytes:
    """The first layer takes `embeddings` and `positions`, and each later one the states `x`."""
    graph, states = Graph(), (TensorProto.FLOAT, [None, spec.width])
    inputs = {"x": states} if number else {"embeddings": states, "positions": (TensorProto.INT64, [None])}
    calibration = json.loads(spec.data(CALIBRATION).read_bytes())[number]
    x = "x" if number else graph.embedded(weights)
    x = graph.layer(x, adapted_layer(spec, weights, number), calibration, spec.fused_norm)
    return graph.serialise(inputs, x)


def adapted_layer(spec: EncoderSpec, weights: Weights, number: int) -> Weights:
    """A layer's tensors, with the encoder's adapters, if it has any, merged into them."""
    changes: dict[str, np.ndarray] = {}
    if spec.data(ADAPTERS).exists():
        with np.load(spec.data(ADAPTERS)) as adapters:
            for matrix, names in MATRICES.items():
                if f"{number}.{matrix}.narrow" in adapters:
                    # In double precision, so that every processor rounds to the same int8 weights.
                    narrow, widen = (
                        adapters[f"{number}.{matrix}.{half}"].astype(float) for half in ("narrow", "widen")
                    )
                    parts = np.split((narrow @ widen).T.astype(np.float32), len(names))
                    changes |= {f"{name}.weight": part for name, part in zip(names, parts, strict=True)}
    published = of_layer(weights, number)
    return lambda name: published(name) + changes[name] if name in changes else published(name)
