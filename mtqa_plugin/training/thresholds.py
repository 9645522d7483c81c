"""Thresholds that flag short and long sound segments equally seldom."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from mtqa_plugin.model import Model
from mtqa_plugin.model.model import Threshold, logistic, logit
from mtqa_plugin.segment import OUTCOMES

ROWS_PER_KNOT = 100
MOST_KNOTS = 8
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
    """`model`, set to flag at most `false_alarms` of these sound segments for all outcomes together.

    `shares` divides the alarms among the outcomes. A probability under `floor` is never flagged.
    """
    probabilities = model.predict(values)
    curves = {name: _Quantiles(probabilities[:, OUTCOMES.index(name), 0], words) for name in model.outcomes}

    def allowing(level: float) -> Model:
        equations = {
            name: replace(equation, threshold=curves[name].above(level * shares[name], floor))
            for name, equation in model.equations.items()
        }
        return replace(model, equations=equations)

    low, high = 0.0, 1 / max(shares.values())
    for _ in range(16):
        middle = (low + high) / 2
        if allowing(middle).flags(probabilities, words).any(axis=1).mean() <= false_alarms:
            low = middle
        else:
            high = middle
    return allowing(low)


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
        self.residuals = residuals[order]
        self.shares_below = np.cumsum(nearness[order], axis=0) / nearness.sum(axis=0)

    def above(self, share: float, floor: float) -> Threshold:
        places = np.minimum((self.shares_below < 1 - share).sum(axis=0), len(self.residuals) - 1)
        # Rounded up, so that segments with equal probabilities stay under a threshold that they define.
        limits = np.round(logistic(self.trend + self.residuals[places]) + 2e-6, 6)
        return Threshold(tuple(self.knots.tolist()), tuple(np.clip(limits, floor, 1).tolist()))
