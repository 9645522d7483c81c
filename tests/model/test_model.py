import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.model import SHIPPED, load_model, save_model
from mtqa_plugin.model.file import SHIPPED_FOLDER

STORED = Path(__file__).with_name("version-1.json")
SCHEMA = json.loads((Path(__file__).parents[2] / "schemas" / "model.schema.json").read_text())


@pytest.fixture
def model():
    return load_model(STORED, external=True)


def changed(tmp_path, change):
    data = json.loads(STORED.read_text())
    change(data)
    (tmp_path / "m.json").write_text(json.dumps(data))
    return tmp_path / "m.json"


def test_a_version_1_file_gives_the_mean_and_the_bootstraps_interval(model):
    fits = 1 / (1 + np.exp(-np.array([1, 1.2, 0.8])))
    margin = 1.96 * fits.std(ddof=1)
    expected = [fits.mean(), fits.mean() - margin, fits.mean() + margin]
    assert model.predict(np.array([[3, 0]]))[0, 0] == pytest.approx(expected, abs=1e-6)


def test_a_refused_category_has_no_probability_and_no_flag(model):
    probabilities = model.predict(np.array([[5, 10]]))
    assert np.isnan(probabilities[0, 1:6]).all()
    assert model.flags(probabilities, np.array([3])).tolist() == [
        [True, False, False, False, False, False, True]
    ]


def test_any_error_is_never_less_likely_than_a_category(model):
    probabilities = model.predict(np.array([[-3, 10]]))[0]
    assert probabilities[0].tolist() == probabilities[6].tolist()
    assert probabilities[0, 0] > 0.99


def test_values_beyond_the_training_range_are_clipped(model):
    assert np.array_equal(*model.predict(np.array([[5, 0], [1e9, -1e9]])), equal_nan=True)


def test_the_threshold_follows_the_length(model):
    assert model.thresholds(np.array([0, 1, 3, 7, 500]))[:, 0] == pytest.approx([0.2, 0.2, 0.5, 0.8, 0.8])


def test_contributions_are_the_parts_of_the_log_odds(model):
    parts = model.contributions(np.array([[3, 2]]))[0]
    assert (parts[0].tolist(), parts[6].tolist(), model.intercepts[6]) == ([1, 0], [0, 2], -5)


def test_a_segments_probabilities_do_not_depend_on_its_batch():
    model = load_model("reference")
    values = np.random.default_rng(0).random((700, len(model.predictors)), dtype=np.float32)
    together = model.predict(values)
    assert np.array_equal(
        together, np.concatenate([model.predict(row[None]) for row in values]), equal_nan=True
    )
    assert np.array_equal(together[::-1], model.predict(values[::-1]), equal_nan=True)
    assert model.predict(values[:0]).shape == (0, 7, 3)


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_models_follow_the_schema_and_survive_saving(name, tmp_path):
    path = SHIPPED_FOLDER / f"{name}.json"
    jsonschema.validate(json.loads(path.read_bytes()), SCHEMA)
    model = load_model(name)
    assert model.coefficients.shape[1:] == (7, 100)
    assert not model.refused
    save_model(model, tmp_path / "copy.json")
    assert json.loads((tmp_path / "copy.json").read_bytes()) == json.loads(path.read_bytes())


def test_predicting_loads_no_statistics_library():
    code = "import sys, mtqa_plugin.model as m; m.load_model('light'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"statsmodels", "scipy", "pandas"} & set(loaded.split())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(format="other"), "not an mtqa model"),
        (lambda d: d.update(schema_version=3), "schema version 3"),
        (lambda d: d["outcomes"].pop("any"), "'any' is missing"),
        (lambda d: d["outcomes"]["any"].update(predictors=["c"]), "or an unknown one"),
        (lambda d: d["outcomes"]["any"].update(coefficients=[[0], [0], [0]]), "do not match"),
        (lambda d: d["outcomes"]["any"].update(coefficients=[[0, float("nan")]] * 3), "finite numbers"),
        (lambda d: d["outcomes"]["any"].update(coefficients=[[0, "1"]] * 3), "finite numbers"),
        (lambda d: d["outcomes"]["any"]["coefficients"].pop(), "numbers of fits differ"),
        (lambda d: d["outcomes"]["any"]["threshold"].update(words=[7, 1]), "rising numbers"),
        (lambda d: d["predictors"][0].update(scale=0), "no range"),
        (lambda d: d["predictors"][0].update(signature="x:1"), 'the measure "a", which this mtqa lacks'),
    ],
)
def test_a_damaged_file_is_refused_plainly(tmp_path, change, message):
    with pytest.raises(MtqaError, match=f"m.json: .*{message}"):
        load_model(changed(tmp_path, change), external=True)


def test_a_measure_that_has_changed_since_training_is_an_error(tmp_path):
    def change(data):
        data["predictors"][0].update(name="length", signature="surface:0")
        data["outcomes"]["any"]["predictors"] = ["length"]

    with pytest.raises(MtqaError, match='trained on "length" as surface:0'):
        load_model(changed(tmp_path, change))


def test_outside_scores_and_missing_files_are_named():
    with pytest.raises(MtqaError, match='outside score "a"'):
        load_model(STORED)
    with pytest.raises(MtqaError, match=r"lite: no such model.*light"):
        load_model("lite")
