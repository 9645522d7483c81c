"""The content of a report of `train`, `evaluate` or `reliability`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mtqa_plugin.reports.statistics.figures import Evaluation, Screening
from mtqa_plugin.reports.statistics.tables import FigureTable

CONTENDERS = ("model", "length_alone")


@dataclass
class Report:
    title: str
    lead: str = ""
    notes: list[str] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    tables: list[FigureTable] = field(default_factory=list)
    screening: Screening = field(default_factory=Screening)

    def add_screening(self, screening: Screening) -> None:
        self.screening = screening
        self.notes += screening.notes
        if screening.dropped:
            rows = [{"metric": name, "why": why} for name, why in screening.dropped.items()]
            self.tables.append(FigureTable("dropped", "Dropped metrics", "", rows))
        self.tables += screening.tables

    def all_tables(self) -> list[FigureTable]:
        """The steps' tables, and the evaluations' figures as one more."""
        rows = [row for evaluation in self.evaluations for row in _figure_rows(evaluation)]
        return [*self.tables, *([FigureTable("evaluation", "Evaluation", "", rows)] if rows else [])]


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
