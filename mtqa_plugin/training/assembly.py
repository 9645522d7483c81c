"""Putting the fitted outcomes together as one model, with its threshold, figures and tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mtqa_plugin.model import Model
from mtqa_plugin.model.model import Predictor, logistic
from mtqa_plugin.reports.labels import OUTCOME_LABELS
from mtqa_plugin.reports.statistics.tables import FigureTable, plain_data
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.data import Fitted
from mtqa_plugin.training.outcome import Outcome
from mtqa_plugin.training.ranking import auc
from mtqa_plugin.training.thresholds import threshold_for, with_threshold

MIN_SOUND = 20  # Fewer sound segments say too little about false alarms.
STEPS = {
    "stepwise": ("Forward stepwise selection", "Each predictor that entered or left, with its Wald test."),
    "subsets": (
        "Best subsets",
        "The likeliest subset of each size. The likelihood ratio and p compare it with the smallest.",
    ),
    "marginal": (
        "Marginal tests",
        "What the chosen subset loses without each predictor (1 degree of freedom).",
    ),
    "adaptation": ("Adaptation", "How far the slopes may leave the base model's, and the held-out result."),
    "bootstrap": ("Bootstrap fits", "Somers' D of each fit on its own sample and on its held-out quarter."),
    "coefficients": ("Coefficients", "Log-odds for one standard deviation, over the bootstrap fits."),
}


def assemble(outcomes: Sequence[Outcome], inputs: Sequence[Predictor], training: Mapping[str, Any]) -> Fitted:
    data, options = outcomes[0].data, outcomes[0].options
    equations = {outcome.name: outcome.equation for outcome in outcomes if outcome.equation}
    used = {name for equation in equations.values() for name in equation.predictors}
    counts = {"segments": len(data.labels), "documents": int(data.documents.max()) + 1, "seed": options.seed}
    model = Model(
        options.name,
        # Everything that measures a segment expects at least one predictor.
        tuple(predictor for predictor in inputs if predictor.name in used) or tuple(inputs[:1]),
        equations,
        refused={o.name: o.obstacle() or "the base model lacks it" for o in outcomes if not o.equation},
        training={**training, **counts, "false_alarms": options.false_alarms},
    )
    fitted = Fitted(model, np.full(data.labels.shape, np.nan), np.full(data.labels.shape, np.nan))
    fitted.notes += [f"{OUTCOME_LABELS[name]}: left out, as {why}" for name, why in model.refused.items()]
    fitted.notes += [
        f"{OUTCOME_LABELS[outcome.name]}: {note}" for outcome in outcomes for note in outcome.notes
    ]
    for step, (title, explanation) in STEPS.items():
        if rows := [{"outcome": o.name} | row for o in outcomes for row in o.tables.get(step, [])]:
            fitted.tables.append(FigureTable(step, title, explanation, rows))

    sound = data.labels[:, 0] == 0
    if sound.sum() < MIN_SOUND:
        # Sound segments score no higher than the rest, so this errs towards fewer alarms.
        fitted.notes.append(f"only {sound.sum()} segments are sound, so the threshold is set by all segments")
        sound[:] = True
    risks = model.predict(data.columns(model.predictors)[sound])[:, 0, 0]
    model = with_threshold(model, threshold_for(risks, options.false_alarms))
    fitted.model = replace(model, validation=plain_data(_validate(outcomes, fitted)))
    return fitted


def _validate(outcomes: Sequence[Outcome], fitted: Fitted) -> dict[str, Any]:
    """Fill in the held-out probabilities, and sum them up."""
    tested = [outcome for outcome in outcomes if outcome.held_out is not None]
    for outcome in tested:
        cells = outcome.rows, OUTCOMES.index(outcome.name)
        fitted.held_out[cells] = logistic(np.asarray(outcome.held_out))
        fitted.baseline[cells] = outcome.length_alone()
    fitted.held_out[:, 0] = np.fmax.reduce(fitted.held_out, axis=1)

    figures = {}
    for outcome in tested:
        cells = outcome.rows, OUTCOMES.index(outcome.name)
        replications = np.array([row["somers_d_held_out"] for row in outcome.tables["bootstrap"]])
        replications = replications[~np.isnan(replications)]
        length = fitted.baseline[cells] if len(outcome.sets) > 1 else outcome.data.words[outcome.rows]
        figures[outcome.name] = {
            "segments": len(outcome.rows),
            "cases": (outcome.labels > 0).sum(),
            "auc": auc(outcome.labels, fitted.held_out[cells]),
            "auc_length_alone": auc(outcome.labels, length),
            "brier": np.mean((fitted.held_out[cells] - outcome.labels) ** 2),
            "bootstrap_somers_d": replications.mean() if len(replications) else None,
        }
    return figures
