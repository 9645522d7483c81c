"""Turn the published weights into the int8 encoder, once, in the cache."""

import hashlib
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock
from onnx import TensorProto
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from mtqa_plugin.encoder import spec
from mtqa_plugin.encoder.checkpoint import Checkpoint, open_published
from mtqa_plugin.encoder.graph import EPSILON, Graph, Weights
from mtqa_plugin.encoder.runtime import Encoder
from mtqa_plugin.errors import MtqaError

NEEDED_BYTES = 996_400_000
ROWS_A_REQUEST = 8192
LEAST_AGREEMENT = 0.97  # int8 gives 0.99; saturated sums or other weights fall far below.
WAY_OUT = "Run `mtqa download` with a network, give --encoder FOLDER, or use --model light, which needs none"


def build_encoder(destination: Path, weights_folder: Path | None) -> None:
    """The destination appears whole or not at all, and an interrupted download goes on where it stopped."""
    staging = destination.with_name(f"{destination.name}.part")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(destination.with_name(f"{destination.name}.lock")):
            if destination.exists():
                return
            staging.mkdir(exist_ok=True)
            write_files(staging, weights_folder)
            check_stored_vectors(Encoder(staging))
            staging.rename(destination)
    except MtqaError:
        raise
    except Exception as error:  # The hub's client raises the errors of whichever HTTP library it uses.
        cause = (str(error) or type(error).__name__).splitlines()[0]
        action = f"built from {weights_folder}" if weights_folder else "downloaded"
        raise MtqaError(
            f"the encoder is not in the cache and could not be {action} ({cause}). {WAY_OUT}"
        ) from error


def write_files(folder: Path, weights_folder: Path | None) -> None:
    with open_published(spec.TOKENIZER_FILE, weights_folder) as stream:
        (folder / spec.TOKENIZER_FILE).write_bytes(stream.read())
    progress = Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True))
    with open_published(spec.WEIGHTS_FILE, weights_folder) as stream, progress:
        task = progress.add_task("Fetching the encoder, once", total=NEEDED_BYTES)
        checkpoint = Checkpoint(stream)

        def read(name: str) -> np.ndarray:
            tensor = checkpoint.read(name)
            progress.advance(task, tensor.nbytes)
            return tensor

        write_embeddings(folder / spec.EMBEDDINGS_FILE, checkpoint, partial(progress.advance, task))
        (folder / spec.GRAPH_FILE).write_bytes(encoder_graph(read))
        progress.update(task, completed=NEEDED_BYTES)


def write_embeddings(path: Path, checkpoint: Checkpoint, advance: Callable[[int], None]) -> None:
    with path.open("ab") as out:
        rows_done = out.tell() // spec.EMBEDDING_ROW.itemsize
        out.truncate(rows_done * spec.EMBEDDING_ROW.itemsize)
        advance(4 * spec.WIDTH * rows_done)
        for first in range(rows_done, spec.VOCABULARY, ROWS_A_REQUEST):
            vectors = checkpoint.read("embeddings.word_embeddings.weight", first, ROWS_A_REQUEST)
            rows = np.empty(len(vectors), spec.EMBEDDING_ROW)
            rows["scale"] = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / np.float32(127)
            rows["values"] = np.round(vectors / rows["scale"][:, None])
            out.write(rows.tobytes())
            advance(vectors.nbytes)
    with path.open("rb") as written:
        digest = hashlib.file_digest(written, "sha256").hexdigest()
    if digest != spec.EMBEDDINGS_SHA256:
        path.unlink()
        raise ValueError(f"the weights are not those of {spec.REPOSITORY} at {spec.REVISION[:8]}")


def encoder_graph(weights: Weights) -> bytes:
    graph = Graph()
    # The checkpoint counts positions from 2, and has one token type.
    positions = weights("embeddings.position_embeddings.weight")[2:]
    positions = positions + weights("embeddings.token_type_embeddings.weight")
    x = graph.op("Add", "embeddings", graph.op("Gather", positions, "positions"))
    gain, shift = weights("embeddings.LayerNorm.weight"), weights("embeddings.LayerNorm.bias")
    x = graph.op("LayerNormalization", x, gain, shift, epsilon=EPSILON)
    for number, calibration in enumerate(json.loads(spec.CALIBRATION.read_bytes())):
        x = graph.layer(x, partial(layer_tensor, weights, number), calibration)
    inputs = {"embeddings": (TensorProto.FLOAT, [None, spec.WIDTH]), "positions": (TensorProto.INT64, [None])}
    return graph.serialise(inputs, x)


def layer_tensor(weights: Weights, number: int, name: str) -> np.ndarray:
    return weights(f"encoder.layer.{number}.{name}")


def check_stored_vectors(encoder: Encoder) -> None:
    """Compare a few states with those of the fp32 model, to catch wrong weights or a processor's fault."""
    probes = json.loads(spec.PROBES.read_bytes())
    for text, encoded in encoder.encode(probes).items():
        expected = np.array(probes[text])
        agreement = np.corrcoef(encoded.states[:, : expected.shape[1]].ravel(), expected.ravel())[0, 1]
        if not agreement >= LEAST_AGREEMENT:
            raise ValueError(f"its states agree with the stored ones at only {agreement:.3f}")
