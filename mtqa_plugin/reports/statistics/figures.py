"""The figures that evaluating a model and screening metrics produce, as plain data."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mtqa_plugin.reports.statistics.tables import FigureTable

DECISIVE_CASES = 50
READ = np.linspace(0, 1, 21)  # Shares of all words.
# Each indicator's title, its field in an item, and the field of the summary that it is compared with.
INDICATORS = {
    "alpha": ("Alpha if deleted", "alpha_if_deleted", "alpha"),
    "correlation": ("Item-total correlation", "item_total_correlation", "average_correlation"),
    "R²": ("Squared multiple R", "squared_multiple_r", "average_squared_multiple_r"),
    "entropy": ("Entropy if deleted", "entropy_if_deleted", "average_entropy"),
}


@dataclass
class Evaluation:
    """`outcomes` holds these figures by outcome, as the JSON report names them:

    - `auc`: the chance that a segment with the error outranks one without. `somers_d` is 2 * AUC - 1.
    - `auc_gain`: the model's AUC less that of length alone, over the same resamples.
    - `brier`: the mean squared error of the probabilities.
    - `calibration_error`: the mean gap between predicted and observed shares in the bins of `calibration`.
    - `t_test`: Student's test that segments with the error get other probabilities than those without.
    - `errors_found`: the share of errors met after each share of `words_read`, riskiest segment first.
      `errors_found_by_risk_per_word` is the same with the most risk per word first.
    - `decisive`: whether there are DECISIVE_CASES cases.
    """

    name: str
    segments: int
    documents: int
    words: int
    outcomes: dict[str, dict[str, Any]] = field(default_factory=dict)
    not_judged: dict[str, str] = field(default_factory=dict)
    flagged: dict[str, float] = field(default_factory=dict)


class MetricFigures(NamedTuple):
    """One metric of a scale. The total is the sum of the metrics' scores."""

    metric: str
    item_total_correlation: float
    squared_multiple_r: float
    alpha_if_deleted: float
    entropy_if_deleted: float
    mean_if_deleted: float
    variance_if_deleted: float


class ScaleFigures(NamedTuple):
    average_correlation: float
    average_squared_multiple_r: float
    alpha: float
    average_entropy: float
    standardised_alpha: float
    mean: float
    variance: float


def failed_indicators(item: MetricFigures, summary: ScaleFigures) -> list[str]:
    failures = {
        "correlation": item.item_total_correlation < summary.average_correlation,
        "R²": item.squared_multiple_r < summary.average_squared_multiple_r,
        "alpha": item.alpha_if_deleted > summary.alpha,
        "entropy": item.entropy_if_deleted < summary.average_entropy,
    }
    return [indicator for indicator, failed in failures.items() if failed]


@dataclass
class Screening:
    dropped: dict[str, str] = field(default_factory=dict)  # Why each metric goes.
    scales: dict[str, tuple[ScaleFigures, list[MetricFigures]]] = field(default_factory=dict)
    tables: list[FigureTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
