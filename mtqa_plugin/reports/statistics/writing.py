"""Writing a statistics report as JSON, a page or tables."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.guard import write_output
from mtqa_plugin.reports.output import write_text
from mtqa_plugin.reports.statistics.display import plain_cells
from mtqa_plugin.reports.statistics.figures import READ
from mtqa_plugin.reports.statistics.page import render_statistics
from mtqa_plugin.reports.statistics.report import Report
from mtqa_plugin.reports.statistics.tables import plain_data
from mtqa_plugin.tables.sheets import write_rows
from mtqa_plugin.tables.workbook import write_workbook

SUFFIXES = (".html", ".json", ".xlsx")


def check_report_paths(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise MtqaError(f"a report's name must end in one of {', '.join(SUFFIXES)}", path)


def write_statistics(path: Path, report: Report) -> None:
    """In the format of the path's extension. A workbook has a sheet for each table."""
    check_report_paths([path])
    if path.suffix.lower() == ".html":
        write_text(path, [render_statistics(report)])
    elif path.suffix.lower() == ".json":
        write_text(path, [json.dumps(_as_data(report), indent=1, ensure_ascii=False), "\n"])
    else:
        with write_output(path) as stream:
            write_workbook(stream, {t.name: [t.columns, *plain_cells(t)] for t in report.all_tables()})


def write_tables(folder: Path, report: Report) -> None:
    for table in report.all_tables():
        write_rows(folder / f"{table.name}.csv", [table.columns, *table.cells()])


def _as_data(report: Report) -> dict[str, Any]:
    return plain_data(
        {
            "format": "mtqa-statistics",
            "schema_version": 1,
            "title": report.title,
            "notes": report.notes,
            "words_read": READ,
            "evaluations": [asdict(evaluation) for evaluation in report.evaluations],
            "dropped": report.screening.dropped,
            "tables": {table.name: table.rows for table in report.tables},
        }
    )
