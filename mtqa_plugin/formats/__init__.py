"""Bytes to segments, and notes back into the same bytes."""

import re
from pathlib import Path
from pkgutil import resolve_name

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Source
from mtqa_plugin.limits import MAX_FILE_BYTES, MEBIBYTE

_XML = "xml.document:XmlDocument"
_PACKAGE = "package:PackageDocument"
_TABLE = "table:TableDocument"
_TEXT = "aligned_text:open_text"

# Extension -> what makes a Document of (Source, ReadOptions). It is imported on first use.
FORMATS = {
    ".xlf": _XML,
    ".xliff": _XML,
    ".xlf2": _XML,
    ".sdlxliff": _XML,
    ".mqxliff": _XML,
    ".mxliff": _XML,
    ".txlf": _XML,
    ".tmx": _XML,
    ".sdlppx": _PACKAGE,
    ".sdlrpx": _PACKAGE,
    ".wsxz": _PACKAGE,
    ".mqxlz": _PACKAGE,
    ".xlz": _PACKAGE,
    ".zip": _PACKAGE,
    ".po": "po:PoDocument",
    ".csv": _TABLE,
    ".tsv": _TABLE,
    ".xlsx": _TABLE,
    ".jsonl": "jsonl:JsonLinesDocument",
    ".txt": _TEXT,
}
# A folder holds many such files that are no job, so a scan looks inside them.
_GENERAL = {".zip", ".csv", ".tsv", ".xlsx", ".jsonl"}
_LANGUAGE_SUFFIX = re.compile(r"\.(?:[a-z]{2}(?:[-_][a-z]{2,4})?|tgt|target)")


def is_job_name(path: Path) -> bool:
    """Whether the extension alone says that the file is bilingual."""
    return path.suffix.lower() in FORMATS.keys() - _GENERAL - {".txt"}


def is_text_name(path: Path) -> bool:
    """Whether the extension is that of plain text: ".txt", or a language or side as in "corpus.sk"."""
    suffix = path.suffix.lower()
    return FORMATS.get(suffix, _TEXT if _LANGUAGE_SUFFIX.fullmatch(suffix) else "") == _TEXT


def member_of(path: Path, part: str) -> str:
    """The member of a package that a segment's `part` names; empty for any other file."""
    return part if FORMATS.get(path.suffix.lower()) == _PACKAGE else ""


def path_of(path: Path, part: str) -> str:
    """The file to which a segment's id and line belong: `job.xlf`, or `job.zip/sk/job.xlf`."""
    return f"{path}/{member}" if (member := member_of(path, part)) else str(path)


def is_supported(path: Path) -> bool:
    """Whether a scan of a folder should pick this file up. Plain text is checked only when it is named."""
    if path.suffix.lower() not in _GENERAL:
        return is_job_name(path)
    try:
        return open_document(path).is_certain_job
    except MtqaError as error:
        return not isinstance(error, NotBilingual)  # One that cannot be read is reported, not passed over.


def open_document(path: Path, options: ReadOptions = ReadOptions()) -> Document:  # noqa: B008
    try:
        size = path.stat().st_size
    except OSError as error:
        raise MtqaError(f"cannot read: {error.strerror}", path) from error
    if size > MAX_FILE_BYTES:
        raise MtqaError(f"the file is larger than {MAX_FILE_BYTES // MEBIBYTE:,} MB; split it", path)
    return open_source(Source.of(path), options)


def open_source(source: Source, options: ReadOptions) -> Document:
    """XLIFF and TMX are known by their content, so they open under any unlisted extension too."""
    opener = _TEXT if is_text_name(source.path) else FORMATS.get(source.path.suffix.lower(), _XML)
    return resolve_name(f"{__name__}.{opener}")(source, options)
