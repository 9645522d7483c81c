"""From a segment's measurements to its probabilities.

Each predictor is clipped to the range seen in training and standardised. Each bootstrap fit then gives a
probability; the result is their mean, with 1.96 standard deviations either side as its interval. `any` is
raised to the highest other outcome where it would fall below it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mtqa_plugin.segment import OUTCOMES

EXTERNAL = "external"  # The signature of a predictor that comes with the data, such as COMET.
_CHUNK = 256  # Rows whose bootstrap probabilities still fit the processor's cache.


def logistic(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -40, 40)))


def logit(probabilities: np.ndarray) -> np.ndarray:
    inside = np.clip(probabilities, 1e-12, 1 - 1e-12)
    return np.log(inside / (1 - inside))


class Predictor(NamedTuple):
    """A measure, and how it was spread in training."""

    name: str
    signature: str
    center: float
    scale: float
    low: float
    high: float


def standardise(values: np.ndarray, predictors: Sequence[Predictor]) -> np.ndarray:
    """Values kept within the range seen in training, in standard deviations from the training mean."""
    center, scale, low, high = np.array([predictor[2:] for predictor in predictors]).reshape(-1, 4).T
    return (np.clip(np.asarray(values, dtype=float), low, high) - center) / scale


class Threshold(NamedTuple):
    """The probability above which a segment is flagged, by its number of target words.

    `train` sets one number, for any error. Files of format 1 hold a curve for each outcome.
    """

    words: tuple[float, ...]
    probabilities: tuple[float, ...]

    @classmethod
    def level(cls, probability: float) -> "Threshold":
        return cls((1.0,), (probability,))

    def at(self, words: np.ndarray) -> np.ndarray:
        return logistic(np.interp(np.log1p(words), np.log1p(self.words), logit(np.array(self.probabilities))))


@dataclass(frozen=True, eq=False)
class Equation:
    """The bootstrap fits of one outcome."""

    predictors: tuple[str, ...]
    coefficients: np.ndarray  # A row a fit: the intercept, then a slope for each standardised predictor.
    threshold: Threshold | None = None  # Without one, this outcome flags nothing.
    intercept_set: str = ""  # The set whose raters' strictness the intercept carries.


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    inputs: tuple[Predictor, ...]
    equations: Mapping[str, Equation]  # By outcome; "any" is always there.
    refused: Mapping[str, str] = field(default_factory=dict)  # Why a category has no equation.
    calibrated: tuple[str, ...] = ()  # Outcomes whose calibration was tested.
    languages: tuple[str, ...] = ()  # The pairs it was tested on, such as "en-hr".
    description: str = ""
    credits: tuple[str, ...] = ()
    training: Mapping[str, Any] = field(default_factory=dict)
    validation: Mapping[str, Any] = field(default_factory=dict)

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(predictor.name for predictor in self.inputs)

    @property
    def external(self) -> tuple[str, ...]:
        return tuple(predictor.name for predictor in self.inputs if predictor.signature == EXTERNAL)

    @property
    def outcomes(self) -> tuple[str, ...]:
        return tuple(outcome for outcome in OUTCOMES if outcome in self.equations)

    @property
    def threshold(self) -> float | None:
        """The probability of any error that flags a segment, if that number alone decides."""
        limits = {
            name: each.threshold.probabilities for name, each in self.equations.items() if each.threshold
        }
        return limits["any"][0] if list(limits) == ["any"] and len(limits["any"]) == 1 else None

    @cached_property
    def coefficients(self) -> np.ndarray:
        """All equations side by side, (1 + predictors, outcomes, fits), with 0 for an unused predictor."""
        table = np.zeros((1 + len(self.inputs), len(OUTCOMES), len(self.equations["any"].coefficients)))
        for outcome, equation in self.equations.items():
            rows = [0, *(1 + self.predictors.index(name) for name in equation.predictors)]
            table[rows, OUTCOMES.index(outcome)] = equation.coefficients.T
        return _on_grid(table, 20)

    @property
    def intercepts(self) -> np.ndarray:
        """For each outcome, the log-odds of a segment that is average in every predictor."""
        return self.coefficients[0].mean(axis=-1)

    def predict(self, values: np.ndarray) -> np.ndarray:
        """(segments, OUTCOMES, 3): the mean, low and high probability. A refused category is NaN."""
        scores = _on_grid(self._standardise(values), 16)
        result = np.empty((len(scores), len(OUTCOMES), 3))
        slopes = self.coefficients[1:].reshape(len(self.inputs), self.coefficients[0].size)
        for start in range(0, len(scores), _CHUNK):
            logits = (scores[start : start + _CHUNK] @ slopes).reshape(-1, *self.coefficients[0].shape)
            fits = logistic(logits + self.coefficients[0])
            mean, margin = fits.mean(axis=-1), 1.96 * fits.std(axis=-1, ddof=1)
            result[start : start + _CHUNK] = np.stack([mean, mean - margin, mean + margin], axis=-1)
        result[:, [outcome not in self.equations for outcome in OUTCOMES]] = np.nan
        # A major error, or one of a category, is also an error, which separate regressions do not know.
        result[:, 0] = np.fmax.reduce(result, axis=1)
        return np.clip(result, 0, 1)

    def thresholds(self, words: np.ndarray) -> np.ndarray:
        """(segments, OUTCOMES): the probability above which each is flagged."""
        result = np.full((len(words), len(OUTCOMES)), np.nan)
        for outcome, equation in self.equations.items():
            if equation.threshold:
                result[:, OUTCOMES.index(outcome)] = equation.threshold.at(words)
        return result

    def flags(self, probabilities: np.ndarray, words: np.ndarray) -> np.ndarray:
        """(segments, OUTCOMES): which of the probabilities from `predict` are above their threshold."""
        return probabilities[:, :, 0] > self.thresholds(words)

    def contributions(self, values: np.ndarray) -> np.ndarray:
        """(segments, OUTCOMES, predictors): what each predictor adds to `intercepts`, in log-odds."""
        return self._standardise(values)[:, None, :] * self.coefficients[1:].mean(axis=-1).T

    def _standardise(self, values: np.ndarray) -> np.ndarray:
        return standardise(np.reshape(values, (len(values), len(self.inputs))), self.inputs)


def _on_grid(numbers: np.ndarray, bits: int) -> np.ndarray:
    """Round to binary places. Sums of their products are exact, so no batch shape can change a result."""
    return np.round(numbers * 2.0**bits) / 2.0**bits
