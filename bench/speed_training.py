"""Fitting 10,000 segments with 60 predictors, measurement aside."""

from functools import partial

import numpy as np

from bench.harness import Comparison, best_time
from mtqa_plugin.model.model import logistic
from mtqa_plugin.training.data import FitOptions, TrainingData
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.reference_filter import screen

PREDICTORS, METRICS = 60, 35


def made_up(rows: int) -> TrainingData:
    """Correlated predictors, two fifths of which bear on each category: more than real data selects."""
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 12)) @ random.normal(size=(12, PREDICTORS))
    values += 1.5 * random.normal(size=values.shape)
    slopes = 0.25 * random.normal(size=(PREDICTORS, 5)) * (random.random((PREDICTORS, 5)) < 0.4)
    errors = random.random((rows, 5)) < logistic(values / values.std(axis=0) @ slopes + [-1, -3, -1, -4, 0])
    names = [f"predictor {number}" for number in range(PREDICTORS)]
    major = errors[:, :2].any(axis=1)
    labels = np.column_stack([errors.any(axis=1), major, errors]).astype(float)
    return TrainingData(
        values, names, labels, np.arange(rows) // 10, random.integers(1, 40, rows), external=names
    )


def train(data: TrainingData, paper: bool) -> None:
    screen(data.values, data.predictors, dict.fromkeys(data.predictors[:METRICS], "accuracy"))
    fit(data, FitOptions(paper=paper))


def run(quick: bool) -> list[Comparison]:
    data = made_up(1000 if quick else 10_000)
    return [
        Comparison(
            f"train{' --paper' if paper else ''}: {len(data.labels):,} segments, {PREDICTORS} predictors",
            best_time(partial(train, data, paper), repeats=1),
            target="under 120 s",
        )
        for paper in (False, True)
    ]
