"""What mtqa left in a file, found by the bytes alone: whatever the name or format, and in archives too."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, Literal, NamedTuple, cast

from mtqa_plugin import limits
from mtqa_plugin.archive import OLD_OFFICE_START, ZIP_START, open_archive, reporting_damage
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.notes import SEAL

TraceKind = Literal[
    "note", "report", "dismissals", "archive", "pdf"
]  # The last two could not be looked into.


class Trace(NamedTuple):
    kind: TraceKind
    path: Path  # A member's path continues that of its archive.
    line: int = 0
    why: str = ""


# A person's "mtqa: ignore #3f9a" is a dismissal, and no note of ours.
_SIGNS: dict[TraceKind, tuple[bytes, ...]] = {
    "note": (
        # Each try ends where the next begins, which keeps the time linear.
        rb"mtqa:\s(?!ignor)(?:[^<m\[]{1,20000}+|m(?!tqa:\s)|\[){0,4000}?" + SEAL.pattern.encode(),
        # A comment or cell that starts as our notes do, but has lost its seal.
        rb'mtqa(?<=[>"\t,;|]mtqa):\s(?!ignor)[^\s{]',
        rb"# mtqa:\s(?!ignor)(?:(?:[^\r\n#]++|#(?! mtqa:))*+[\r\n]++(?=[#m])){1,50}?msg(?:id|ctxt) ",
        rb"mtqa-scores",
        rb'mtqa_(?:note|risk|scores)[\w ()-]{0,20}"?[,;|\t\r\n<]',
        rb'mtqa(?:_[\w-]{2,12})?": ?\{\s*"(?:version|flagged)"',
        rb"v=\d+ (?:sum=\w+ )?(?:segment=\d+ )?(?:model=\S+ )?flagged=(?:yes|no) ",
    ),
    "report": (
        rb"<title>mtqa (?:review|comparison)</title>",
        rb'Flagged by mtqa"?[,<]',
        rb'What mtqa found"?[,\t<]',
        rb'"mtqa_version": ',
        rb'<testsuites name="mtqa"',
        rb'"driver": \{\s*"name": "mtqa"',
        rb"## Translation check\s+\*\*",
        rb"Risk low %[^%]{1,200}?Risk high %[^%]{1,800}?Suspect words",
    ),
    "dismissals": (rb"mtqa dismissals, format \d",),
}
# One pattern a sign: each starts with fixed text, which makes the search many times faster.
_PATTERNS = [(kind, re.compile(sign)) for kind, signs in _SIGNS.items() for sign in signs]
_OVERLAP = 21_000
_HEAD_BYTES = 64 * 1024
_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_CLOSED_ARCHIVES = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", b"MSCF")
_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")


class TraceFinder:
    """Collects the lines that hold traces, from bytes that it is given chunk by chunk."""

    def __init__(self) -> None:
        self.found: dict[tuple[TraceKind, int], None] = {}
        self._tail, self._line = b"", 1

    def watch(self, chunk: bytes) -> bytes:
        # Without its zero bytes, the ASCII in UTF-16 and UTF-32 reads like any other.
        data = self._tail + chunk.replace(b"\0", b"")
        for kind, pattern in _PATTERNS:
            line, counted = self._line, 0
            for found in pattern.finditer(data):
                line, counted = line + data.count(b"\n", counted, found.start()), found.start()
                self.found[kind, line] = None
        self._line += data.count(b"\n", 0, -_OVERLAP)
        self._tail = data[-_OVERLAP:]
        return chunk

    @property
    def lines(self) -> list[int]:
        return sorted(line for kind, line in self.found if kind == "note")


def traces_in(stream: BinaryIO, path: Path) -> list[Trace]:
    stream.seek(0)
    return list(_Search().through(stream, path, 0))


def is_report(path: Path) -> bool:
    """Whether this is one of our reports, which can have a source and a target and yet is no job."""
    with suppress(OSError), path.open("rb") as stream:
        return is_whole(traces_in(stream, path), path, "report")
    return False


def is_whole(traces: Iterable[Trace], path: Path, kind: TraceKind) -> bool:
    """Whether the file itself is of that kind, and not just a member of it. A workbook's parts are itself."""
    return any(t.kind == kind and (t.path == path or t.path.is_relative_to(path / "xl")) for t in traces)


class _Search:
    def __init__(self) -> None:
        self._room = limits.MAX_UNPACKED_BYTES  # For all that is unpacked, at any depth.

    def through(self, stream: BinaryIO, path: Path, depth: int) -> Iterator[Trace]:
        head = stream.read(_HEAD_BYTES)
        unpack = next((each for start, each in _UNPACKERS.items() if head.startswith(start)), None)
        if unpack or head.startswith(ZIP_START):
            stream.seek(0)
            try:
                if depth > limits.MAX_ARCHIVE_DEPTH:
                    raise MtqaError("it lies within too many archives")
                with reporting_damage(path):
                    inner = self.through(unpack(stream), path, depth + 1) if unpack else None
                    yield from inner or self._members(stream, path, depth)
            except (MtqaError, OSError, lzma.LZMAError, zlib.error) as error:
                yield Trace("archive", path, why=getattr(error, "message", str(error)))
            return
        if head.startswith(_CLOSED_ARCHIVES):
            yield Trace("archive", path, why="mtqa cannot unpack this kind of archive")
        elif head.startswith(b"%PDF-"):
            yield Trace("pdf", path, why="mtqa does not read PDF")
        yield from self._bytes(head, stream, path, depth)

    def _bytes(self, head: bytes, rest: BinaryIO, path: Path, depth: int) -> Iterator[Trace]:
        watcher, is_encrypted, chunk = TraceFinder(), False, head
        while chunk:
            self._spend(len(chunk) if depth else 0)
            is_encrypted |= head.startswith(OLD_OFFICE_START) and _ENCRYPTED_OFFICE in chunk
            watcher.watch(chunk)
            chunk = rest.read(limits.MEBIBYTE)
        if is_encrypted:
            yield Trace("archive", path, why="it is protected by a password")
        yield from (Trace(kind, path, line) for kind, line in sorted(watcher.found))

    def _members(self, stream: BinaryIO, path: Path, depth: int) -> Iterator[Trace]:
        with SpooledTemporaryFile(16 * limits.MEBIBYTE) as copy:
            # A zip is read back and forth, and a packed stream starts again for each step back.
            while depth and (chunk := stream.read(limits.MEBIBYTE)):
                self._spend(len(chunk))
                copy.write(chunk)
            whole = cast(BinaryIO, copy) if depth else stream
            archive = open_archive(whole, path)
            for member in archive.infolist():
                with archive.open(member) as unpacked:
                    yield from self.through(cast(BinaryIO, unpacked), path / member.filename, depth + 1)

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise MtqaError(f"it unpacks to more than {limits.MAX_UNPACKED_BYTES // limits.MEBIBYTE:,} MB")
