"""Any file without mtqa's notes and scores. The content picks the reader where the name does not."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, NamedTuple, cast
from zipfile import ZipFile

from mtqa_plugin import stamps
from mtqa_plugin.archive import ZIP_START, copy_archive, open_archive, reporting_damage
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import FORMATS, open_source
from mtqa_plugin.formats.aligned_text import AlignedTextDocument
from mtqa_plugin.formats.document import Document, NotBilingual, ReadOptions, Source
from mtqa_plugin.formats.traces import Trace, is_whole, traces_in
from mtqa_plugin.limits import MAX_ARCHIVE_DEPTH, MEBIBYTE

# For a file whose name says nothing. Plain text is last: it takes any file, but would leave a table's scores.
_BY_CONTENT = [".xlf", ".jsonl", ".po", ".tsv", ".txt"]


class Cleaning(NamedTuple):
    """A file's cleaned bytes, the number of places taken out, and the traces that remain."""

    stream: BinaryIO  # At its start.
    removed: int
    remains: list[Trace]
    is_changed: bool = False
    was_read: bool = False  # A reader knew the format, so what remains is what a person has altered.


@contextmanager
def cleaned(source: Source, strict: bool = False, depth: int = 0) -> Iterator[Cleaning]:
    """With `strict`, a file that cannot be read as its name says is an error, even without traces."""
    with source.open() as original, _temporary() as out:
        traces = traces_in(original, source.path)
        is_ours = any(is_whole(traces, source.path, kind) for kind in ("report", "dismissals"))
        noted = [trace for trace in traces if trace.kind == "note"]
        original.seek(0)
        head = original.read(4096)
        removed = None
        if not is_ours and depth <= MAX_ARCHIVE_DEPTH:
            if head.startswith(ZIP_START) and not _is_workbook(original, source.path):
                removed = _clean_members(original, source.path, traces, out, strict, depth)
            elif noted or strict:
                removed = _clean_document(source, head, out, bool(noted), strict)
        has_stamp = stamps.state(original, source.path, "copy") != "none"
        if not removed and has_stamp:
            _restart(out)
            original.seek(0)
            shutil.copyfileobj(original, out)
        is_changed = bool(removed or has_stamp)
        if is_changed:
            stamps.remove(out, source.path, "copy")
            if stamps.state(original, source.path, "new") == "intact":
                stamps.add(out, source.path, "new")  # As if it had been converted without its notes.
            traces = traces_in(out, source.path)
            original.close()  # Windows does not replace a file that is open.
        result = out if is_changed else original
        result.seek(0)
        yield Cleaning(result, removed or 0, traces, is_changed, removed is not None)


def _temporary() -> BinaryIO:
    return cast(BinaryIO, SpooledTemporaryFile(16 * MEBIBYTE))


def _restart(out: BinaryIO) -> None:
    out.seek(0)
    out.truncate()


def _is_workbook(stream: BinaryIO, path: Path) -> bool:
    try:
        return "xl/workbook.xml" in open_archive(stream, path).namelist() or path.suffix.lower() == ".xlsx"
    except MtqaError:
        return False


def _clean_document(source: Source, head: bytes, out: BinaryIO, is_noted: bool, strict: bool) -> int | None:
    """The number of places that were taken out, or None if no reader knows the file."""
    removed, failure = None, None
    for suffix in _suffixes_to_try(source.path, head) if is_noted else [source.path.suffix]:
        is_named = suffix == source.path.suffix
        try:
            document = _open_as(source, suffix)
            _restart(out)
            removed = max(document.clean(out) - len(document.rewritten), 0)
        except MtqaError as error:
            is_fault = is_named and suffix.lower() in FORMATS and not isinstance(error, NotBilingual)
            failure = error if is_fault else failure
            continue
        if removed or document.rewritten:
            # The count is of places, and a reader may take out a part of one that it also lists.
            return removed or int(_differs(out, source))
    if failure and strict:
        raise failure
    return 0 if removed is not None and source.path.suffix.lower() in FORMATS and not failure else None


def _differs(out: BinaryIO, source: Source) -> bool:
    with source.open() as original:
        return original.seek(0, 2) != out.seek(0, 2)


def _suffixes_to_try(path: Path, head: bytes) -> list[str]:
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if head.startswith(ZIP_START):
        return [".xlsx"]
    by_content = [".xlf"] if start.startswith((b"<?xml", b"<xliff", b"<tmx")) else _BY_CONTENT
    named = [path.suffix] if path.suffix.lower() in FORMATS.keys() - {".txt"} else []
    return list(dict.fromkeys(named + by_content))


def _open_as(source: Source, suffix: str) -> Document:
    if suffix == ".txt":
        return AlignedTextDocument(source, ReadOptions())
    return open_source(Source(source.path.with_suffix(suffix), source.open), ReadOptions())


def _clean_members(
    stream: BinaryIO, path: Path, traces: list[Trace], out: BinaryIO, strict: bool, depth: int
) -> int | None:
    counts = []

    def write(archive: ZipFile, name: str, member: BinaryIO) -> None:
        source = Source(path / name, lambda: cast(BinaryIO, archive.open(name)))
        with cleaned(source, depth=depth + 1) as cleaning:
            shutil.copyfileobj(cleaning.stream, member)
            counts.append(cleaning.removed)

    noted = {trace.path for trace in traces if trace.kind == "note"}
    noted |= {parent for each in noted for parent in each.parents}
    try:
        with open_archive(stream, path) as archive, reporting_damage(path):
            names = [name for name in archive.namelist() if path / name in noted and not name.endswith("/")]
            if names:
                copy_archive(archive, out, {name: partial(write, archive, name) for name in names})
    except MtqaError:
        if strict:
            raise
        return None
    return sum(counts) if any(counts) else None
