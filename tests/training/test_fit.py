from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.model import save_model
from mtqa_plugin.model.model import logistic
from mtqa_plugin.training.adapt import adapt
from mtqa_plugin.training.data import FitOptions
from mtqa_plugin.training.fit import fit
from mtqa_plugin.training.logistic import Regression
from mtqa_plugin.training.ranking import auc
from mtqa_plugin.training.resampling import bootstrap_samples, folds
from tests.training.made_up import NAMES, made_up

QUICK = FitOptions(replications=12)


@pytest.fixture(scope="module")
def fitted():
    return fit(made_up())


def risk(model, data, place=0):
    return model.predict(data.columns(model.predictors))[:, place, 0]


def table(fitted, name, outcome="any"):
    return [row for t in fitted.tables if t.name == name for row in t.rows if row["outcome"] == outcome]


def test_weighted_fit_equals_statsmodels_glm():
    data = made_up(300)
    design, weights = sm.add_constant(data.values), np.arange(300) % 3 + 1.0
    ours = Regression(design, data.labels[:, 0], weights, np.zeros(5), np.zeros(5)).fit(range(5))
    theirs = sm.GLM(data.labels[:, 0], design, sm.families.Binomial(), freq_weights=weights).fit()
    assert ours.coefficients == pytest.approx(theirs.params, abs=1e-6)
    assert ours.p_values == pytest.approx(theirs.pvalues, abs=1e-5)
    assert ours.deviance == pytest.approx(theirs.deviance)


def test_a_start_far_from_the_answer_still_converges():
    data = made_up(200)
    regression = Regression(data.values, data.labels[:, 0], np.ones(200), np.zeros(4), np.full(4, 1e-6))
    near = regression.fit(range(4))
    far = regression.fit(range(4), near._replace(coefficients=np.array([-30.0, 30, 30, 30])))
    assert far.coefficients == pytest.approx(near.coefficients, abs=1e-3)


def test_finds_the_true_predictors_and_their_standard_errors(fitted):
    equation, data = fitted.model.equations["any"], made_up()
    assert set(equation.predictors) == {"signal", "weak"}
    assert equation.coefficients.shape == (100, 3)
    exact = sm.Logit(data.labels[:, 0], sm.add_constant(data.columns(equation.predictors))).fit(disp=False)
    assert equation.coefficients.mean(axis=0) == pytest.approx(exact.params, abs=0.06)
    assert equation.coefficients.std(axis=0) == pytest.approx(exact.bse, rel=0.25)


def test_rare_and_unknown_categories_are_refused_with_the_reason(fitted):
    assert fitted.model.outcomes == ("any", "lexical")
    assert "3 of 1200 segments" in fitted.model.refused["compound"]
    assert "cannot express" in fitted.model.refused["modality"]


def test_data_without_sound_segments_is_refused():
    data = made_up(100)
    data.labels[:, 0] = 1
    with pytest.raises(MtqaError, match="100 of 100 segments"):
        fit(data)


