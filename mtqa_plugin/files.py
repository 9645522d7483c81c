"""Reading text and writing files, the same way everywhere."""

import codecs
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from mtqa_plugin.errors import MtqaError

UNFINISHED = ".mtqa-*.part"
_SCRATCH = "mtqa-scratch-"
_DAY_SECONDS = 24 * 3600

# UTF-7 and HZ are ASCII with signs that software strings have too. Short Windows files pass for Mac Cyrillic.
_NOT_GUESSED = ("utf-7", "hz", "mac-cyrillic")
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise MtqaError(f"cannot read: {error.strerror}", path) from error


def version_of(path: Path) -> tuple[int, int]:
    """A value that changes when the file is saved."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def decode(data: bytes, path: Path, legacy: str | None = None) -> tuple[str, str]:
    """The text of a file that does not declare its encoding, and that encoding.

    `legacy` is the user's --encoding. It applies only to files that are not in Unicode.
    """
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, compat_names=False, exclude_encodings=_NOT_GUESSED)
    encoding = "utf-8" if found["encoding"] in ("ascii", None) else str(found["encoding"])
    if legacy and not (found["encoding"] and is_unicode(encoding)):
        encoding = legacy
    return decode_as(data, encoding, path), encoding


def decode_as(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(encoding)
    except LookupError as error:
        raise MtqaError(f'the encoding "{encoding}" is unknown', path) from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise MtqaError(f"this is not text in {encoding}", path, line) from error


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")


def on_guess(encoding: str, legacy: str | None) -> list[str]:
    """What the summary says of an encoding that `decode` found: nothing, unless it is a guess."""
    is_known = legacy or is_unicode(encoding)
    return [] if is_known else [f"read as {encoding}, which is a guess; --encoding names another"]


def text_of(data: bytes, path: Path, legacy: str | None = None, remarks: list[str] | None = None) -> str:
    """A guessed encoding is named in `remarks`, after the file's path."""
    text, encoding = decode(data, path, legacy)
    if remarks is not None:
        remarks += [f"{path}: {remark}" for remark in on_guess(encoding, legacy)]
    return text


def read_text(path: Path, legacy: str | None = None, remarks: list[str] | None = None) -> str:
    return text_of(read_bytes(path), path, legacy, remarks)


@contextmanager
def write_atomically(path: Path, mode: int | None = None, durable: bool = True) -> Iterator[BinaryIO]:
    """Open `path` for writing, so that it appears whole or stays as it was.

    Its permissions are no wider than `mode`, nor than those that it had. It replaces any file: paths
    that a user names go through `mtqa_plugin.guard` instead.
    """
    real = path.resolve()
    partial = real.with_name(f".mtqa-{os.urandom(6).hex()}.part")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        before = real.stat() if real.exists() else None
        first_mode = 0o600 if before else mode or 0o666
        with _locked(real.parent, exclusive=False):
            with open(partial, "x+b", opener=lambda name, flags: os.open(name, flags, first_mode)) as stream:
                yield stream
                stream.flush()
                if durable:
                    os.fsync(stream.fileno())
            if before:
                _take_permissions(partial, before, 0o7777 if mode is None else mode | 0o700)
            partial.replace(real)
    except OSError as error:
        raise MtqaError(f"cannot write: {error.strerror}", path) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _take_permissions(path: Path, before: os.stat_result, widest: int) -> None:
    if path.stat().st_gid != before.st_gid:
        try:
            os.chown(path, -1, before.st_gid)
        except OSError:
            widest &= 0o707 if not before.st_mode & 0o004 else 0o757  # Our group gets what anyone has.
    with suppress(PermissionError):  # Some network and FAT disks keep no permissions.
        path.chmod(before.st_mode & widest & 0o7777)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder. Making one deletes those that killed runs left."""

    for old in Path(tempfile.gettempdir()).glob(f"{_SCRATCH}*"):
        # An empty one may have been made this moment, and not yet be marked as in use.
        with suppress(OSError):
            if any(old.iterdir()) and _is_abandoned(old, old):
                shutil.rmtree(old)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH) as name, _locked(Path(name), exclusive=False):
        yield Path(name)


def remove_abandoned(folder: Path) -> None:
    """Delete the unfinished files that killed runs left in `folder`, but none that is being written."""
    # Listed before the lock is tried, so that a run which starts meanwhile is not among them.
    for path in list(folder.glob(UNFINISHED)):
        with suppress(OSError):
            if _is_abandoned(path, folder):
                path.unlink()


def _is_abandoned(path: Path, folder: Path) -> bool:
    """Each writer holds a shared lock on its folder. Without locks, age decides."""
    if sys.platform == "win32" and path.is_file():
        return True  # Windows refuses to delete a file that is still open.
    with _locked(folder, exclusive=True) as is_idle:
        return is_idle or time.time() - path.stat().st_mtime > _DAY_SECONDS


@contextmanager
def _locked(folder: Path, exclusive: bool) -> Iterator[bool]:
    """Lock the folder, and yield whether that succeeded. The system frees it when a process is killed."""
    with ExitStack() as stack:
        is_held = False
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                # Never waiting: another program may hold its own lock on the folder for as long as we run.
                fcntl.flock(handle, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
                is_held = True
        yield is_held


def cache_folder() -> Path:
    """Where the built encoder and the result cache live."""

    return Path(os.environ.get("MTQA_CACHE") or user_cache_path("mtqa", appauthor=False))
