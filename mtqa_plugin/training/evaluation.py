"""How good probabilities are on labelled segments, always beside length alone."""

from typing import Any

import numpy as np
from scipy.special import stdtr

from mtqa_plugin.model.model import logistic
from mtqa_plugin.reports.statistics.figures import DECISIVE_CASES, READ, Evaluation
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.logistic import Regression
from mtqa_plugin.training.ranking import Ranking
from mtqa_plugin.training.resampling import bootstrap_samples

RESAMPLES = 500
BINS = 10


def evaluate(
    labels: np.ndarray,
    probabilities: np.ndarray,
    words: np.ndarray,
    groups: Any,
    *,
    flagged: np.ndarray | None = None,
    baseline: np.ndarray | None = None,
    sets: np.ndarray | None = None,
    errors: np.ndarray | None = None,
    name: str = "all",
    seed: int = 0,
) -> Evaluation:
    """Judge `probabilities` against `labels`, both (rows, OUTCOMES) with NaN for unknown.

    `groups` names each row's document and `flagged` says whether it was flagged. `baseline` holds
    probabilities from length alone; without it they are fitted on these very labels. `errors` counts
    each row's errors for the reading curves; without it a case counts as one. Length ranks by words,
    unless `sets` names several sets: then the baseline ranks, as it knows each set's level too.
    """
    documents, words = np.unique(np.asarray(groups), return_inverse=True)[1], np.asarray(words)
    result = Evaluation(name, len(labels), len(np.unique(documents)), int(words.sum()))
    for place, outcome in enumerate(OUTCOMES):
        known = ~np.isnan(labels[:, place])
        rows = known & ~np.isnan(probabilities[:, place])
        cases = labels[rows, place] > 0
        if not rows.any():
            result.not_judged[outcome] = (
                "the model has no fit for it" if known.any() else "the labels do not cover it"
            )
        elif cases.all() or not cases.any():
            result.not_judged[outcome] = f"{'every' if cases.any() else 'no'} segment has it"
        else:
            length = _from_length(cases, words[rows]) if baseline is None else baseline[rows, place]
            # Each fold's fit has another level, so held-out probabilities rank worse than the words do.
            several_sets = sets is not None and len(np.unique(sets[rows])) > 1
            contenders = {
                "model": (probabilities[rows, place], probabilities[rows, place]),
                "length_alone": (length if several_sets else words[rows], length),
            }
            counts = cases if errors is None else errors[rows, place]
            result.outcomes[outcome] = _judge(cases, counts, contenders, words[rows], documents[rows], seed)
    if flagged is not None:
        result.flagged = {
            "segments": _mean(flagged),
            "words": words[flagged].sum() / max(words.sum(), 1),
            "with_errors": _mean(flagged[labels[:, 0] > 0]),
            "sound": _mean(flagged[labels[:, 0] == 0]),
        }
    return result


def _judge(
    cases: np.ndarray,
    errors: np.ndarray,
    contenders: dict[str, tuple[np.ndarray, np.ndarray]],
    words: np.ndarray,
    documents: np.ndarray,
    seed: int,
) -> dict[str, Any]:
    """Each contender is its scores for ranking, and its probabilities."""
    rankings = [Ranking(cases, scores) for scores, _ in contenders.values()]
    samples = bootstrap_samples(documents, RESAMPLES if np.ptp(documents) else 0, seed)
    resampled = np.array([[ranking.auc(counts) for ranking in rankings] for counts, _ in samples]).reshape(
        -1, 2
    )
    figures: dict[str, Any] = {
        "segments": len(cases),
        "cases": int(cases.sum()),
        "decisive": bool(cases.sum() >= DECISIVE_CASES),
        "auc_gain": _interval(rankings[0].auc() - rankings[1].auc(), resampled[:, 0] - resampled[:, 1]),
    }
    for place, (contender, (scores, probabilities)) in enumerate(contenders.items()):
        area = rankings[place].auc()
        expected = -np.log1p(-np.minimum(probabilities, 1 - 1e-9))  # Errors, if they strike independently.
        figures[contender] = {
            "auc": _interval(area, resampled[:, place]),
            "somers_d": _interval(2 * area - 1, 2 * resampled[:, place] - 1),
            "brier": float(np.mean((probabilities - cases) ** 2)),
            "calibration_error": calibration_error(cases, probabilities),
            "calibration": calibration(cases, probabilities),
            "t_test": t_test(probabilities[cases], probabilities[~cases]),
            "errors_found": errors_found(errors, scores, words),
            "errors_found_by_risk_per_word": errors_found(errors, expected / np.maximum(words, 1), words),
        }
    return figures


def calibration(cases: np.ndarray, probabilities: np.ndarray) -> list[dict[str, float]]:
    """Predicted and observed shares in up to ten bins of about equal size."""
    count = int(np.clip(len(cases) // 20, 1, BINS))
    bins = np.searchsorted(np.quantile(probabilities, np.linspace(0, 1, count + 1)[1:-1]), probabilities)
    return [
        {"segments": int(rows.sum()), "predicted": _mean(probabilities[rows]), "observed": _mean(cases[rows])}
        for rows in (bins == number for number in np.unique(bins))
    ]


def calibration_error(cases: np.ndarray, probabilities: np.ndarray) -> float:
    bins = calibration(cases, probabilities)
    return sum(each["segments"] * abs(each["predicted"] - each["observed"]) for each in bins) / len(cases)


def errors_found(errors: np.ndarray, scores: np.ndarray, words: np.ndarray) -> list[float]:
    """The share of errors met after reading each of READ, highest score first; ties are read together."""
    levels = np.unique(-np.asarray(scores, dtype=float), return_inverse=True)[1]
    read, found = (np.cumsum([0, *np.bincount(levels, part)]) for part in (np.maximum(words, 1), errors))
    return np.interp(READ, read / read[-1], found / found[-1]).tolist()


def t_test(with_error: np.ndarray, without: np.ndarray) -> dict[str, float]:
    """Student's test for independent samples: do segments with the error get higher probabilities?"""
    freedom = len(with_error) + len(without) - 2
    squares = sum(len(sample) * sample.var() for sample in (with_error, without))
    t = np.nan
    if freedom and squares > 1e-20:
        error = np.sqrt(squares / freedom * (1 / len(with_error) + 1 / len(without)))
        t = float((with_error.mean() - without.mean()) / error)
    means = {"mean_with": _mean(with_error), "mean_without": _mean(without)}
    return means | {"t": t, "df": freedom, "p": float(2 * stdtr(freedom, -abs(t)))}


def _from_length(cases: np.ndarray, words: np.ndarray) -> np.ndarray:
    design = np.column_stack([np.ones(len(words)), np.log1p(words)])
    regression = Regression(design, cases.astype(float), np.ones(len(cases)), np.zeros(2), np.full(2, 0.01))
    return logistic(regression.fit([0, 1]).logits)


def _interval(value: float, resampled: np.ndarray) -> dict[str, float]:
    usable = resampled[~np.isnan(resampled)]
    low, high = np.quantile(usable, [0.025, 0.975]) if len(usable) else (np.nan, np.nan)
    return {"value": value, "low": float(low), "high": float(high)}


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan
