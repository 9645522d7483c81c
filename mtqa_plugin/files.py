"""Reading text and writing files, the same way everywhere."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from mtqa_plugin.errors import MtqaError

# With more code pages on offer, short Slovak files are misread.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1250", "cp1251", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise MtqaError(f"cannot read: {error.strerror}", path) from error


def decode(data: bytes, path: Path) -> tuple[str, str]:
    """The text of a file that does not declare its encoding, and that encoding."""
    from charset_normalizer import from_bytes

    # Text full of symbols looks messy to the library, yet bytes that are valid UTF-8 are UTF-8.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=99.0, preemptive_behaviour=False)
    match = min(matches, key=lambda m: b"\0" in data or "utf_8" not in m.could_be_from_charset, default=None)
    if match is None:
        raise MtqaError("this is not a text file", path)
    return str(match), match.encoding


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)[0]


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Open `path` for writing, so that it appears whole or stays as it was."""
    real = path.resolve()
    partial = real.with_name(f".mtqa-{os.urandom(6).hex()}.part")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("x+b") as stream:
            if real.exists():
                shutil.copymode(real, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(real)
    except OSError as error:
        raise MtqaError(f"cannot write: {error.strerror}", path) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def cache_folder() -> Path:
    """Where the built encoder and the result cache live."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("MTQA_CACHE") or user_cache_path("mtqa", appauthor=False))
