"""Fit the shipped models with the code behind `mtqa train`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mtqa_plugin.measures.measurer import Measurer
from mtqa_plugin.measures.reference.table import MEASURES
from mtqa_plugin.model import Model, save_model
from mtqa_plugin.model.file import SHIPPED_FOLDER
from mtqa_plugin.model.model import Threshold
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.data import FitOptions, Fitted, TrainingData
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.reference_filter import reliable_predictors
from mtqa_plugin.training.thresholds import with_thresholds
from recipes.choices import CHOICES, CREDITS, DESCRIPTIONS, TESTED_PAIRS, Choice
from recipes.examples import Example
from recipes.table import PREDICTORS, Table

# Each kind of row's total weight, where QRev's is 1. QRev alone has fine labels and inflected targets.
KIND_WEIGHTS = {"qrev": 1.0, "mqm": 0.5, "planted": 1.0}
# The share of the planted rows that each outcome is fitted with. More of them would cost too much accuracy
# on people's labels.
PLANTED_SHARES = dict(zip(OUTCOMES, (0.0, 1.0, 1.0, 0.6, 1.0, 0.25), strict=True))
# People's translations into these raise most alarms, so thresholds that suit them suit the others.
THRESHOLD_PAIRS = ("en-sk", "en-cs", "en-pl", "en-hr", "en-sr", "en-ru")
# QRev's labels join those of up to four raters, who between them fault nine segments in ten. A post-editor
# is one reader, so the level is that of single professional raters wherever their labels can tell it.
INTERCEPTS = dict.fromkeys(OUTCOMES, "qrev") | dict.fromkeys(("any", "lexical"), "biomqm")
CALIBRATED = ("any", "predication", "correlativeness", "lexical")


def kind_of(example: Example) -> str:
    return "planted" if example.planted else "qrev" if example.set == "qrev" else "mqm"


def training_data(table: Table, names: Sequence[str]) -> TrainingData:
    examples = table.examples
    sizes = Counter(map(kind_of, examples))
    values = table.columns(names)
    labels = np.array([each.outcomes for each in examples])
    draws = np.random.default_rng(0).random(len(examples)) * [each.planted for each in examples]
    labels[draws[:, None] > [PLANTED_SHARES[outcome] for outcome in OUTCOMES]] = np.nan
    return TrainingData(
        # Planted rows have no reference. With a constant in its place they say nothing of those slopes.
        values=np.where(np.isnan(values), np.nanmean(values, axis=0), values),
        predictors=names,
        labels=labels,
        groups=[each.doc for each in examples],
        words=table.words,
        sets=["planted" if each.planted else each.set for each in examples],
        weights=np.array(
            [KIND_WEIGHTS[kind] * sizes["qrev"] / sizes[kind] for kind in map(kind_of, examples)]
        ),
    )


def fit_choice(name: str, choice: Choice, table: Table) -> Fitted:
    for_thresholds = ("interface", "ntrex-paragraphs")
    usable = [
        each.set not in for_thresholds and (each.planted or bool(each.reference) or name != "reference")
        for each in table.examples
    ]
    chosen = {
        predictor for names in (*choice.forced.values(), *choice.candidates.values()) for predictor in names
    }
    names = [predictor for predictor in PREDICTORS if predictor in chosen]
    rows = table.where(usable)
    if name == "reference":
        names = reliable_predictors(
            rows.where([not each.planted for each in rows.examples]).columns(names), names
        )
    candidates = {
        outcome: [each for each in listed if each in names] for outcome, listed in choice.candidates.items()
    }
    rising = [each for each in names if each not in MEASURES or MEASURES[each].kind != "accuracy"]
    options = FitOptions(
        name, forced=choice.forced, candidates=candidates, rising=rising, intercept_set=INTERCEPTS
    )
    return fit(training_data(rows, names), options)


def with_sound_thresholds(model: Model, table: Table, choice: Choice) -> Model:
    """Set on people's translations or, where a reference is needed, on output that no rater faulted."""
    needs_reference = Measurer(model.predictors).needs_reference

    def is_sound(each: Example) -> bool:
        if each.pair not in THRESHOLD_PAIRS:
            return False
        if needs_reference:
            return bool(each.reference) and not each.outcomes[0]
        # Phrases cut out of sentences are too often broken to count as sound.
        return each.human and each.set != "ntrex-phrases"

    sound = table.where(list(map(is_sound, table.examples)))
    model = with_thresholds(
        model, sound.columns(model.predictors), sound.words, sum(choice.alarms.values()), choice.alarms
    )
    equations = dict(model.equations)
    for outcome in CALIBRATED:
        words, limits = equations[outcome].threshold
        floored = Threshold(words, tuple(max(limit, choice.floor) for limit in limits))
        equations[outcome] = replace(equations[outcome], threshold=floored)
    return replace(model, equations=equations)


def paper_model(table: Table) -> Model:
    rows = table.where([bool(each.reference) and each.set == "qrev" for each in table.examples])
    names = [name for name, measure in MEASURES.items() if measure.in_paper]
    names = reliable_predictors(rows.columns(names), names)
    return fit(training_data(rows, names), FitOptions("paper", paper=True)).model


def ship(model: Model) -> None:
    described = replace(
        model,
        description=DESCRIPTIONS[model.name],
        credits=CREDITS,
        languages=TESTED_PAIRS,
        calibrated=CALIBRATED,
    )
    save_model(described, SHIPPED_FOLDER / f"{model.name}.json")


def fit_and_ship(table: Table) -> None:
    for name, choice in CHOICES.items():
        ship(with_sound_thresholds(fit_choice(name, choice, table).model, table, choice))
    ship(paper_model(table))
