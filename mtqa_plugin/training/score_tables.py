"""The whole of `mtqa reliability`: metrics' scores from tables or from texts, and their screening."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.measures.measurer import available
from mtqa_plugin.measures.reference.table import MEASURES
from mtqa_plugin.reports.statistics.report import Report
from mtqa_plugin.tables import sheets
from mtqa_plugin.tables.columns import column_key
from mtqa_plugin.training.dataset import DataOptions, is_json, read_dataset, table_of
from mtqa_plugin.training.json_rows import read_records
from mtqa_plugin.training.measured import Resources, measure
from mtqa_plugin.training.reference_filter import SCALES, scales_of, screen
from mtqa_plugin.training.reliability import MIN_METRICS
from mtqa_plugin.training.table_rows import NAMES

MIN_SEGMENTS = 10
MAX_METRICS = 300
_NOT_METRICS = {
    *NAMES,
    "segment",
    "",
    "#",
    "no",
    "line",
    "row",
    "index",
    "words",
    "rater",
    "score",
}
_NUMBER = re.compile(r"\s*[-+−]?[\d\s.,]*\d(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)


def analyse_metrics(
    paths: Sequence[Path],
    options: DataOptions,
    resources: Resources,
    *,
    only: Sequence[str] = (),
    scales: dict[str, str],
    encoder: bool,
    gamma_limit: float,
) -> Report:
    """`scales` overrules the scale of the metrics that it names."""
    report = Report("Reliability of metrics")
    remarks: list[str] = []
    tables = [_scores_in(path, options.encoding, remarks) for path in paths]
    if all(tables):
        report.notes += remarks
        names, values = _stacked(paths, tables, only, report.notes)
    else:
        dataset = read_dataset(paths, replace(options, needs_labels=False))
        outside = [name for name in dataset.rows[0].metrics if name not in MEASURES]
        outside = [name for name in outside if all(name in row.metrics for row in dataset.rows)]
        own = [
            name
            for name in available([BASE] if encoder else [], True)
            if name in MEASURES and MEASURES[name].kind in SCALES
        ]
        names = _chosen([*own, *outside], only)
        values = measure(dataset, names, [name for name in outside if name in names], resources)
        report.notes += dataset.notes
    if len(values) < MIN_SEGMENTS:
        raise MtqaError(
            f"reliability needs {MIN_SEGMENTS} segments with all scores, not {len(values)}", paths[0]
        )
    _chosen(names, list(scales))
    scales = scales_of(values, names) | scales
    screening = screen(values, names, scales, gamma_limit)
    report.add_screening(screening)
    tested = sum(scale in SCALES for scale in scales.values())
    report.lead = f"{len(values):,} segments, {tested} metrics, {len(screening.dropped)} dropped."
    return report


def _chosen(names: list[str], only: Sequence[str]) -> list[str]:
    for name in only:
        if name not in names:
            raise unknown("metric", name, names)
    return list(dict.fromkeys(only)) or names


def _stacked(
    paths: Sequence[Path], tables: list[dict[str, list[float | None]]], only: Sequence[str], notes: list[str]
) -> tuple[list[str], np.ndarray]:
    names = _chosen(list(tables[0]), only)
    for path, table in zip(paths, tables, strict=True):
        if missing := [name for name in names if name not in table]:
            raise MtqaError(f'has no column "{missing[0]}", which {paths[0]} has', path)
    values = np.vstack([np.array([table[name] for name in names], dtype=float).T for table in tables])
    complete = ~np.isnan(values).any(axis=1)
    if not complete.all():
        notes.append(f"left out {(~complete).sum():,} segments that lack a score")
    return names, values[complete]


def _names_metrics(cells: Sequence[str]) -> bool:
    return sum(bool(cell.strip()) and not _NUMBER.fullmatch(cell) for cell in cells) >= MIN_METRICS


def _scores_in(path: Path, encoding: str | None, remarks: list[str]) -> dict[str, list[float | None]]:
    """The file's columns of scores; none where it holds texts that are yet to be measured."""
    if is_json(path):
        table = table_of(path, list(read_records(path, encoding, remarks)))
    elif path.is_dir():
        return {}
    else:
        found = sheets.read_tables(path, _names_metrics, encoding, remarks)
        if not found:
            raise MtqaError(f"needs a header row that names {MIN_METRICS} metrics or more", path)
        same = [each for each in found if each.header.cells == found[0].header.cells]
        table = replace(found[0], rows=[row for each in same for row in each.rows])
        remarks += [
            f'{path}: sheet "{each.sheet}" has other columns than the first and was not read'
            for each in found
            if each.header.cells != table.header.cells
        ]
    columns = {}
    for column, name in enumerate(cell.strip() for cell in table.header.cells):
        cells = [cell for row in table.rows if (cell := row.cell(column).strip())]
        numeric = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)
        if column_key(name) not in _NOT_METRICS and 2 * numeric > len(cells):
            table.column(name)  # Refuses a name that occurs twice.
            columns[name.casefold() if name.casefold() in MEASURES else name] = column
    if len(columns) > MAX_METRICS:
        raise MtqaError(f"has more than {MAX_METRICS} columns of scores", path)
    if len(columns) < MIN_METRICS:
        if table.column("reference", "ref") is None:
            message = (
                f'needs {MIN_METRICS} columns of scores, or the columns "source", "target" and "reference"'
            )
            raise MtqaError(message, path, table.header.line)
        return {}
    remarks += table.passed_over(columns.values())
    return {name: [table.number(row, column) for row in table.rows] for name, column in columns.items()}
