"""New table, JSON Lines and plain text files."""

import json
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, BinaryIO

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.writers.survey import LINE_BREAKS, Survey, values_of
from mtqa_plugin.segment import Segment
from mtqa_plugin.tables.sheets import dump_rows
from mtqa_plugin.tables.workbook import MAX_CELL_CHARACTERS, MAX_ROWS

# The columns that are written only when some segment fills them: feature, name and text.
_OPTIONAL: tuple[tuple[str, str, Callable[[Segment], str]], ...] = (
    ("references", "reference", lambda segment: segment.reference or ""),
    ("raw_mt", "raw_mt", lambda segment: segment.raw_mt or ""),
    ("states", "state", lambda segment: segment.state.replace("unknown", "")),
    ("origins", "origin", lambda segment: segment.origin.replace("unknown", "")),
    ("locks", "locked", lambda segment: "yes" if segment.skip in ("locked", "do-not-translate") else ""),
    ("parts", "part", lambda segment: segment.part),
    ("comments", "comments", lambda segment: "\n".join(comment.text for comment in segment.comments)),
)
_ALWAYS = ("id", "source", "target", "source_language", "target_language")
_TAKEN = {*_ALWAYS, *(name for _, name, _ in _OPTIONAL), "source_tags", "target_tags", "protected", "mtqa"}


def write_lines(out: BinaryIO, lines: Iterable[str]) -> None:
    out.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def write_side(out: BinaryIO, texts: Iterable[str]) -> None:
    write_lines(out, (LINE_BREAKS.sub(" ", text) for text in texts))


def write_bitext(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    write_lines(
        out, ("\t".join(LINE_BREAKS.sub(" ", text) for text in (s.source, s.target)) for s in segments)
    )


def write_table(suffix: str, out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    optional = {name: text for feature, name, text in _OPTIONAL if survey.features[feature]}

    others = {name: _free_name(name) for name in survey.properties}

    def row(number: int, segment: Segment) -> list[str]:
        cells = [segment.id or str(number), *(getattr(segment, name) for name in _ALWAYS[1:])]
        cells += [text(segment) for text in optional.values()]
        if others:
            values = values_of(segment)
            cells += [values.get(name, "") for name in others]
        if suffix == ".xlsx" and (number >= MAX_ROWS or max(map(len, cells)) > MAX_CELL_CHARACTERS):
            raise MtqaError(f"segment {cells[0]} is past what a sheet or a cell of XLSX holds; write .csv")
        return cells

    rows = (row(number, segment) for number, segment in enumerate(segments, 1))
    dump_rows(out, suffix, chain([[*_ALWAYS, *optional, *others.values()]], rows))


def write_json_lines(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    write_lines(out, (json.dumps(_json_fields(segment), ensure_ascii=False) for segment in segments))


def _json_fields(segment: Segment) -> dict[str, Any]:
    optional: dict[str, Any] = {name: text(segment) for _, name, text in _OPTIONAL}
    optional |= {
        "locked": bool(optional["locked"]),
        "comments": [comment._asdict() for comment in segment.comments],
        "source_tags": [tag._asdict() for tag in segment.source_tags],
        "target_tags": [tag._asdict() for tag in segment.target_tags],
        "protected": segment.protected,
    }
    fields = {name: getattr(segment, name) for name in _ALWAYS} | {k: v for k, v in optional.items() if v}
    return fields | {_free_name(name): value for name, value in values_of(segment).items()}


def _free_name(name: str) -> str:
    """A property's name as a column or key, apart from those that hold the segment's own fields."""
    return f"x-{name}" if name.lower() in _TAKEN else name
