"""Labelled rows from raw machine translation and its post-edit."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.scoring.edit_kinds import categories_told, kinds_of_edits
from mtqa_plugin.scoring.post_edits import EditPair, Pairing
from mtqa_plugin.training.rows import LabelledSegment, MarkedError

POST_EDITS = "post-edits"  # The name of their set.
_PROGRESS = {"translated": 1, "confirmed": 2}


def labelled_by_edit(row: LabelledSegment, post_edit: str) -> LabelledSegment:
    """`row`, which holds the raw translation, with a mark for each change. The post-edit is not kept."""
    language = row.segment.target_language
    marks = tuple(map(MarkedError, kinds_of_edits(row.segment.target, post_edit, language)))
    expresses = categories_told(language)
    return replace(row, set=row.set or POST_EDITS, marks=marks, expresses=expresses, from_edits=True)


def rows_of_one_file(path: Path, options: ReadOptions, notes: list[str]) -> list[LabelledSegment]:
    """From a post-edited file that keeps the raw translation beside each target."""
    advice = "give the file as it was before post-editing, and this one with --post-edit"
    pairing = Pairing(options)
    rows = _rows(path, pairing.of_one_file(path, advice), notes)
    notes += pairing.notes(path)
    return rows


def rows_of_two_files(
    path: Path, post_edit: Path, source: Path | None, options: ReadOptions, notes: list[str]
) -> list[LabelledSegment]:
    """From a file of raw translation and its post-edited counterpart. With `source`, all three are lines."""
    pairing = Pairing(options)
    rows = _rows(path, pairing.of_two_files(path, post_edit, source), notes)
    notes += pairing.notes(path)
    return rows


def _rows(path: Path, found: Iterable[EditPair], notes: list[str]) -> list[LabelledSegment]:
    """An unchanged segment is sound only if it got as far as the changed ones; else it is still unread."""
    pairs = [(raw.segment, edited) for raw, edited in found if not raw.segment.skip]
    rows = [
        labelled_by_edit(LabelledSegment(raw, "", f"{path}\n{raw.part}"), edited.target)
        for raw, edited in pairs
    ]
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
