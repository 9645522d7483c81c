"""Zip files: opened within limits, and copied with some members rewritten."""

import re
import shutil
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError

_LEAVES_FOLDER = re.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP64_FIELD = 1


def open_archive(stream: BinaryIO, path: Path, max_unpacked: int = limits.MAX_UNPACKED_BYTES) -> ZipFile:
    """Check the directory before anything is unpacked; zipfile never unpacks more than it states."""
    try:
        archive = ZipFile(stream)
    except (BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise MtqaError(f"this is not a readable zip file: {error}", path) from error
    members = archive.infolist()
    if len(members) > limits.MAX_ZIP_MEMBERS:
        raise MtqaError(f"the zip has more than {limits.MAX_ZIP_MEMBERS:,} members; split it", path)
    if sum(member.file_size for member in members) > max_unpacked:
        raise MtqaError(
            f"the zip unpacks to more than {max_unpacked // limits.MEBIBYTE:,} MB; split it", path
        )
    for member in members:
        if fault := _fault_of(member, archive):
            raise MtqaError(f"member {member.filename[:200]!r} {fault}", path)
    return archive


def _fault_of(member: ZipInfo, archive: ZipFile) -> str:
    if len(member.filename) > limits.MAX_MEMBER_PATH_CHARACTERS:
        return f"has a path of more than {limits.MAX_MEMBER_PATH_CHARACTERS:,} characters"
    if _LEAVES_FOLDER.search(member.filename):
        return "has a path that leads out of the zip"
    if not member.is_dir() and archive.getinfo(member.filename) is not member:
        return "is in the zip twice"
    if member.header_offset < 0:
        return "is damaged"
    if member.flag_bits & _ENCRYPTED:
        return "is protected by a password; unpack the zip first"
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "is packed by another method than deflate; unpack the zip first"
    return ""


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """A member's damage shows only while it is read."""
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError) as error:
        raise MtqaError(f"the zip is damaged: {error or 'it ends too soon'}", path) from error


def copy_archive(
    archive: ZipFile, out: BinaryIO, writers: Mapping[str, Callable[[BinaryIO], object]]
) -> None:
    """Copy all members in order, with their dates. Those in `writers` get what their function writes."""
    with ZipFile(out, "w") as copy:
        copy.comment = archive.comment
        for member in archive.infolist():
            twin = _Twin(member)
            with copy.open(twin, "w") as packed:
                if member.filename in writers:
                    writers[member.filename](cast(BinaryIO, packed))
                else:
                    with archive.open(member) as original:
                        shutil.copyfileobj(original, packed)
            twin.external_attr = member.external_attr


class _Twin(ZipInfo):
    """A member's entry with the very bytes of its name. zipfile would garble one in a local code page."""

    def __init__(self, member: ZipInfo) -> None:
        super().__init__(member.filename, member.date_time)
        for name in (
            "compress_type",
            "comment",
            "create_system",
            "create_version",
            "internal_attr",
            "file_size",
        ):
            setattr(self, name, getattr(member, name))
        self.extra = b"".join(field for kind, field in _fields(member.extra) if kind != _ZIP64_FIELD)
        self._name_flag = member.flag_bits & _UTF8_NAME
        self._name = member.orig_filename.encode("utf-8" if self._name_flag else "cp437")

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:
        return self._name, self.flag_bits | self._name_flag


def _fields(extra: bytes) -> Iterator[tuple[int, bytes]]:
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        yield kind, extra[: 4 + size]
        extra = extra[4 + size :]
