"""What a fit is given and what it returns, as plain arrays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.measures.measurer import signature_of
from mtqa_plugin.model import Model
from mtqa_plugin.model.model import EXTERNAL, Predictor
from mtqa_plugin.reports.statistics.tables import FigureTable
from mtqa_plugin.segment import OUTCOMES


@dataclass(frozen=True)
class TrainingData:
    values: np.ndarray  # (rows, predictors)
    predictors: Sequence[str]
    labels: np.ndarray  # (rows, OUTCOMES): 1, 0 or a share of raters; NaN where unknown.
    groups: Sequence[object] | np.ndarray  # Each row's document. A document is never split.
    words: np.ndarray
    sets: Sequence[str] | np.ndarray | None = None  # Each set gets its own intercept.
    weights: np.ndarray | None = None
    external: Collection[str] = ()  # Predictors that mtqa cannot measure itself.

    def __post_init__(self) -> None:
        rows = len(self.labels)
        if self.values.shape != (rows, len(self.predictors)) or self.labels.shape != (rows, len(OUTCOMES)):
            raise MtqaError("values need a column for each predictor, and labels one for each outcome")
        if any(len(part) != rows for part in (self.groups, self.words, self.set_names, self.row_weights)):
            raise MtqaError("groups, words, sets and weights need one entry for each row")
        for name, finite in zip(self.predictors, np.isfinite(self.values).all(axis=0), strict=True):
            if not finite:
                raise MtqaError(f'"{name}" is not a finite number in every row')

    @cached_property
    def documents(self) -> np.ndarray:
        return np.unique(np.asarray(self.groups), return_inverse=True)[1]

    @cached_property
    def set_names(self) -> np.ndarray:
        return np.full(len(self.labels), "") if self.sets is None else np.asarray(self.sets)

    @cached_property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self.labels)) if self.weights is None else np.asarray(self.weights, dtype=float)

    def known(self, outcome: str) -> np.ndarray:
        """The numbers of the rows that say something about `outcome`."""
        return np.flatnonzero(~np.isnan(self.labels[:, OUTCOMES.index(outcome)]) & (self.row_weights > 0))

    def spread(self, name: str) -> Predictor:
        column = self.values[:, list(self.predictors).index(name)].astype(float)
        signature = EXTERNAL if name in self.external else signature_of(name)
        center, scale, low, high = (
            float(f"{step(column):.7g}") for step in (np.mean, np.std, np.min, np.max)
        )
        return Predictor(name, signature, center, scale if low < high else 1.0, low, high)

    def columns(self, names: Sequence[str]) -> np.ndarray:
        return self.values[:, [list(self.predictors).index(name) for name in names]]


@dataclass(frozen=True)
class FitOptions:
    """Where a field takes a mapping, its keys are outcomes."""

    name: str = "custom"
    seed: int = 0
    paper: bool = False
    candidates: Sequence[str] | Mapping[str, Sequence[str]] | None = None  # By default, all predictors.
    forced: Sequence[str] | Mapping[str, Sequence[str]] = ()  # Predictors that stay whatever their test.
    rising: Collection[str] = ()  # Candidates that are chosen only where they raise the risk.
    intercept_set: str | Mapping[str, str] = ""  # By default, the largest set that knows the outcome.
    false_alarms: float = 0.1  # The share of sound segments that may be flagged.
    min_cases: int = 10  # An outcome needs this many rows with it, and as many without.
    prior_sd: float = 2.5  # Of a slope, in log-odds for a typical change in its predictor.
    folds: int = 4
    replications: int = 100


@dataclass
class Fitted:
    model: Model
    held_out: np.ndarray  # (rows, OUTCOMES): each row's probability from fits that never saw its document.
    baseline: np.ndarray  # The same from length alone.
    tables: list[FigureTable] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
