"""The one number above which a model flags a segment."""

import math
from dataclasses import replace

import numpy as np

from mtqa_plugin.model import Model
from mtqa_plugin.model.model import Threshold

LOWEST_PERCENT = 10


def threshold_for(risks: np.ndarray, false_alarms: float) -> float:
    """The lowest whole percentage that flags at most `false_alarms` of sound segments with these risks."""
    highest_spared = np.quantile(risks, 1 - false_alarms, method="inverted_cdf")
    return min(max(math.floor(100 * highest_spared) + 1, LOWEST_PERCENT), 100) / 100


def with_threshold(model: Model, probability: float) -> Model:
    equations = {
        name: replace(equation, threshold=Threshold.level(probability) if name == "any" else None)
        for name, equation in model.equations.items()
    }
    return replace(model, equations=equations)
