"""Adapting a model to a few segments, which could not support a model of their own.

An outcome's log-odds become level + stretch * (the base model's) + corrections * (the predictors). The
prior leaves the base model as it is. A category's prior is the change that "any" underwent, so one with
few cases, or none that the labels can express, moves along with it.

Held-out deviance chooses among the priors in LEEWAYS. Each of the 100 fits joins one of the base model's
with one bootstrap sample of the user's data.
"""

from dataclasses import dataclass, replace

import numpy as np

from mtqa_plugin.engine.progress import Advance, no_advance
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.model import Model
from mtqa_plugin.model.model import Predictor, standardise
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.assembly import assemble
from mtqa_plugin.training.data import FitOptions, Fitted, TrainingData
from mtqa_plugin.training.logistic import Regression, deviances, simplest_good_enough
from mtqa_plugin.training.outcome import Outcome
from mtqa_plugin.training.ranking import auc

MIN_SEGMENTS = 20
LEVEL_SD = 1.5
# The priors to choose from, simplest first: the standard deviations of the stretch and of each correction.
LEEWAYS = {
    "level and stretch": (0.3, 1e-6),
    "level and a free stretch": (3.0, 1e-6),
    "small corrections": (0.5, 0.04),
    "medium corrections": (1.0, 0.1),
    "large corrections": (2.0, 0.25),
}


@dataclass(frozen=True)
class _Base:
    """One outcome of the base model, seen on the user's rows. A change is (level, stretch, *corrections)."""

    coefficients: np.ndarray  # (fits, 1 + predictors)
    scores: np.ndarray

    @property
    def logits(self) -> np.ndarray:
        mean = self.coefficients.mean(axis=0)
        return mean[0] + self.scores @ mean[1:]

    def regression(self, outcome: Outcome, prior: np.ndarray, leeway: tuple[float, float]) -> Regression:
        columns = np.column_stack([self.logits, self.scores])
        spread = np.array([leeway[0], *[leeway[1]] * self.scores.shape[1]])
        regression = outcome.regression((columns - columns.mean(axis=0))[outcome.rows], spread)
        regression.prior_mean[0] = self.logits.mean() + prior[0]
        regression.prior_mean[len(outcome.sets) :] = prior[1:]
        regression.prior_precision[0] = LEVEL_SD**-2
        return regression

    def change(self, outcome: Outcome, fitted: np.ndarray) -> np.ndarray:
        change = np.delete(fitted, range(1, len(outcome.sets)), axis=-1)
        change[..., 0] -= self.logits.mean()
        return change

    def changed(self, changes: np.ndarray) -> np.ndarray:
        """The coefficients after one change for each fit."""
        level, stretch, corrections, mean = changes[:, 0], changes[:, 1], changes[:, 2:], self.logits.mean()
        coefficients = self.coefficients[np.arange(len(changes)) % len(self.coefficients)] * stretch[:, None]
        coefficients[:, 0] += level + mean * (1 - stretch) - corrections @ self.scores.mean(axis=0)
        coefficients[:, 1:] += corrections
        return coefficients


@dataclass(frozen=True)
class _Change:
    whole: np.ndarray
    by_fold: list[np.ndarray]  # Each without its fold, so that no held-out label reaches a prior.
    bootstrap: np.ndarray


def adapt(
    base: Model,
    data: TrainingData,
    options: FitOptions | None = None,
    progress: Advance = no_advance,
) -> Fitted:
    """`base` moved towards `data`, which holds its predictors and may hold more."""
    options = options or FitOptions()
    if len(set(data.documents)) < options.folds or len(data.labels) < MIN_SEGMENTS:
        raise MtqaError(
            f"adapting needs {MIN_SEGMENTS} different segments or more; {len(data.labels)} were usable"
        )
    inputs = _inputs(base, data)
    scores = standardise(data.columns([predictor.name for predictor in inputs]), inputs)
    unchanged = np.eye(2 + len(inputs))[1]
    prior = _Change(unchanged, [unchanged] * options.folds, np.tile(unchanged, (options.replications, 1)))
    outcomes = [Outcome(name, data, options) for name in OUTCOMES]
    for place, outcome in enumerate(outcomes):
        if outcome.name in base.outcomes:
            coefficients = np.pad(
                base.coefficients[:, place].T, [(0, 0), (0, len(inputs) - len(base.inputs))]
            )
            seen = _Base(coefficients, scores)
            change = _learn(outcome, seen, prior) if any(map(np.any, outcome.folds)) else prior
            prior = change if outcome.name == "any" else prior
            coefficients = seen.changed(change.bootstrap)
            used = np.flatnonzero(np.round(coefficients[:, 1:], 5).any(axis=0))
            outcome.set_equation([inputs[column].name for column in used], coefficients[:, [0, *(1 + used)]])
            if obstacle := outcome.obstacle():
                outcome.notes.append(f"stays close to the base model, as {obstacle}")
        progress(1)
    fitted = assemble(outcomes, inputs, {"method": "adapted", "base": base.name})
    fitted.model = replace(fitted.model, credits=base.credits)
    return fitted


def _inputs(base: Model, data: TrainingData) -> list[Predictor]:
    """The base model's predictors, with their ranges widened to the user's, and then the new ones."""
    seen = {name: data.spread(name) for name in data.predictors}
    inputs = [
        old._replace(low=min(old.low, seen[old.name].low), high=max(old.high, seen[old.name].high))
        for old in base.inputs
    ]
    return inputs + [new for name, new in seen.items() if name not in base.predictors and new.low < new.high]


def _learn(outcome: Outcome, base: _Base, prior: _Change) -> _Change:
    leeways = list(LEEWAYS.values())[: 1 if outcome.obstacle() else None]
    trials = [[base.regression(outcome, start, leeway) for start in prior.by_fold] for leeway in leeways]
    results = [outcome.cross_validate(regressions) for regressions in trials]
    contenders = [base.logits[outcome.rows], *(logits for logits, _ in results)]
    losses = deviances(outcome.labels, np.array(contenders)) @ trials[0][0].weights
    best = simplest_good_enough(losses[1:])
    outcome.held_out, by_fold = results[best]
    names = ["none: the base model", *LEEWAYS][: len(contenders)]
    outcome.tables["adaptation"] = [
        {
            "change": name,
            "chosen": "yes" if place == best + 1 else "",
            "held_out_deviance": losses[place],
            "held_out_auc": auc(outcome.labels, contenders[place]),
        }
        for place, name in enumerate(names)
    ]
    regression = base.regression(outcome, prior.whole, leeways[best])
    estimate = regression.fit(range(regression.design.shape[1]))
    return _Change(
        base.change(outcome, estimate.coefficients),
        [base.change(outcome, coefficients) for coefficients in by_fold],
        base.change(outcome, outcome.bootstrap(regression, estimate)),
    )
