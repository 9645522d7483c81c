"""What `train`, `evaluate` and `reliability` have to say, and writing it as JSON, a page or tables."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import write_atomically
from mtqa_plugin.reports.output import write_text
from mtqa_plugin.tables.sheets import write_rows
from mtqa_plugin.tables.workbook import write_workbook
from mtqa_plugin.training.evaluation import READ, Evaluation
from mtqa_plugin.training.reference_filter import Screening
from mtqa_plugin.training.tables import Table, plain_data

SUFFIXES = (".html", ".json", ".xlsx")
CONTENDERS = ("model", "length_alone")


@dataclass
class Report:
    title: str
    lead: str = ""
    notes: list[str] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    screening: Screening = field(default_factory=Screening)

    def add_screening(self, screening: Screening) -> None:
        self.screening = screening
        self.notes += screening.notes
        if screening.dropped:
            rows = [{"metric": name, "why": why} for name, why in screening.dropped.items()]
            self.tables.append(Table("dropped", "Dropped metrics", "", rows))
        self.tables += screening.tables

    def all_tables(self) -> list[Table]:
        """The steps' tables, and the evaluations' figures as one more."""
        rows = [row for evaluation in self.evaluations for row in _figure_rows(evaluation)]
        return [*self.tables, *([Table("evaluation", "Evaluation", "", rows)] if rows else [])]


def _figure_rows(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    for outcome, figures in evaluation.outcomes.items():
        for contender in CONTENDERS:
            own = figures[contender]
            row = {"data": evaluation.name, "outcome": outcome, "by": contender}
            row |= {key: figures[key] for key in ("segments", "cases")}
            for key in ("auc", "somers_d"):
                row |= {
                    key: own[key]["value"],
                    f"{key}_low": own[key]["low"],
                    f"{key}_high": own[key]["high"],
                }
            yield row | {key: own[key] for key in ("brier", "calibration_error")} | own["t_test"]


def check_report_paths(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise MtqaError(f"a report's name must end in one of {', '.join(SUFFIXES)}", path)


def write_report(path: Path, report: Report) -> None:
    """In the format of the path's extension. A workbook has a sheet for each table."""
    check_report_paths([path])
    if path.suffix.lower() == ".html":
        from mtqa_plugin.training.report_page import render

        write_text(path, [render(report)])
    elif path.suffix.lower() == ".json":
        write_text(path, [json.dumps(_as_data(report), indent=1, ensure_ascii=False), "\n"])
    else:
        with write_atomically(path) as stream:
            write_workbook(stream, {t.name: [t.columns, *t.cells()] for t in report.all_tables()})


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
