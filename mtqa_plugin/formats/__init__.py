"""Bytes to segments, and notes back into the same bytes."""

from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.document import Document, ReadOptions, Source
from mtqa_plugin.formats.limits import MAX_FILE_BYTES, MEBIBYTE

_XML = "xml.document:XmlDocument"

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
}


def is_supported(path: Path) -> bool:
    """Whether a scan of a folder or an archive should pick this file up."""
    return path.suffix.lower() in FORMATS


def open_document(path: Path, options: ReadOptions = ReadOptions()) -> Document:  # noqa: B008
    try:
        size = path.stat().st_size
    except OSError as error:
        raise MtqaError(f"cannot read: {error.strerror}", path) from error
    if size > MAX_FILE_BYTES:
        raise MtqaError(f"the file is larger than {MAX_FILE_BYTES // MEBIBYTE:,} MB; split it", path)
    return open_source(Source(path, partial(open, path, "rb")), options)


def open_source(source: Source, options: ReadOptions) -> Document:
    """XLIFF and TMX are known by their content, so they open under any unlisted extension too."""
    opener = resolve_name(f"{__name__}.{FORMATS.get(source.path.suffix.lower(), _XML)}")
    return opener(source, options)
