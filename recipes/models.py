"""Fit the shipped models with the code behind `mtqa train`: `python -m recipes.models [NAME]...`."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mtqa_plugin.measures.reference.table import MEASURES
from mtqa_plugin.model import SHIPPED, Model, save_model
from mtqa_plugin.model.file import SHIPPED_FOLDER
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.data import FitOptions, TrainingData
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.logistic import Regression
from mtqa_plugin.training.reference_filter import reliable_predictors
from mtqa_plugin.training.thresholds import threshold_for, with_threshold
from recipes.choices import CHOICES, DESCRIPTIONS, Choice
from recipes.table import Table, development_examples, measured, qrev_examples

SLOVAK = "mt-flores"  # The set whose intercepts ship.
LEVELLING_SD = np.array([2.0, 0.15])  # The prior on the level and on the stretch.


def training_data(table: Table, names: Sequence[str]) -> TrainingData:
    examples = table.examples
    return TrainingData(
        values=table.columns(names),
        predictors=names,
        labels=np.array([(each.outcomes[0], each.major_share > 0, *each.outcomes[1:]) for each in examples]),
        groups=[each.doc for each in examples],
        words=table.words,
        sets=[each.set for each in examples],
    )


def levelled(model: Model, data: TrainingData) -> Model:
    """`model` with its log-odds moved and stretched, outcome by outcome, to be calibrated on `data`."""
    log_odds = model.contributions(data.values).sum(axis=-1) + model.intercepts
    equations = {}
    for name, equation in model.equations.items():
        at = OUTCOMES.index(name)
        design = np.column_stack([np.ones(len(log_odds)), log_odds[:, at]])
        unchanged = np.array([0.0, 1.0])
        regression = Regression(design, data.labels[:, at], data.row_weights, unchanged, LEVELLING_SD**-2)
        level, stretch = regression.fit(range(2)).coefficients
        coefficients = equation.coefficients * stretch
        coefficients[:, 0] += level
        equations[name] = replace(equation, coefficients=coefficients.round(5))
    return replace(model, equations=equations)


def threshold_of(model: Model, table: Table, choice: Choice) -> float:
    """The lowest that keeps each kind of sound text within its share of false alarms."""
    risks = model.predict(table.columns(model.predictors))[:, 0, 0]
    return max(
        threshold_for(risks[[each.set == name and not each.share for each in table.examples]], share)
        for name, share in choice.false_alarms.items()
    )


def fit_choice(name: str) -> Model:
    choice = CHOICES[name]
    examples = [each for each in development_examples() if each.reference or name != "reference"]
    table = measured(examples, choice.predictors)
    rising = [each for each in choice.predictors if each not in MEASURES or MEASURES[each].kind != "accuracy"]
    options = FitOptions(
        name, forced=choice.forced, candidates=choice.candidates, rising=rising, intercept_set=SLOVAK
    )
    # One level for the Slovak sets and people's text. With a level each, length would explain too much,
    # and a short sentence with a clear error would never outrank a long and sound one.
    data = training_data(table, choice.predictors)
    model = fit(
        replace(data, sets=[each if each == "mt-wmt" else SLOVAK for each in data.sets]), options
    ).model
    slovak = table.where([each.set == SLOVAK for each in examples])
    model = levelled(model, training_data(slovak, model.predictors))
    return with_threshold(model, threshold_of(model, table, choice))


def fit_paper() -> Model:
    table = measured(qrev_examples(), [name for name, measure in MEASURES.items() if measure.in_paper])
    names = reliable_predictors(table.values, table.predictors)
    return fit(training_data(table, names), FitOptions("paper", paper=True)).model


def ship(names: Sequence[str] = SHIPPED) -> None:
    for name in names:
        model = fit_paper() if name == "paper" else fit_choice(name)
        save_model(
            replace(model, **DESCRIPTIONS[name]._asdict()), SHIPPED_FOLDER / f"{name}.json", force=True
        )


if __name__ == "__main__":
    ship(sys.argv[1:] or SHIPPED)
