"""A comparison as one HTML page."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from mtqa_plugin.reports.comparison import wording
from mtqa_plugin.reports.comparison.results import Comparison, Totals
from mtqa_plugin.reports.html_page import data_element, direction_of, page_pieces, row_elements, short_names
from mtqa_plugin.reports.labels import pair_label
from mtqa_plugin.reports.output import write_text


def write(path: Path, comparison: Comparison) -> None:
    names = short_names(file.raw for file in comparison.files)
    parts = [(file.raw, pair, totals) for file in comparison.files for pair, totals in file.parts.items()]
    data = {
        "all": _overview(comparison.totals),
        "parts": [
            {"name": names[raw], "pair": pair_label(pair) if any(pair) else "", "languages": pair}
            | {"directions": list(map(direction_of, pair)), **_overview(totals)}
            for raw, pair, totals in parts
        ],
        "failures": [f"Not compared: {error}" for error in comparison.failures],
        "about": [*wording.cautions(comparison), *wording.METHOD],
    }
    numbers = {(raw, pair): number for number, (raw, pair, _) in enumerate(parts)}
    elements = chain([data_element('id="comparison"', data)], row_elements(_rows(comparison, numbers)))
    page = page_pieces("mtqa comparison", "comparison.html", ["comparison.css"], ["comparison.js"], elements)
    write_text(path, page)


def _overview(totals: Totals) -> dict[str, Any]:
    return {
        "headline": list(wording.headline(totals)),
        "flags": list(wording.on_flags(totals)),
        "bands": list(wording.band_rows(totals)),
        "kinds": list(wording.kind_rows(totals)),
    }


def _rows(comparison: Comparison, parts: dict[Any, int]) -> Iterator[object]:
    """In the order that comparison.js names them."""
    for file in comparison.files:
        for edit in file.edits:
            kinds = [wording.KIND_LABELS[kind] for kind in dict.fromkeys(edit.kinds)]
            part = parts[file.raw, (edit.source_language, edit.target_language)]
            yield (
                part,
                edit.id,
                edit.source,
                edit.runs(),
                edit.similarity,
                edit.band,
                kinds,
                edit.flagged,
                edit.note,
            )
