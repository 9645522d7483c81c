"""What mtqa 0.1.0 (commit be82e1e) wrote must open whole in every later release. Never rewrite it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from mtqa_plugin import check_file, check_segments, clean_file, load_model
from mtqa_plugin.archive import content_of
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions
from mtqa_plugin.segment import OUTCOMES
from tests.job_files import EN_SK, LIGHT, check

STORED = Path(__file__).parent / "0.1.0"
ANNOTATED = [
    Path("annotated", p.name) for p in sorted((STORED / "annotated").iterdir()) if p.name != "job.en.txt"
]
ANNOTATED.append(Path("its/job.xlf"))


@pytest.fixture(autouse=True)
def copied(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def content(path):
    with path.open("rb") as stream:
        return content_of(stream, path)


@pytest.mark.parametrize("path", ANNOTATED, ids=str)
def test_an_annotated_file_gives_its_notes_and_scores_and_cleans_to_its_original(path):
    read = list(open_document(path, ReadOptions("en", "sk")).assessments())
    noted = [each for each in read if each.note]
    assert len(noted) == (8 if path.suffix in (".sdlxliff", ".mqxliff") else 2)
    assert any("16" in each.note for each in noted)
    if path.suffix not in (".txt", ".mqxliff"):
        assert set(noted[0].probabilities) >= set(OUTCOMES) - {"major"}
    assert clean_file(path, in_place=True)
    assert content(path) == content(Path("original", path.name))


@pytest.mark.parametrize("path", ANNOTATED, ids=str)
def test_an_untouched_copy_is_replaced(path):
    before = path.read_bytes()
    check_file(Path("original", path.name), output=path, **LIGHT)
    assert path.read_bytes() != before


@pytest.mark.parametrize("suffix", [".json", ".html", ".sarif", ".xml", ".xlsx"])
def test_an_untouched_report_is_replaced(suffix):
    report = Path(f"reports/report{suffix}")
    before = report.read_bytes()
    check_file("original/job.po", report=report, **LIGHT)
    assert report.read_bytes() != before


def test_the_dismissals_hold():
    found = [[f.kind for f in each.findings] for each in check_file("gate/job.xlf", **LIGHT).assessments]
    assert found == [[], ["number"], []]


def test_the_baseline_holds():
    gate = ["gate/job.xlf", "--no-write", "--fail-on", "number"]
    assert (check(*gate).exit_code, check(*gate, "--baseline", "gate/baseline.json").exit_code) == (1, 0)


def test_the_trained_model_has_its_coefficients_and_scores_as_it_did():
    model, stored = load_model("model.json"), json.loads(Path("model.json").read_text("utf-8"))
    for outcome, equation in stored["outcomes"].items():
        assert np.allclose(model.equations[outcome].coefficients, equation["coefficients"])
    pairs = [("Close the valve.", "Zatvorte ventil."), ("Close the pump.", "Zatvorte the pump.")]
    risks = [each.probabilities["any"].mean for each in check_segments(pairs, model=model, **EN_SK)]
    assert risks == pytest.approx([0.0033, 0.4848], abs=1e-3)
