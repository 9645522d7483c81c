"""Raw machine translation and its post-edit, from bilingual files or line-aligned text."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import cast

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import Document, ReadOptions
from mtqa_plugin.formats.flat import make_segment
from mtqa_plugin.formats.lines import read_lines
from mtqa_plugin.jobs.references import ByLine, BySource, load_references
from mtqa_plugin.segment import Segment
from mtqa_plugin.training.edit_labels import labelled_by_edit
from mtqa_plugin.training.rows import Row

_PROGRESS = {"translated": 1, "confirmed": 2}


class _Lines:
    """Two line-aligned texts under any names, read as a document is."""

    def __init__(self, path: Path, source: Path, options: ReadOptions) -> None:
        sources, targets = read_lines(source), read_lines(path)
        for longer, other in ((sources, targets), (targets, sources)):
            while len(longer) > len(other) and not longer[-1].strip():
                longer.pop()
        if len(sources) != len(targets):
            raise MtqaError(f"has {len(sources):,} lines, but {path} has {len(targets):,}", source)
        self._segments = [
            make_segment({"id": str(line), "source": text, "target": target}, options, path, line)
            for line, (text, target) in enumerate(zip(sources, targets, strict=True), 1)
        ]

    def segments(self) -> Iterator[Segment]:
        return iter(self._segments)


def rows_of_one_file(path: Path, options: ReadOptions, notes: list[str]) -> list[Row]:
    """From a post-edited file that keeps the raw translation beside each target."""
    segments = [segment for segment in open_document(path, options).segments() if not segment.skip]
    if not any(segment.raw_mt for segment in segments):
        advice = "give the file as it was before post-editing, and this one with --post-edit"
        raise MtqaError(f"keeps no raw machine translation to compare with; {advice}", path)
    # A target that still has a machine as its origin is its own raw translation.
    kept = [segment for segment in segments if segment.raw_mt or segment.origin == "machine"]
    return _rows(path, [(replace(s, target=s.raw_mt or s.target, raw_mt=None), s) for s in kept], notes)


def rows_of_two_files(
    path: Path, post_edit: Path, source: Path | None, options: ReadOptions, notes: list[str]
) -> list[Row]:
    """From a file of raw translation and its post-edited counterpart. With `source`, all three are lines."""
    document = cast(Document, _Lines(path, source, options)) if source else open_document(path, options)
    with closing(ByLine(post_edit) if source else load_references(post_edit, options)) as edits:
        edits.require_fit(document, path, only_job=True)
        paired = zip(document.segments(), edits.attach(document), strict=True)
        found = [(raw, edited.reference) for raw, edited in paired if not raw.skip]
    states = {}
    if isinstance(edits, BySource):
        states = {(s.source, s.target): s.state for s in open_document(post_edit, options).segments()}
    pairs = [
        (raw, replace(raw, target=text, state=states.get((raw.source, text), "unknown")))
        for raw, text in found
        if text and text is not raw.reference  # Where no post-edit is found, a reference of its own stays.
    ]
    if len(pairs) < len(found):
        notes.append(f"{path}: left out {len(found) - len(pairs):,} segments that have no post-edit")
    return _rows(path, pairs, notes)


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
