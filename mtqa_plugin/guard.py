"""The one guard for the files that mtqa writes for its user.

    with guarded(inputs, outputs, force=force):  # Around a command; it refuses before the long work.
        with write_output(path) as out:          # Wherever the file is written.

An input is never replaced. Another file is replaced only if nothing is lost: mtqa wrote it and nobody has
changed it, or it is empty, or it has the very bytes that would be written. `force` replaces it anyway.
"""

import hashlib
import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from mtqa_plugin import stamps
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import cache_folder, remove_abandoned, write_atomically
from mtqa_plugin.unstamped import is_untouched_report

# Where a stamp may be lacking, only the finished file can be compared with the one that is there.
_OFTEN_UNSTAMPED = (".csv", ".tsv", ".txt", ".md")


@dataclass(frozen=True)
class _Call:
    force: bool = False
    inputs: frozenset[Hashable] = frozenset()
    mode: int = 0o666
    swept: set[Path] = field(default_factory=set)


_current: ContextVar[_Call] = ContextVar("call")


@contextmanager
def guarded(
    inputs: Iterable[Path] = (), outputs: Iterable[Path] = (), *, force: bool = False
) -> Iterator[None]:
    """Within it, `write_output` spares `inputs` and makes no file more readable than they are.

    `outputs` are tried at once, so that a refusal comes before the work. An inner call adds to an outer one.
    """
    outer, inputs = _current.get(_Call()), list(inputs)
    spared = outer.inputs | set(map(identity, inputs))
    token = _current.set(_Call(force or outer.force, spared, outer.mode & mode_for(inputs), outer.swept))
    try:
        outputs = list(outputs)
        require_distinct(outputs)
        for path in outputs:
            require_replaceable(path)
        yield
    finally:
        _current.reset(token)


@contextmanager
def write_output(path: Path, *, stamp: bool = True) -> Iterator[BinaryIO]:
    """Open a new report, conversion, model or termbase. It appears whole, or `path` stays as it was.

    Without `stamp` it has only the bytes that are written to it.
    """
    call = _current.get(_Call())
    _refuse_input(path)
    with _replacing(path, call.mode, is_untouched_report, stamp=stamp) as out:
        yield out


@contextmanager
def write_copy(
    path: Path, original: Path, *, annotated: bool, holds_no_work: Callable[[Path], bool]
) -> Iterator[BinaryIO]:
    """Open a copy of `original`, or that file itself. Only an annotated copy may differ by a stamp.

    A file at `path` without an intact stamp is still replaced if `holds_no_work` is true of it.
    """
    if identity(path) == identity(original):
        sweep(path)
        with path.open("rb") as before:
            is_untouched = stamps.state(before, path, "copy") == "intact"
        with write_atomically(path) as out:
            yield out
            # On any other file, a stamp would pass a person's work off as mtqa's own.
            (stamps.add if annotated and is_untouched else stamps.remove)(out, path, "copy")
        return
    with _replacing(path, mode_for([original], 0o777), holds_no_work, original, annotated) as out:
        yield out


def require_replaceable(path: Path) -> None:
    """Refuse now what `write_output` is sure to refuse later."""
    _refuse_input(path)
    require_writable(path)
    if path.suffix.lower() not in _OFTEN_UNSTAMPED and not may_replace(path, "new", is_untouched_report):
        raise refusal(path)


def may_replace(path: Path, kind: stamps.Kind, holds_no_work: Callable[[Path], bool]) -> bool:
    return _is_free(path, kind) or holds_no_work(path)


def _is_free(path: Path, kind: stamps.Kind) -> bool:
    return (
        _current.get(_Call()).force or not path.is_file() or not path.stat().st_size or _is_ours(path, kind)
    )


def _is_ours(path: Path, kind: stamps.Kind) -> bool:
    """Whether mtqa wrote the file and nobody has changed it."""
    with path.open("rb") as stream:
        if stamps.state(stream, path, kind) == "intact":
            return True
        return (digest := _remembered(path)) != "" and digest == _digest(stream)


