"""Data whose true coefficients are known."""

import numpy as np

from mtqa_plugin.model.model import logistic
from mtqa_plugin.training.data import TrainingData

NAMES = ["signal", "weak", "noise", "other noise"]


def made_up(rows=1200, seed=0, shift=0.0, slopes=(1.5, 0.6, 0, 0), **fields):
    """`any` follows `slopes`, `lexical` is half of it, `compound` has three cases and the rest is unknown."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, len(NAMES)))
    labels = np.full((rows, 7), np.nan)
    labels[:, 0] = random.random(rows) < logistic(values @ slopes + shift)
    labels[:, 6] = labels[:, 0] * (random.random(rows) < 0.5)
    labels[:, 5] = np.isin(np.arange(rows), np.flatnonzero(labels[:, 0])[:3])
    given = {"values": values, "predictors": NAMES, "labels": labels, "groups": np.arange(rows) // 4}
    return TrainingData(**given | {"words": random.integers(1, 40, rows), "external": NAMES} | fields)
