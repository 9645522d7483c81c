"""Figures as text, the same on the page and in the terminal."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.table import Table

from mtqa_plugin.reports.labels import OUTCOME_LABELS, counted
from mtqa_plugin.reports.statistics.figures import (
    DECISIVE_CASES,
    INDICATORS,
    READ,
    Evaluation,
    MetricFigures,
    ScaleFigures,
    failed_indicators,
)
from mtqa_plugin.reports.statistics.report import Report
from mtqa_plugin.reports.statistics.tables import FigureTable
from mtqa_plugin.reports.summary import plain

THIRD = 6  # The place in READ of the reading effort that summaries quote.
_HEADINGS = {"auc": "AUC", "somers": "Somers'", "d": "D", "r": "R²", "w": "W", "p": "p"}


def number(value: Any, digits: int = 3) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return "–"
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 10**-digits / 2 else f"{value:,.{digits}f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def interval(figure: Mapping[str, float]) -> str:
    value, low, high = (number(round(figure[key], 2) + 0.0, 2) for key in ("value", "low", "high"))
    return f"{value} ({low} to {high})"


def heading(column: str) -> str:
    return " ".join(_HEADINGS.get(word, word) for word in column.split("_"))


def scope(evaluation: Evaluation) -> str:
    text = f"{counted(evaluation.segments, 'segment')}, {counted(evaluation.words, 'word')}."
    if shares := evaluation.flagged:
        shown = {key: "–" if math.isnan(share) else f"{share:.0%}" for key, share in shares.items()}
        text += (
            f" Flagged: {shown['words']} of the words, {shown['with_errors']} of the segments with errors"
            f" and {shown['sound']} of the sound ones."
        )
    return text


def caveats(evaluation: Evaluation) -> list[str]:
    lines = [
        f"{OUTCOME_LABELS[outcome]}: not judged, as {why}" for outcome, why in evaluation.not_judged.items()
    ]
    if not all(figures["decisive"] for figures in evaluation.outcomes.values()):
        lines.insert(0, f"* Fewer than {DECISIVE_CASES} cases, too few to rely on.")
    return lines


def cases(figures: Mapping[str, Any]) -> str:
    return f"{figures['cases']:,}" + ("" if figures["decisive"] else "*")


def plain_cells(table: FigureTable) -> list[list[Any]]:
    """The table's cells, with each outcome under the name that people know it by."""
    columns = table.columns
    return [
        [
            OUTCOME_LABELS.get(cell, cell) if name == "outcome" else cell
            for name, cell in zip(columns, row, strict=True)
        ]
        for row in table.cells()
    ]


def print_report(report: Report, console: Console, indicators: bool = False) -> None:
    """The headline figures, and with `indicators` those of each metric's reliability."""
    console.print(plain(f"{report.title}. {report.lead}", "bold"))
    for evaluation in report.evaluations:
        console.print()
        console.print(plain(f"{evaluation.name}: {scope(evaluation)}"))
        if evaluation.outcomes:
            console.print(_grid(_headline(evaluation)))
        for line in caveats(evaluation):
            console.print(plain(line))
    if any(evaluation.outcomes for evaluation in report.evaluations):
        console.print(
            plain("AUC: how often a faulty segment outranks a sound one; 0.5 is chance, 1 is best.")
        )
        console.print(plain("Brier: how far off the percentages are; 0 is best."))
        console.print(
            plain(f"Found: the share of the errors that lie in the riskiest {READ[THIRD]:.0%} of the words.")
        )
        console.print(plain("Length: the figure to its left, when segments are ranked by length alone."))
    if indicators:
        for scale, (summary, items) in report.screening.scales.items():
            console.print()
            console.print(plain(f"The {scale} metrics (* fails against the last line)"))
            console.print(_grid(_indicators(summary, items)))
    if report.screening.dropped:
        console.print()
    for metric, why in report.screening.dropped.items():
        console.print(plain(f"Dropped {metric}: {why}"))
    if report.notes:
        console.print()
    for note in report.notes:
        console.print(plain(f"Note: {note}"), soft_wrap=True)


def _headline(evaluation: Evaluation) -> FigureTable:
    rows = [
        {
            "": OUTCOME_LABELS[outcome],
            "cases": cases(figures),
            "AUC (95%)": interval(figures["model"]["auc"]),
            "length": f"{figures['length_alone']['auc']['value']:.2f}",
            "Brier": number(figures["model"]["brier"]),
            "found": f"{figures['model']['errors_found'][THIRD]:.0%}",
            "length ": f"{figures['length_alone']['errors_found'][THIRD]:.0%}",
        }
        for outcome, figures in evaluation.outcomes.items()
    ]
    return FigureTable("", "", rows=rows)


def _indicators(summary: ScaleFigures, items: Sequence[MetricFigures]) -> FigureTable:
    rows = [
        {"metric": item.metric}
        | {
            title: number(getattr(item, own), 4) + ("*" if name in failed_indicators(item, summary) else "")
            for name, (title, own, _) in INDICATORS.items()
        }
        for item in items
    ]
    whole = {title: getattr(summary, shared) for title, _, shared in INDICATORS.values()}
    return FigureTable(
        "", "", rows=[*rows, {"metric": "(the scale)"} | {t: number(v, 4) for t, v in whole.items()}]
    )


def _grid(table: FigureTable) -> Table:
    grid = Table(box=None, pad_edge=False)
    for column in table.columns:
        grid.add_column(plain(column), overflow="fold")
    for cells in table.cells():
        grid.add_row(*(plain(number(cell)) for cell in cells))
    return grid
