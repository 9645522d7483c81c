"""A report as one HTML page with inline SVG figures. It has no script and asks the network for nothing."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mtqa_plugin.reports.html_page import asset
from mtqa_plugin.reports.labels import OUTCOME_LABELS
from mtqa_plugin.reports.statistics import display
from mtqa_plugin.reports.statistics.figures import (
    INDICATORS,
    READ,
    MetricFigures,
    ScaleFigures,
    failed_indicators,
)
from mtqa_plugin.reports.statistics.report import CONTENDERS, Report

PLOT = 180  # The side of a plot's square, and the length of a dot chart's axis.
COLUMNS_ABREAST = 12  # What fits across a sheet of paper.


class DotChart(NamedTuple):
    title: str
    limit: float
    low: float
    high: float
    dots: list[tuple[str, float, bool]]  # Each metric, its value and whether that fails.

    def place(self, value: float) -> float:
        return round(PLOT * (value - self.low) / (self.high - self.low or 1), 1)


def render_statistics(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        name: getattr(display, name) for name in ("number", "interval", "heading", "cases")
    }
    environment.globals |= {"plot": PLOT, "points": _points, "read": READ, "contenders": CONTENDERS}
    return environment.get_template("report.html").render(
        report=report,
        style=asset("base.css"),
        labels=OUTCOME_LABELS,
        display=display,
        charts={scale: _dot_charts(*analysis) for scale, analysis in report.screening.scales.items()},
        axis_end=_axis_end,
        column_blocks=_column_blocks,
    )


def _column_blocks(count: int) -> list[list[int]]:
    """The columns of a wide table in blocks that each start with the first, which names the row."""
    rest = list(range(1, count))
    size = COLUMNS_ABREAST - 1
    return [[0, *rest[start : start + size]] for start in range(0, len(rest) or 1, size)]


def _points(across: Iterable[float], up: Iterable[float], end: float = 1.0) -> list[tuple[float, float]]:
    """Places in a plot whose axes run from 0 to `end`."""
    return [
        (round(PLOT * x / end, 1), round(PLOT * (1 - y / end), 1)) for x, y in zip(across, up, strict=True)
    ]


def _axis_end(figures: dict[str, Any]) -> float:
    """Where a calibration plot's axes end, so that a rare category still fills it."""
    bins = [each for contender in CONTENDERS for each in figures[contender]["calibration"]]
    top = max(max(each["predicted"], each["observed"]) for each in bins)
    return next(end for end in (0.1, 0.2, 0.5, 1.0) if top <= end)


def _dot_charts(summary: ScaleFigures, items: Sequence[MetricFigures]) -> list[DotChart]:
    charts = []
    for indicator, (title, own, shared) in INDICATORS.items():
        limit = getattr(summary, shared)
        dots = [(i.metric, getattr(i, own), indicator in failed_indicators(i, summary)) for i in items]
        values = [limit, *(value for _, value, _ in dots)]
        if all(map(math.isfinite, values)):
            charts.append(DotChart(title, limit, min(values), max(values), dots))
    return charts
