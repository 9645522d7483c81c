"""Raw machine translation and its post-edit, from bilingual files or line-aligned text."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.formats.lines import read_lines
from mtqa_plugin.pipeline.references import BySource, find_shift, load_references
from mtqa_plugin.segment import Segment
from mtqa_plugin.training.edit_labels import labelled_by_edit
from mtqa_plugin.training.rows import Row

_PROGRESS = {"translated": 1, "confirmed": 2}


def rows_of_one_file(path: Path, options: ReadOptions, notes: list[str]) -> list[Row]:
    """From a post-edited file that keeps the raw translation beside each target."""
    segments = [segment for segment in open_document(path, options).segments() if not segment.skip]
    if not any(segment.raw_mt for segment in segments):
        advice = "give the file as it was before post-editing, and this one with --post-edit"
        raise MtqaError(f"keeps no raw machine translation to compare with; {advice}", path)
    # A target that still has a machine as its origin is its own raw translation.
    kept = [segment for segment in segments if segment.raw_mt or segment.origin == "machine"]
    return _rows(path, [(replace(s, target=s.raw_mt or s.target, raw_mt=None), s) for s in kept], notes)


def rows_of_two_files(path: Path, post_edit: Path, options: ReadOptions, notes: list[str]) -> list[Row]:
    document = open_document(path, options)
    with closing(load_references(post_edit, options)) as edits:
        edits.require_fit(document, path, only_job=True)
        paired = zip(document.segments(), edits.attach(document), strict=True)
        found = [(raw, edited.reference) for raw, edited in paired if not raw.skip]
    states = {}
    if isinstance(edits, BySource):
        states = {(s.source, s.target): s.state for s in open_document(post_edit, options).segments()}
    pairs = [
        (raw, replace(raw, target=text, state=states.get((raw.source, text), "unknown")))
        for raw, text in found
        if text and text != raw.reference
    ]
    if len(pairs) < len(found):
        notes.append(f"{path}: left out {len(found) - len(pairs):,} segments that have no post-edit")
    return _rows(path, pairs, notes)


def rows_of_lines(path: Path, source: Path, post_edit: Path) -> Iterator[Row]:
    """From three texts with a segment a line. The languages are left for the caller to fill in."""
    raw, sources, edits = map(read_lines, (path, source, post_edit))
    for other, lines in ((source, sources), (post_edit, edits)):
        if len(lines) != len(raw):
            raise MtqaError(f"has {len(lines):,} lines, but {path} has {len(raw):,}", other)
    if shift := find_shift(raw, edits):
        line, distance = shift
        message = (
            f"does not line up with {path}: the post-edit that belongs here is on line {line + distance}"
        )
        raise MtqaError(message, post_edit, line)
    for number, (text, target, edited) in enumerate(zip(sources, raw, edits, strict=True), 1):
        yield Row(Segment(text, target, reference=edited, line=number), "", text)


def _rows(path: Path, pairs: list[tuple[Segment, Segment]], notes: list[str]) -> list[Row]:
    """An unchanged segment is sound only if it got as far as the changed ones; else it is still unread."""
    rows = [labelled_by_edit(Row(raw, "", f"{path}\n{raw.part}"), edited.target) for raw, edited in pairs]
    progress = [_PROGRESS.get(edited.state, 0) for _, edited in pairs]
    usual = Counter(stage for stage, row in zip(progress, rows, strict=True) if row.marks).most_common(1)
    read = [
        row
        for stage, row in zip(progress, rows, strict=True)
        if row.marks or not usual or stage >= usual[0][0]
    ]
    if len(read) < len(rows):
        notes.append(
            f"{path}: left out {len(rows) - len(read):,} segments that are neither edited nor confirmed"
        )
    return read
