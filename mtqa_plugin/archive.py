"""Zip files: opened within limits, and copied with some members rewritten."""

import hashlib
import re
import shutil
import struct
import warnings
import zlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError

ZIP_START = b"PK\x03\x04"
OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"  # Of .xls files, and of any Office file with a password.
_LEAVES_FOLDER = re.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP64_FIELD = 1
_HEADER_BYTES = 30
_DIRECTORY_ENTRY = struct.Struct("<28x3H12x")  # The lengths of the name, extra fields and comment after it.


def open_archive(stream: BinaryIO, path: Path, max_unpacked: int = limits.MAX_UNPACKED_BYTES) -> ZipFile:
    """Open a zip whose directory is within the limits. zipfile unpacks no more than the directory states."""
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
    """Turn the errors that a damaged member raises while it is read into an MtqaError."""
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError) as error:
        raise MtqaError(f"the zip is damaged: {error or 'it ends too soon'}", path) from error


def content_of(stream: IO[bytes], path: Path, depth: int = 0) -> Hashable:
    """Equal for files with the same bytes, and for zips with the same members, however they were packed."""
    is_zip = stream.read(len(ZIP_START)) == ZIP_START
    stream.seek(0)
    if not is_zip or depth > 1:
        return hashlib.file_digest(stream, "sha256").digest()  # type: ignore[call-overload]
    with open_archive(cast(BinaryIO, stream), path) as archive, reporting_damage(path):
        names = archive.namelist()
        return tuple((name, content_of(archive.open(name), path / name, depth + 1)) for name in names)


def copy_archive(
    archive: ZipFile, out: BinaryIO, writers: Mapping[str, Callable[[BinaryIO], object]]
) -> None:
    """Copy all members in order, with their dates. Those in `writers` get what their function writes."""
    if not any(map(_local_name, archive.infolist())):
        _copy_members(archive, out, writers)
        return
    with TemporaryFile() as copy:
        _restore_names(copy, *_copy_members(archive, copy, writers))
        copy.seek(0)
        shutil.copyfileobj(copy, out)


def _local_name(member: ZipInfo) -> bytes:
    """The bytes of a name in some local code page, which zipfile reads as code page 437 and cannot write."""
    name = member.orig_filename
    return b"" if name.isascii() or member.flag_bits & _UTF8_NAME else name.encode("cp437")


def _copy_members(
    archive: ZipFile, out: IO[bytes], writers: Mapping[str, Callable[[BinaryIO], object]]
) -> tuple[list[tuple[int, bytes]], int]:
    """Gives the offset and the local name of each member, and the offset of the directory."""
    names = []
    with ZipFile(out, "w") as copy, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")  # Stand-ins of one length are alike.
        copy.comment = archive.comment
        for member in archive.infolist():
            name = _local_name(member)
            twin = _twin(member, "_" * len(name) or member.orig_filename)
            with copy.open(twin, "w") as packed:
                if member.filename in writers:
                    writers[member.filename](cast(BinaryIO, packed))
                else:
                    with archive.open(member) as original:
                        shutil.copyfileobj(original, packed)
            twin.external_attr = member.external_attr
            names.append((twin.header_offset, name))
        return names, out.tell() if out.seekable() else 0


def _twin(member: ZipInfo, name: str) -> ZipInfo:
    twin = ZipInfo(name, member.date_time)
    twin.filename = name  # On Windows the constructor turns backslashes round.
    for field in (
        "compress_type",
        "comment",
        "create_system",
        "create_version",
        "internal_attr",
        "file_size",
    ):
        setattr(twin, field, getattr(member, field))
    twin.extra = b"".join(field for kind, field in _fields(member.extra) if kind != _ZIP64_FIELD)
    return twin


def _restore_names(stream: IO[bytes], names: list[tuple[int, bytes]], entry: int) -> None:
    """Write each local name over its stand-in, in the member's header and in the directory."""
    for header, name in names:
        stream.seek(entry)
        lengths = _DIRECTORY_ENTRY.unpack(stream.read(_DIRECTORY_ENTRY.size))
        stream.write(name)
        stream.seek(header + _HEADER_BYTES)
        stream.write(name)
        entry += _DIRECTORY_ENTRY.size + sum(lengths)


def _fields(extra: bytes) -> Iterator[tuple[int, bytes]]:
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        yield kind, extra[: 4 + size]
        extra = extra[4 + size :]
