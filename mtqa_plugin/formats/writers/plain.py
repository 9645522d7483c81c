"""New PO, table, JSON Lines and plain text files."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.lines import split_lines
from mtqa_plugin.formats.writers.survey import LINE_BREAKS, Survey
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
_PO_SPECIAL = re.compile(r'[\x00-\x1f\\"]')
_PO_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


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

    def row(number: int, segment: Segment) -> list[str]:
        cells = [segment.id or str(number), *(getattr(segment, name) for name in _ALWAYS[1:])]
        cells += [text(segment) for text in optional.values()]
        if suffix == ".xlsx" and (number >= MAX_ROWS or max(map(len, cells)) > MAX_CELL_CHARACTERS):
            raise MtqaError(f"segment {cells[0]} is past what a sheet or a cell of XLSX holds; write .csv")
        return cells

    rows = (row(number, segment) for number, segment in enumerate(segments, 1))
    dump_rows(out, suffix, chain([[*_ALWAYS, *optional]], rows))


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
    return {name: getattr(segment, name) for name in _ALWAYS} | {k: v for k, v in optional.items() if v}


def write_po(out: BinaryIO, segments: Iterable[Segment], survey: Survey) -> None:
    write_lines(out, _po_lines(segments, survey))


def _po_lines(segments: Iterable[Segment], survey: Survey) -> Iterator[str]:
    source, target = (code.replace("-", "_") for code in survey.pairs[0])
    yield 'msgid ""\nmsgstr ""'
    for field in (
        f"Language: {target}",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
        f"X-Source-Language: {source}",
    ):
        yield _po_string(f"{field}\n")
    seen = {hash(("", ""))}  # Gettext allows a message once in each context, and the header has this one.
    for number, segment in enumerate(segments, 1):
        yield ""
        for comment in sorted(segment.comments, key=lambda comment: comment.author == "developer"):
            mark = "#." if comment.author == "developer" else "#"
            yield from (f"{mark} {line}" for line in split_lines(comment.text))
        if segment.state == "draft":
            yield "#, fuzzy"
        context = "" if segment.id == str(number) else segment.id
        while hash((context, segment.source)) in seen:
            context = f"{context} ({number})" if context else str(number)
        seen.add(hash((context, segment.source)))
        if context:
            yield f"msgctxt {_po_string(context)}"
        yield f"msgid {_po_string(segment.source)}\nmsgstr {_po_string(segment.target)}"


def _po_string(text: str) -> str:
    escaped = _PO_SPECIAL.sub(lambda found: _PO_ESCAPES.get(found[0], f"\\{ord(found[0]):03o}"), text)
    return f'"{escaped}"'