def refusal(path: Path, advice: str = "") -> MtqaError:
    why = "it has edits that would be lost, or mtqa did not write it"
    return MtqaError(f"will not replace this file: {why}; {advice}move it away, or give --force", path)


@contextmanager
def _replacing(
    path: Path,
    mode: int,
    holds_no_work: Callable[[Path], bool],
    original: Path | None = None,
    stamp: bool = True,
) -> Iterator[BinaryIO]:
    kind: stamps.Kind = "copy" if original else "new"
    require_writable(path)
    sweep(path)
    with write_atomically(path, mode) as out:
        yield out
        # Judged last, because a person may have saved the file during a long run.
        if _is_free(path, kind):
            becomes_ours = True
        elif holds_no_work(path):
            # If the original is ours too, this may be the last file with a person's edits: no stamp.
            becomes_ours = not (original and (_is_ours(original, "copy") or _is_ours(original, "new")))
        elif _has_bytes_of(out, path):
            becomes_ours = False
        else:
            raise refusal(path)
        is_stamped = becomes_ours and stamp and stamps.add(out, path, kind)
        digest = _digest(out) if becomes_ours and not is_stamped else ""
        if not becomes_ours and original:
            stamps.remove(out, path, kind)
    with suppress(MtqaError, OSError):
        _remember(path, digest)


def _refuse_input(path: Path) -> None:
    if identity(path) in _current.get(_Call()).inputs:
        raise MtqaError("will not write over an input", path)


def _has_bytes_of(stream: BinaryIO, path: Path) -> bool:
    with path.open("rb") as there:
        return _digest(there) == _digest(stream)


def _digest(stream: BinaryIO) -> str:
    stream.seek(0)
    return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]


def _record_of(path: Path) -> Path:
    """Where the cache keeps the digest of a file with no room for a stamp, such as a cleaned copy."""
    return cache_folder() / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]


def _remember(path: Path, digest: str) -> None:
    if not digest:
        _record_of(path).unlink(missing_ok=True)
        return
    with write_atomically(_record_of(path), durable=False) as record:
        record.write(digest.encode())


def _remembered(path: Path) -> str:
    with suppress(OSError, ValueError):
        return _record_of(path).read_text("ascii")
    return ""


def sweep(path: Path) -> None:
    """Delete what killed runs left beside `path`, once in a call."""
    folder, swept = path.resolve().parent, _current.get(_Call()).swept
    if folder not in swept:
        swept.add(folder)
        remove_abandoned(folder)


def mode_for(inputs: Iterable[Path], widest: int = 0o666) -> int:
    """The permissions for a file made of `inputs`: others may read it only if they may read them all."""
    mode = 0o666
    for path in inputs:
        with suppress(OSError):
            own = path.stat().st_mode
            mode |= own & widest & 0o111 if stat.S_ISREG(own) else 0
            mode &= (0o777 if own & stat.S_IRGRP else 0o707) & (0o777 if own & stat.S_IROTH else 0o770)
            if not own & stat.S_IROTH and os.name == "posix" and path.stat().st_gid != os.getegid():
                mode &= 0o707  # The new file's group is not the one that was let in.
    return mode


def identity(path: Path) -> Hashable:
    """Equal for two paths to one file, through links, letter case and Unicode forms too."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:
            return status.st_dev, status.st_ino
    name = os.path.realpath(path)
    return unicodedata.normalize("NFC", name).casefold() if sys.platform in ("win32", "darwin") else name


def require_distinct(outputs: Iterable[Path]) -> None:
    seen = set()
    for path in outputs:
        if identity(path) in seen:
            raise MtqaError("two outputs would be written here", path)
        seen.add(identity(path))


def require_writable(path: Path) -> None:
    real = Path(os.path.realpath(path))
    if real.exists() and not real.is_file():
        raise MtqaError("cannot write: this is not a regular file", path)
    parent = next((folder for folder in real.parents if folder.exists()), real.parent)
    if not parent.is_dir():
        raise MtqaError(f"cannot write: {parent} is not a folder", path)
    if not os.access(parent, os.W_OK) or (real.exists() and not os.access(real, os.W_OK)):
        raise MtqaError("cannot write: Permission denied", path)
