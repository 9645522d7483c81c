"""Fitting a new model: choose each outcome's predictors, then bootstrap their coefficients.

The choice of predictors is repeated without each of 4 folds of documents, and the smallest size whose
held-out deviance is within 2 of the best wins. The report's figures are these held-out predictions: only the
size, the reliability filter and the scaling have seen their rows. Each slope has a weak normal prior, which
keeps separated data finite. An outcome needs 10 segments with it and 10 without, each from 3 documents or
more.

Where `--paper` cannot follow "From scores to insights":
- The paper counts 68 metrics and names about a third. We have each named one but BEER and COMET, which can
  join through `--extra`. BERTScore and POS-BLEU use our encoder and tagger.
- It lists Collins' parsing model as a test of redundancy without saying how; we have no such step. It gives
  no limit for gamma, no rule for Mauchly's test and no formula for entropy.
- It does not say how the likelihood ratio, Pearson's chi-square and Somers' D make one choice, nor how the
  held-out 25% is drawn. The rules here are our reading, and Pearson's test is only reported.
- We read its "standard error" as the standard deviation of the 100 probabilities, and its t-test as
  comparing segments with and without the error.
- Separated data has no maximum-likelihood estimate, so that outcome gets the weak prior and a note.
- `any`, `major`, the threshold, clipping and an intercept for each set are our additions. The paper's
  Somers' D for each fit is in the bootstrap table.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mtqa_plugin.engine.progress import Advance, no_advance
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.model.model import standardise
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.assembly import assemble
from mtqa_plugin.training.data import FitOptions, Fitted, TrainingData
from mtqa_plugin.training.logistic import Estimate, Regression, deviances, simplest_good_enough
from mtqa_plugin.training.outcome import Outcome
from mtqa_plugin.training.selection import SIGNIFICANCE, Search, Separation

THRESHOLDS = (0.2,)
PAPER_THRESHOLDS = (0.05, 0.2)
CASES_PER_PREDICTOR = 8
FLAT_PRIOR_SD = 1000.0


def fit(data: TrainingData, options: FitOptions | None = None, progress: Advance = no_advance) -> Fitted:
    """A model, with held-out predictions and each step's table. `progress` counts the outcomes done."""
    options = options or FitOptions()
    inputs = [data.spread(name) for name in data.predictors]
    scores = standardise(data.values, inputs)
    outcomes = [Outcome(name, data, options) for name in OUTCOMES]
    if obstacle := outcomes[0].obstacle():
        raise MtqaError(f'cannot fit "any error": {obstacle}')
    for outcome in outcomes:
        if not outcome.obstacle():
            _fit_outcome(outcome, scores[outcome.rows])
        progress(1)
    return assemble(outcomes, inputs, {"method": "paper" if options.paper else "held-out selection"})


def _fit_outcome(outcome: Outcome, scores: np.ndarray) -> None:
    # The mean distance from the mean is small for a rare cue, whose standard deviation says little.
    typical = np.maximum(abs(scores - scores.mean(axis=0)).mean(axis=0), 1e-3)
    regression = outcome.regression(scores, outcome.options.prior_sd * typical)
    if outcome.options.paper:
        try:
            plain = _search(outcome, outcome.regression(scores, FLAT_PRIOR_SD))
            return _select_and_bootstrap(outcome, replace(plain, stop_at_separation=True))
        except Separation:
            outcome.notes.append("the measures separate the labels, so a weak prior keeps the slopes finite")
    return _select_and_bootstrap(outcome, _search(outcome, regression))


def _select_and_bootstrap(outcome: Outcome, search: Search) -> None:
    regression = search.regression
    trials = [
        replace(search, regression=regression.reweighted(~held), steps=[], removals=[])
        for held in outcome.folds
    ]
    choose = _choose_by_tests if outcome.options.paper else _choose_on_held_out
    estimate = choose(outcome, search, trials)
    outcome.tables |= {"stepwise": search.steps, "subsets": search.subsets, "marginal": search.removals}
    sets = len(outcome.sets)
    coefficients = np.delete(outcome.bootstrap(regression, estimate), range(1, sets), axis=1)
    outcome.set_equation([search.names[column] for column in estimate.columns[sets:]], coefficients)
    if estimate.columns == search.fixed:
        forced = ", ".join(search.names[column] for column in search.fixed[sets:])
        outcome.notes.append(f"no measure adds to {forced or 'the share of segments that have it'}")


def _search(outcome: Outcome, regression: Regression) -> Search:
    options, predictors, sets = outcome.options, list(outcome.data.predictors), len(outcome.sets)

    def columns(names: Sequence[str]) -> list[int]:
        if missing := [name for name in names if name not in predictors]:
            raise MtqaError(f'"{missing[0]}" is not among the predictors of the data')
        return [sets + predictors.index(name) for name in names]

    candidates = columns(outcome.own(options.candidates, predictors))
    return Search(
        regression,
        names=[*outcome.sets, *predictors],
        fixed=(*range(sets), *columns(outcome.own(options.forced, ()))),
        candidates=[column for column in candidates if np.ptp(regression.design[:, column])],
        rising={sets + place for place, name in enumerate(predictors) if name in options.rising},
        most=len(predictors) if options.paper else max(1, outcome.rarer // CASES_PER_PREDICTOR),
    )


def _choose_by_tests(outcome: Outcome, search: Search, trials: list[Search]) -> Estimate:
    """The paper's choice. The folds repeat it only to show how it does on unseen documents."""
    outcome.held_out = np.zeros(len(outcome.rows))
    for trial, held in zip(trials, outcome.folds, strict=True):
        best = trial.best_by_size(PAPER_THRESHOLDS)
        estimate = trial.remove_backward(best[trial.smallest_adequate(best)], SIGNIFICANCE)
        outcome.held_out[held] = search.regression.logits(estimate)[held]
    search.shortlist = len(search.candidates)
    best = search.best_by_size(PAPER_THRESHOLDS)
    size = search.smallest_adequate(best)
    search.describe(best, size)
    return search.remove_backward(best[size], SIGNIFICANCE)


def _choose_on_held_out(outcome: Outcome, search: Search, trials: list[Search]) -> Estimate:
    """Repeat the whole search without each fold, and keep the size that predicts the folds best."""
    regression = search.regression
    best = search.best_by_size(THRESHOLDS)
    logits = np.zeros((len(best), len(outcome.rows)))
    for trial, held in zip(trials, outcome.folds, strict=True):
        found = trial.best_by_size(THRESHOLDS)
        for size in range(len(best)):
            logits[size, held] = regression.logits(found[min(size, len(found) - 1)])[held]
    losses = deviances(regression.labels, logits) @ regression.weights
    size = simplest_good_enough(losses)
    outcome.held_out = logits[size]
    search.describe(best, size)
    for row, loss in zip(search.subsets, losses, strict=True):
        row["held_out_deviance"] = loss
    # No test can fail here; only a slope of the wrong sign goes.
    return search.remove_backward(best[size], np.inf)
