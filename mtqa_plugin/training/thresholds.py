"""Thresholds that flag short and long sound segments equally seldom."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mtqa_plugin.model import Model
from mtqa_plugin.model.model import Threshold, logistic, logit
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.resampling import folds

ROWS_PER_KNOT = 100
MOST_KNOTS = 8
FOLDS = 5
LOWEST_LEVEL = 1e-9
# "any" ranks best, so it gets most of the false alarms that are allowed.
SHARES = dict.fromkeys(OUTCOMES, 1.0) | {"any": 4.0}


def with_thresholds(
    model: Model,
    values: np.ndarray,
    words: np.ndarray,
    false_alarms: float,
    shares: Mapping[str, float] = SHARES,
    floor: float = 0.1,
) -> Model:
    """`model`, set to flag `false_alarms` of sound segments like these, for all outcomes together.

    `shares` divides the alarms among the outcomes. A probability under `floor` is never flagged.
    """
    means = dict(zip(OUTCOMES, model.predict(values)[:, :, 0].T, strict=True))
    # Curves hug the segments that they were drawn through, so the alarms are counted on others.
    trials = [
        (name, held, _Quantiles(means[name][~held], words[~held]))
        for held in folds(np.arange(len(words)), FOLDS, seed=0)
        for name in model.outcomes
    ]

    def alarms(level: float) -> float:
        flagged = np.zeros(len(words), dtype=bool)
        for name, held, curve in trials:
            flagged[held] |= means[name][held] > curve.above(level * shares[name], floor).at(words[held])
        return float(flagged.mean())

    low, high = LOWEST_LEVEL, 1 / max(shares.values())
    for _ in range(14):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if alarms(middle) <= false_alarms else (low, middle)
    equations = {
        name: replace(equation, threshold=_Quantiles(means[name], words).above(low * shares[name], floor))
        for name, equation in model.equations.items()
    }
    return replace(model, equations=equations)


class _Quantiles:
    """Quantiles of a probability by length: a broken-line trend, plus the residuals near each knot."""

    def __init__(self, probabilities: np.ndarray, words: np.ndarray) -> None:
        count = int(np.clip(len(words) // ROWS_PER_KNOT, 2, MOST_KNOTS))
        self.knots = np.unique(np.quantile(words, np.linspace(0, 1, count), method="nearest")).astype(float)
        lengths, places = np.log1p(words), np.log1p(self.knots)
        nearness = np.stack([np.interp(lengths, places, unit) for unit in np.eye(len(places))], axis=1)
        self.trend = np.linalg.lstsq(nearness, logit(probabilities))[0]
        residuals = logit(probabilities) - nearness @ self.trend
        order = np.argsort(residuals)
        self.residuals, self.rows = residuals[order], nearness.sum(axis=0)
        self.shares_below = np.cumsum(nearness[order], axis=0) / self.rows

    def above(self, share: float, floor: float) -> Threshold:
        places = (self.shares_below < 1 - np.maximum(share, 1 / self.rows) + 1e-9).sum(axis=0)
        quantiles = self.residuals[np.minimum(places, len(self.residuals) - 1)]
        # A share of less than one segment lies beyond them all, on a tail that is taken to be exponential.
        beyond = self.residuals.std() / 2 * np.maximum(0, -np.log(max(share, 1e-300) * self.rows))
        # Rounded up, so that segments with equal probabilities stay under a threshold that they define.
        limits = np.round(logistic(self.trend + quantiles + beyond) + 2e-6, 6)
        return Threshold(tuple(self.knots.tolist()), tuple(np.clip(limits, floor, 1).tolist()))
