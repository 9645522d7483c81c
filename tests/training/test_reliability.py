import re
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm

from mtqa_plugin.reports.statistics.figures import MetricFigures, ScaleFigures
from mtqa_plugin.training.redundancy import gammas, mauchly
from mtqa_plugin.training.reference_filter import reliable_predictors, scales_of, screen
from mtqa_plugin.training.reliability import analyse, is_unreliable

RANDOM = np.random.default_rng(0)
QUALITY = RANDOM.normal(size=(300, 1))
SCORES = QUALITY + 0.4 * RANDOM.normal(size=(300, 5))


def test_the_papers_tables_drop_nist_and_comet_and_nothing_else(shared):
    paper = (shared / "papers" / "predicting-mt-errors.txt").read_text(encoding="utf-8")
    tables = re.findall(r"Summary for scale: (.*?)\)\.\n\n.*?\n(.*?)\n\nNote", paper, re.DOTALL)
    verdicts = {}
    for caption, body in tables:
        correlation, squared_r, alpha, _, entropy = map(float, re.findall(r"= ([\d.]+)", caption))
        summary = ScaleFigures(correlation, squared_r, alpha, entropy, np.nan, np.nan, np.nan)
        for name, *cells in (line.split("\t") for line in body.splitlines()):
            verdicts[name] = is_unreliable(MetricFigures(name, *map(float, cells), np.nan, np.nan), summary)
    assert len(verdicts) == 20
    assert [name for name, dropped in verdicts.items() if dropped] == ["NIST", "Comet"]


def test_item_statistics_equal_their_definitions():
    def alpha(scores):
        count = scores.shape[1]
        return count / (count - 1) * (1 - scores.var(axis=0).sum() / scores.sum(axis=1).var())

    summary, items = analyse(SCORES * [1, 2, 3, 4, 5], list("abcde"))
    first, rest = SCORES[:, 0], SCORES[:, 1:] * [2, 3, 4, 5]
    assert summary.alpha == pytest.approx(alpha(SCORES * [1, 2, 3, 4, 5]))
    assert summary.standardised_alpha == pytest.approx(alpha(SCORES / SCORES.std(axis=0)))
    assert items[0].alpha_if_deleted == pytest.approx(alpha(rest))
    assert items[0].mean_if_deleted == pytest.approx(rest.sum(axis=1).mean())
    assert items[0].variance_if_deleted == pytest.approx(rest.sum(axis=1).var(ddof=1))
    assert items[0].item_total_correlation == pytest.approx(np.corrcoef(first, rest.sum(axis=1))[0, 1])
    assert items[0].squared_multiple_r == pytest.approx(sm.OLS(first, sm.add_constant(rest)).fit().rsquared)


def test_entropy_is_zero_once_the_only_dissenter_is_left_out():
    scores = np.column_stack([QUALITY, 2 * QUALITY, np.exp(QUALITY), RANDOM.normal(size=300)])
    entropies = [item.entropy_if_deleted for item in analyse(scores, list("abcd"))[1]]
    assert entropies[3] == 0
    # One vote against two, in the four fifths of the segments where noise misses the others' grade.
    assert entropies[0] == pytest.approx(0.8 * 0.6365 / np.log(5), abs=0.03)


def test_gamma_equals_counting_pairs():
    scores = np.round(SCORES[:60, :2])
    signs = [np.prod(np.sign(a - b)) for a, b in combinations(scores, 2)]
    assert gammas(scores)[0, 1] == pytest.approx(sum(signs) / np.count_nonzero(signs))


def test_mauchly_on_a_worked_example():
    # Two orthonormal contrasts with variances 1 and 4: W = 1 * 4 / 2.5 ** 2.
    contrasts = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]] * 5) * [1, 2]
    result = mauchly(contrasts @ (np.array([[1, -1, 0], [1, 1, -2]]) / np.sqrt([[2], [6]])))
    assert result[:3] == pytest.approx((0.64, -18 * np.log(0.64), 2))
    assert result.p == pytest.approx(0.64**9)


def test_screening_drops_noise_copies_and_constants():
    values = np.column_stack([SCORES, RANDOM.normal(size=300), np.round(SCORES[:, 0]), np.ones(300)])
    names = [*"abcde", "noise", "rounded", "constant"]
    assert screen(values, names, dict.fromkeys(names, "accuracy")).dropped == {
        "constant": "constant",
        "rounded": "redundant beside a (gamma 1.000)",
        "noise": "unreliable on all four indicators",
    }


def test_the_filter_spares_predictors_that_are_not_reference_metrics():
    values = np.column_stack([SCORES, RANDOM.normal(size=(300, 2))])
    names = ["bleu", "chrf", "recall", "precision", "meteor", "nist", "negation_lost"]
    assert reliable_predictors(values, names) == [*names[:5], "negation_lost"]


def test_outside_metrics_are_sorted_by_name_and_direction():
    scales = scales_of(SCORES * [1, 1, -1, -1, 1], ["bleu", "COMET", "Torch_WER", "MetricX", "BEER"])
    assert [name for name, scale in scales.items() if scale == "error-rate"] == ["Torch_WER", "MetricX"]
