"""Zip files: opened within limits, and copied with some members replaced."""

import re
import zipfile
from pathlib import Path
from typing import BinaryIO

from mtqa_plugin.errors import MtqaError

MAX_MEMBERS = 50_000
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_MEMBER_PATH = 1_000
_LEAVES_FOLDER = re.compile(r"^[/\\]|^[A-Za-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)")


def open_archive(stream: BinaryIO, path: Path) -> zipfile.ZipFile:
    """Check the directory before anything is unpacked; zipfile never unpacks more than it states."""
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise MtqaError(f"this is not a readable zip file: {error}", path) from error
    members = archive.infolist()
    if len(members) > MAX_MEMBERS:
        raise MtqaError(f"the zip has {len(members):,} members; the limit is {MAX_MEMBERS:,}", path)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise MtqaError(f"the zip unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB", path)
    for member in members:
        if len(member.filename) > MAX_MEMBER_PATH:
            raise MtqaError(f"a member's path is longer than {MAX_MEMBER_PATH:,} characters", path)
        if _LEAVES_FOLDER.search(member.filename):
            raise MtqaError(f"the path of member {member.filename!r} leads out of the zip", path)
        if member.flag_bits & 1:
            raise MtqaError("the zip is protected by a password; unpack it first", path)
    return archive
