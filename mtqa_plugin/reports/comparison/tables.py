"""A comparison as a workbook, as CSV and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from mtqa_plugin.formats import path_of
from mtqa_plugin.guard import write_output
from mtqa_plugin.reports.comparison import wording
from mtqa_plugin.reports.comparison.results import ComparedFile, Comparison, Edit, Totals
from mtqa_plugin.reports.comparison.wording import KIND_LABELS, share
from mtqa_plugin.reports.output import json_object, mtqa_version, to_json, write_text
from mtqa_plugin.reports.segment_table import PLACE_COLUMNS
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.sheets import write_rows
from mtqa_plugin.tables.workbook import Redline, write_workbook

Rows = Iterator[Sequence[Cell]]

_SUMMARY_COLUMNS = (
    *(
        "Segments",
        "Untouched segments",
        "Untouched segments %",
        "Words",
        "Untouched words",
        "Untouched words %",
    ),
    *("Edit distance", "Edit distance %", "TER", "Edited segments", "Flagged segments", "Edited and flagged"),
)
_SEGMENT_COLUMNS = (
    *(
        "Segment",
        "Source",
        "Changes",
        "Raw translation",
        "Post-edit",
        "Words",
        "Edit distance",
        "Similarity %",
    ),
    *("Band", "Kinds of edit", "Flagged by mtqa", "Risk %", "Note"),
)


def write_xlsx(path: Path, comparison: Comparison) -> None:
    totals = comparison.totals
    about = (*wording.headline(totals), *wording.on_flags(totals), *wording.all_cautions(comparison))
    sheets = {
        "Summary": _summary_rows(comparison),
        "Bands": _band_rows(comparison),
        "Kinds of edit": chain([wording.KIND_COLUMNS], wording.kind_rows(totals)),
        "Segments": _segment_rows(comparison),
        "About": ((line,) for line in ("About this comparison", *about, *wording.METHOD)),
    }
    with write_output(path) as out:
        write_workbook(out, sheets)


def write_csv(path: Path, comparison: Comparison) -> None:
    write_rows(path, _segment_rows(comparison))


def write_json(path: Path, comparison: Comparison) -> None:
    def of_file(file: ComparedFile) -> Iterator[str]:
        fields = {
            "raw": str(file.raw),
            "edited": file.edited and str(file.edited),
            "flags": file.flags or None,
        }
        return json_object(fields, "segments", (to_json(_edit_fields(edit)) for edit in file.edits))

    totals = comparison.totals
    counts = {name: asdict(getattr(totals, name)) for name in ("all", "flagged", "unflagged")}
    fields = {
        "mtqa_version": mtqa_version(),
        "totals": counts
        | {"bands": {name: asdict(each) for name, each in totals.bands.items()}, "edits": totals.edits},
        "notices": wording.all_cautions(comparison),
    }
    write_text(path, chain(json_object(fields, "files", map(of_file, comparison.files)), ["\n"]))


def _edit_fields(edit: Edit) -> dict[str, Any]:
    return edit._asdict() | {"similarity": edit.similarity, "band": edit.band}


def _parts(comparison: Comparison) -> list[tuple[Sequence[str], Totals]]:
    parts = [((str(file.raw), *pair), each) for file in comparison.files for pair, each in file.parts.items()]
    return [*parts, (("Total", "", ""), comparison.totals)] if len(parts) > 1 else [*parts]


def _summary_rows(comparison: Comparison) -> Rows:
    yield *PLACE_COLUMNS, *_SUMMARY_COLUMNS
    for place, totals in _parts(comparison):
        counts = totals.all
        segments, words = counts.segments - counts.edited, counts.words - counts.edited_words
        yield (
            *place,
            *(counts.segments, segments, share(segments, counts.segments)),
            *(counts.words, words, share(words, counts.words)),
            *(counts.distance, share(counts.distance, counts.characters)),
            *(share(counts.word_edits, counts.ter_words), counts.edited),
            *((totals.flagged.segments, totals.flagged.edited) if totals.has_flags else ()),
        )


def _band_rows(comparison: Comparison) -> Rows:
    yield *PLACE_COLUMNS, *wording.BAND_COLUMNS
    for place, totals in _parts(comparison):
        yield from ((*place, *row) for row in wording.band_rows(totals))


def _segment_rows(comparison: Comparison) -> Rows:
    yield *PLACE_COLUMNS, *_SEGMENT_COLUMNS
    for file in comparison.files:
        for edit in file.edits:
            yield (
                path_of(file.raw, edit.member),
                *(edit.source_language, edit.target_language, edit.id, edit.source),
                *(Redline(edit.runs()) if edit.changes else "", edit.raw, edit.edited),
                *(edit.words, edit.distance, edit.similarity, edit.band),
                "; ".join(KIND_LABELS[kind] for kind in dict.fromkeys(edit.kinds)),
                {True: "yes", False: "no", None: ""}[edit.flagged],
                None if edit.risk is None else round(100 * edit.risk),
                edit.note,
            )
