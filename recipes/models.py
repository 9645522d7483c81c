"""Fit the shipped models with the code behind `mtqa train`: `python -m recipes.models [NAME]...`."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mtqa_plugin.measures.reference.table import MEASURES
from mtqa_plugin.model import SHIPPED, Model, save_model
from mtqa_plugin.model.file import SHIPPED_FOLDER
from mtqa_plugin.training.data import FitOptions, TrainingData
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.reference_filter import reliable_predictors
from mtqa_plugin.training.thresholds import threshold_for, with_threshold
from recipes.choices import CHOICES, DESCRIPTIONS, Choice
from recipes.table import Table, development_examples, measured, qrev_examples

SLOVAK = "mt-flores"  # The set whose intercepts ship.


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
    model = fit(
        training_data(table.where([not each.human for each in examples]), choice.predictors), options
    ).model
    return with_threshold(model, threshold_of(model, table, choice))


def fit_paper() -> Model:
    table = measured(qrev_examples(), [name for name, measure in MEASURES.items() if measure.in_paper])
    names = reliable_predictors(table.values, table.predictors)
    return fit(training_data(table, names), FitOptions("paper", paper=True)).model


def ship(names: Sequence[str] = SHIPPED) -> None:
    for name in names:
        model = fit_paper() if name == "paper" else fit_choice(name)
        save_model(replace(model, **DESCRIPTIONS[name]._asdict()), SHIPPED_FOLDER / f"{name}.json")


if __name__ == "__main__":
    ship(sys.argv[1:] or SHIPPED)
