import numpy as np
import pytest
from scipy import stats

from mtqa_plugin.training.evaluation import calibration_error, errors_found, evaluate, t_test
from mtqa_plugin.training.ranking import auc, somers_d

RANDOM = np.random.default_rng(0)
SCORES = np.round(RANDOM.random(400), 1)
CASES = RANDOM.random(400) < SCORES


def columns(values):
    table = np.full((len(values), 7), np.nan)
    table[:, 0] = values
    return table


def test_auc_and_somers_d_equal_scipys_with_ties():
    pairs = CASES.sum() * (~CASES).sum()
    assert auc(CASES, SCORES) == pytest.approx(stats.mannwhitneyu(SCORES[CASES], SCORES[~CASES])[0] / pairs)
    assert somers_d(CASES, SCORES) == pytest.approx(stats.somersd(CASES, SCORES).statistic)


def test_t_test_equals_scipys():
    ours, theirs = t_test(SCORES[:30], SCORES[30:]), stats.ttest_ind(SCORES[:30], SCORES[30:])
    assert (ours["t"], ours["p"], ours["df"]) == pytest.approx((theirs.statistic, theirs.pvalue, 398))


def test_effort_counts_words():
    found = errors_found(np.array([1, 3, 0]), np.array([0.9, 0.5, 0.1]), np.array([50, 25, 25]))
    assert (found[0], found[5], found[10], found[15], found[20]) == (0, 0.125, 0.25, 1, 1)


def test_calibration_error_is_the_distance_from_the_observed_share():
    assert calibration_error(np.arange(100) < 30, np.full(100, 0.8)) == pytest.approx(0.5)


def test_copies_of_a_segment_do_not_narrow_the_interval():
    def width(copies):
        labels, scores = columns(np.repeat(CASES, copies)), columns(np.repeat(SCORES, copies))
        result = evaluate(labels, scores, np.ones(len(labels)), np.arange(len(labels)) // copies)
        interval = result.outcomes["any"]["model"]["auc"]
        return interval["high"] - interval["low"]

    assert 0.05 < width(1) < 0.12
    assert width(9) == pytest.approx(width(1))


def test_length_alone_stands_beside_the_model_and_gaps_are_explained():
    labels, probabilities = columns(CASES), columns(SCORES)
    labels[:, 2], labels[:, 3], probabilities[:, 3] = CASES, 0, 0.1
    result = evaluate(labels, probabilities, 5 + 10 * CASES, np.arange(400), flagged=SCORES > 0.5)
    figures = result.outcomes["any"]
    assert figures["length_alone"]["auc"]["value"] == 1
    assert figures["auc_gain"]["high"] < 0
    assert figures["model"]["brier"] == pytest.approx(np.mean((SCORES - CASES) ** 2))
    assert result.flagged["sound"] == pytest.approx((SCORES[~CASES] > 0.5).mean())
    assert result.not_judged["predication"] == "the model has no fit for it"
    assert result.not_judged["modality"] == "no segment has it"
    assert result.not_judged["lexical"] == "the labels do not cover it"


@pytest.mark.parametrize(("sets", "area"), [(["a"], 1), (["a", "b"], auc(CASES, SCORES))])
def test_length_ranks_by_words_unless_the_baseline_knows_several_sets(sets, area):
    table = columns(SCORES)
    result = evaluate(
        columns(CASES), table, 5 + 10 * CASES, np.arange(400), baseline=table, sets=np.resize(sets, 400)
    )
    length = result.outcomes["any"]["length_alone"]
    assert length["auc"]["value"] == pytest.approx(area)
    assert length["brier"] == pytest.approx(np.mean((SCORES - CASES) ** 2))