def test_one_seed_gives_one_file(tmp_path):
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        save_model(fit(made_up(200), replace(QUICK, seed=seed)).model, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()


def test_held_out_figures_do_not_reward_selecting_from_noise():
    names = [f"noise {number}" for number in range(40)]
    noise = np.random.default_rng(5).normal(size=(300, 40))
    result = fit(made_up(300, values=noise, predictors=names, external=names), QUICK)
    assert result.model.validation["any"]["auc"] < 0.58


@pytest.mark.parametrize("paper", [False, True])
def test_separated_labels_get_a_finite_fit_that_ranks_them(paper):
    data = made_up(200)
    data.labels[:, 0] = data.values[:, 0] > 0
    result = fit(data, replace(QUICK, paper=paper))
    assert abs(result.model.equations["any"].coefficients).max() < 20
    assert auc(data.labels[:, 0], risk(result.model, data)) > 0.98
    assert any("separate" in note for note in result.notes) == paper


def test_a_rare_cue_that_is_always_right_is_chosen():
    data = made_up(600, shift=-2)
    data.values[:, 2] = np.arange(600) % 30 == 0
    data.labels[data.values[:, 2] == 1, 0] = 1
    assert "noise" in fit(data, QUICK).model.equations["any"].predictors


@pytest.mark.parametrize("paper", [False, True])
def test_copies_and_constants_are_passed_over(paper):
    data = made_up(400)
    data.values[:, 2], data.values[:, 3] = 1 - 2 * data.values[:, 0], 7
    assert set(fit(data, replace(QUICK, paper=paper)).model.equations["any"].predictors) == {"signal", "weak"}


def test_paper_tables_agree_with_statsmodels():
    data = made_up(500)
    result = fit(data, replace(QUICK, paper=True))
    assert {row["threshold"] for row in table(result, "stepwise")} == {0.05, 0.2}
    alone = sm.Logit(data.labels[:, 0], sm.add_constant(data.values[:, :1])).fit(disp=False)
    assert table(result, "stepwise")[0]["wald"] == pytest.approx(alone.tvalues[1] ** 2, rel=1e-3)
    single = table(result, "subsets")[1]
    assert single["likelihood_ratio"] == pytest.approx(alone.llr, rel=1e-3)
    assert single["pearson_chi_square"] == pytest.approx((alone.resid_pearson**2).sum(), rel=1e-3)
    assert all(row["p"] < 0.05 for row in table(result, "marginal") if row["action"] == "kept")
    assert {row["held_out_segments"] for row in table(result, "bootstrap")} == {125}


def test_candidates_forced_and_rising():
    data = made_up(500, slopes=(1.5, -1, 0, 0))
    options = replace(QUICK, candidates={"lexical": ["weak"]}, forced={"any": ["noise"]}, rising={"weak"})
    equations = fit(data, options).model.equations
    assert equations["any"].predictors[:2] == ("noise", "signal")
    assert "weak" not in equations["any"].predictors
    assert equations["lexical"].predictors == ()


@pytest.mark.parametrize(("wanted", "share"), [("strict", 0.8), ("lenient", 0.2)])
def test_the_model_keeps_the_chosen_sets_intercept(wanted, share):
    strict = np.arange(1200) < 500
    data = made_up(shift=np.where(strict, 2.0, -2.0), sets=np.where(strict, "strict", "lenient"))
    model = fit(data, replace(QUICK, intercept_set=wanted)).model
    assert risk(model, data).mean() == pytest.approx(share, abs=0.05)
    assert model.equations["any"].intercept_set == wanted


def test_row_weights_count():
    data = made_up(600)
    model = fit(replace(data, weights=1 + 3 * data.labels[:, 0]), QUICK).model
    assert logistic(model.intercepts[0]) == pytest.approx(0.8, abs=0.06)


def test_samples_and_folds_keep_documents_whole():
    documents = np.arange(400) // 4
    assert np.sum(folds(documents, 4, 0), axis=0).tolist() == [1] * 400
    assert not any(np.ptp(held.reshape(-1, 4).astype(int), axis=1).any() for held in folds(documents, 4, 0))
    for counts, held in bootstrap_samples(documents, 5, 0):
        assert (counts.sum(), held.sum(), counts[held].sum()) == (400, 100, 0)
        assert not np.ptp(counts.reshape(-1, 4), axis=1).any()


def test_one_number_flags_no_more_sound_segments_than_allowed(fitted):
    data = made_up(4000, seed=3)
    probabilities = fitted.model.predict(data.columns(fitted.model.predictors))
    flagged = fitted.model.flags(probabilities, data.words).any(axis=1)
    assert np.array_equal(flagged, probabilities[:, 0, 0] > fitted.model.threshold)
    assert flagged[data.labels[:, 0] == 0].mean() == pytest.approx(0.1, abs=0.03)


def test_adapting_learns_the_users_error_rate_and_keeps_the_ranking(fitted):
    few, test = made_up(80, seed=1, shift=-2), made_up(2000, seed=2, shift=-2)
    model = adapt(fitted.model, few, QUICK).model
    assert risk(fitted.model, test).mean() > 0.45
    assert risk(model, test).mean() == pytest.approx(test.labels[:, 0].mean(), abs=0.07)
    assert auc(test.labels[:, 0], risk(model, test)) > 0.8


def test_adapting_takes_up_a_predictor_that_the_base_lacks(fitted):
    slopes = (0.5, 0, 2, 0)
    few, test = made_up(300, seed=1, slopes=slopes), made_up(2000, seed=2, slopes=slopes)
    assert auc(test.labels[:, 0], risk(fitted.model, test)) < 0.65
    assert auc(test.labels[:, 0], risk(adapt(fitted.model, few, QUICK).model, test)) > 0.8


def test_a_category_without_labels_moves_with_any_error(fitted):
    few = made_up(300, seed=1, shift=-2)
    few.labels[:, 1:] = np.nan
    result = adapt(fitted.model, few, QUICK)
    assert risk(result.model, few, 6).mean() < 0.5 * risk(fitted.model, few, 6).mean()
    assert list(result.model.validation) == ["any"]
    assert "Meaning, wording: stays close to the base model, as the labels cannot express it" in result.notes


def test_values_must_be_finite():
    with pytest.raises(MtqaError, match=f'"{NAMES[0]}" is not a finite'):
        made_up(10, values=np.full((10, 4), np.nan))
