"""Find an encoder's build, or have it made, and load it once a process."""

import threading
from functools import cache
from pathlib import Path

from mtqa_plugin.encoder.runtime import Encoder
from mtqa_plugin.encoder.spec import EMBEDDINGS_FILE, WEIGHTS_FILE, EncoderSpec
from mtqa_plugin.encoder.tokens import VOCABULARY
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import cache_folder

_loading = threading.Lock()


def holds_build(folder: Path, spec: EncoderSpec) -> bool:
    table = folder / EMBEDDINGS_FILE
    return table.is_file() and table.stat().st_size == VOCABULARY * spec.embedding_row.itemsize


def built_folder(spec: EncoderSpec, given: Path | None = None) -> Path:
    """The folder of the build. `given` may be a build, hold builds, or hold the weights to build from."""
    for folder in (given, given / spec.build) if given else ():
        if holds_build(folder, spec):
            return folder
    destination = cache_folder() / spec.build
    if given and not (given / WEIGHTS_FILE).is_file():
        raise MtqaError(
            f"neither {WEIGHTS_FILE} of {spec.repository} nor a build of it is here; "
            f"`mtqa download --model {spec.model}` makes one",
            given,
        )
    if not destination.is_dir():
        from mtqa_plugin.encoder.build import build_encoder  # onnx takes 0.1 s to import.

        build_encoder(spec, destination, given)
    return destination


def load_encoder(spec: EncoderSpec, given: Path | None = None) -> Encoder:
    """The process's one encoder of this kind, fetched and built first if need be."""
    with _loading:
        return _open_encoder(spec, built_folder(spec, given))


@cache
def _open_encoder(spec: EncoderSpec, folder: Path) -> Encoder:
    try:
        encoder = Encoder(spec, folder)
        encoder.check()
    except (MtqaError, MemoryError):
        raise
    except Exception as error:  # onnxruntime's errors share no narrower base.
        cause = str(error).splitlines()[0]
        raise MtqaError(
            f"the encoder is damaged ({cause}); delete it and run `mtqa download --model {spec.model}`",
            folder,
        ) from error
    return encoder
