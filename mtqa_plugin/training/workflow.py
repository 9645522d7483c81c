"""The whole of `mtqa train` and `mtqa evaluate`, from labelled rows to a report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mtqa_plugin.encoder.spec import BASE
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.measures.measurer import Measurer, available
from mtqa_plugin.measures.reference.table import MEASURES
from mtqa_plugin.model import Model, load_model
from mtqa_plugin.reports.statistics.figures import DECISIVE_CASES, Evaluation
from mtqa_plugin.reports.statistics.report import Report
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.adapt import adapt
from mtqa_plugin.training.data import FitOptions, Fitted, TrainingData
from mtqa_plugin.training.dataset import Dataset
from mtqa_plugin.training.evaluation import evaluate
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.labels import LabelMapping
from mtqa_plugin.training.measured import Resources, parts_of, training_data
from mtqa_plugin.training.ranking import auc
from mtqa_plugin.training.reference_filter import scales_of, screen
from mtqa_plugin.training.rows import error_counts

FEW_SEGMENTS = 1000


@dataclass(frozen=True)
class Plan:
    """What to train. `base` gives the kind of predictors and, if it is adapted, the first coefficients."""

    options: FitOptions
    base: str = "default"
    adapt: bool | None = None  # By default, up to FEW_SEGMENTS.
    predictors: Sequence[str] = ()  # In place of all that are of the base model's kind.
    scores: Sequence[str] = ()  # Outside scores that join them.
    credits: Sequence[str] = ()


def train(dataset: Dataset, mapping: LabelMapping, plan: Plan, resources: Resources) -> tuple[Model, Report]:
    options = plan.options
    if plan.adapt and options.paper:
        raise MtqaError("the paper's method fits a new model; give --paper or --adapt, not both")
    base = load_model(plan.base)
    few = len(dataset.rows) <= FEW_SEGMENTS and not options.paper and not plan.predictors
    adapting = few if plan.adapt is None else plan.adapt
    own = [*(base.predictors if adapting else ()), *(plan.predictors or _measures(base, options.paper))]
    data = training_data(dataset, mapping, list(dict.fromkeys([*own, *plan.scores])), plan.scores, resources)
    if options.intercept_set and options.intercept_set not in (sets := sorted(set(data.set_names))):
        raise unknown("set", str(options.intercept_set), sets)

    report = Report(f"Training of {options.name}", notes=dataset.notes)
    if not adapting:
        # Without length to start from, a rare category's few cases mostly select noise.
        forced = ["length"] if "length" in data.predictors and not options.paper else []
        options = replace(options, candidates=_screened(data, options.paper, report), forced=forced)
    with resources.progress("Fitting", len(OUTCOMES)) as advance:
        fitted = adapt(base, data, options, advance) if adapting else fit(data, options, advance)
    model = _described(fitted, dataset, data, plan)

    how = f"Adapted from the model {base.name}" if adapting else "Fitted anew"
    report.lead = f"{how}. The figures come from fits that did not see the segments they are judged on."
    report.notes += _beside_base(base, data, fitted.held_out[:, 0])
    report.notes += fitted.notes + _advice(model, dataset, base, adapting)
    report.tables += fitted.tables
    report.evaluations = _evaluations(
        dataset, mapping, data, fitted.held_out, options.seed, baseline=fitted.baseline, sets=data.set_names
    )
    return model, report


def evaluate_model(dataset: Dataset, mapping: LabelMapping, model: Model, resources: Resources) -> Report:
    data = training_data(dataset, mapping, model.predictors, model.external, resources)
    probabilities = model.predict(data.values)
    flagged = np.asarray(model.flags(probabilities, data.words).any(axis=1))
    return Report(
        f"Evaluation of {model.name}",
        "Length alone ranks by target words; its probabilities are fitted on these very labels.",
        dataset.notes,
        _evaluations(dataset, mapping, data, probabilities[:, :, 0], 0, flagged=flagged),
    )


def _measures(base: Model, paper: bool) -> list[str]:
    kind = Measurer(base.predictors)
    if paper:
        names = available([BASE] if kind.needs_encoder else [], True)
        return [name for name in names if name in MEASURES and MEASURES[name].in_paper]
    return available(kind.encoders, kind.needs_reference)


def _screened(data: TrainingData, everything: bool, report: Report) -> list[str]:
    """The predictors that are neither redundant nor unreliable."""
    # Other predictors are meant to be independent of each other, and would fail for that very reason.
    metrics = [name for name in data.predictors if everything or name in MEASURES]
    values = data.columns(metrics)
    screening = screen(values, metrics, scales_of(values, metrics))
    report.add_screening(screening)
    return [name for name in data.predictors if name not in screening.dropped]


def _described(fitted: Fitted, dataset: Dataset, data: TrainingData, plan: Plan) -> Model:
    # A category that was read off edits by rule is no person's label.
    annotated = np.array([not row.from_edits for row in dataset.rows])
    pairs = np.array([row.pair for row in dataset.rows])

    def decides(outcome: str, rows: np.ndarray) -> bool:
        """Whether enough of these rows, with the error and without, were held out to test the model."""
        place = OUTCOMES.index(outcome)
        labels = data.labels[rows & ~np.isnan(fitted.held_out[:, place]), place]
        return bool(min((labels == label).sum() for label in (0, 1)) >= DECISIVE_CASES)

    sets = sorted({row.set for row in dataset.rows} - {""})
    credits = plan.credits or ([f"Trained on: {', '.join(sets)}"] if sets else [])
    return replace(
        fitted.model,
        calibrated=tuple(outcome for outcome in OUTCOMES if decides(outcome, annotated | (outcome == "any"))),
        languages=tuple(pair for pair in sorted(set(pairs.tolist())) if decides("any", pairs == pair)),
        credits=(*credits, *fitted.model.credits),
    )


def _beside_base(base: Model, data: TrainingData, held_out: np.ndarray) -> list[str]:
    """Whether the training was worth it: the figures for any error, without it and with it."""
    rows = data.known("any") & ~np.isnan(held_out)
    labels = data.labels[rows, 0]
    if len(set(labels)) < 2 or not set(base.predictors) <= set(data.predictors):
        return []
    before = base.predict(data.columns(base.predictors))[rows, 0, 0]
    old, new = (
        f"AUC {auc(labels, risks):.2f} and Brier {np.mean((risks - labels) ** 2):.3f}"
        for risks in (before, held_out[rows])
    )
    return [f"for any error on these segments, the model {base.name} has {old}, and the new one {new}"]


def _advice(model: Model, dataset: Dataset, base: Model, adapted: bool) -> list[str]:
    notes = []
    if untested := sorted({row.pair for row in dataset.rows} - set(model.languages)):
        notes.append(
            f"the model stays untested on {', '.join(untested)}, and `check` will say so: a test needs "
            f"{DECISIVE_CASES} segments with an error and {DECISIVE_CASES} without"
        )
    if model.refused and not adapted and model.training["method"] != "paper":
        notes.append(f"--adapt would take the categories that were left out from the model {base.name}")
    if model.external:
        notes.append("the model uses outside scores, so `evaluate` can use it and `check` cannot")
    elif Measurer(model.predictors).needs_reference:
        notes.append("the model needs a reference translation: check with --reference")
    elif all(row.segment.reference for row in dataset.rows) and not Measurer(base.predictors).needs_reference:
        notes.append("the model works without a reference; --base reference would use those in the data")
    return notes


def _evaluations(
    dataset: Dataset,
    mapping: LabelMapping,
    data: TrainingData,
    probabilities: np.ndarray,
    seed: int,
    **by_row: np.ndarray,
) -> list[Evaluation]:
    by_row["errors"] = error_counts(dataset.rows, mapping)
    return [
        evaluate(
            data.labels[rows],
            probabilities[rows],
            data.words[rows],
            data.documents[rows],
            name=name,
            seed=seed,
            **{key: value[rows] for key, value in by_row.items()},
        )
        for name, rows in parts_of(dataset.rows).items()
    ]
