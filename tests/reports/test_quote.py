from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from mtqa_plugin.reports.quote import RISK_BANDS, Quote
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.segment import Assessment, Finding, Match, Plural, Segment, Tag
from tests.reports.runs import run_of, scored, skipped, small_job


def sheet(report, run, name):
    header, *rows = openpyxl.load_workbook(report(".xlsx", run))[name].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def changed(assessment, **fields):
    return replace(assessment, segment=replace(assessment.segment, **fields))


def bands(*assessments):
    return [band for _, _, band in Quote(run_of(*assessments)).banded()]


def test_the_bands_add_up_to_the_summary(report):
    (summary,) = sheet(report, small_job(), "Summary")
    rows = sheet(report, small_job(), "Risk bands")
    expected = {"Source words": 14, "Target words": 12, "Flagged words": 10, "Expected errors": 1.4}
    assert {name: summary[name] for name in expected} == expected
    assert {name: sum(row[name] or 0 for row in rows) for name in expected} == pytest.approx(expected)
    assert [row["Risk band"] for row in sheet(report, small_job(), "Segments")] == [
        *("Lowest risk", "Middle risk", "Low risk", "Highest risk", "To translate")
    ]


def test_a_repetition_is_paid_once_across_files_but_once_for_each_language(report):
    first = [scored("1", "Open the valve."), scored("2", "Open  the valve."), scored("3", "Stop.")]
    second = [scored("1", "Open the valve."), scored("1", "Open the valve.", language="cs")]
    run = RunResult([FileResult(Path("a.xlf"), first), FileResult(Path("b.xlf"), second)])
    total = sheet(report, run, "Summary")[-1]
    assert (total["Source words"], total["Source words to pay"]) == (13, 7)
    repeated = [row for row in sheet(report, run, "Risk bands") if row["Risk band"] == "Repetitions"]
    assert [(row["File"], row["Target language"], row["Source words"]) for row in repeated] == [
        ("a.xlf", "sk", 3),
        ("b.xlf", "sk", 3),
    ]


def test_what_needs_another_translation_is_no_repetition():
    one = scored("1")
    others = {"plural": Plural("few")}, {"variant": "female"}, {"source_tags": (Tag(0, "empty", "1"),)}
    assert "Repetitions" not in bands(changed(one, skip="locked"), one, *(changed(one, **o) for o in others))


def test_a_segment_falls_into_the_band_with_the_least_work():
    exact, close = (changed(scored("1", f"Text {n}"), match=Match(n)) for n in (100, 97))
    copied = scored("2", findings=(Finding("untranslated", "critical", reason="untranslated"),))
    unscored = Assessment(Segment("Read it.", "Prečítajte to.", "en", "sk"), words=2)
    assert bands(exact, exact, close, close, copied, skipped("3", "not-translated"), unscored) == [
        *("Memory 100%", "Memory 100%", "Memory 95 to 99%", "Repetitions"),
        *("To translate", "To translate", "To read"),
    ]


@pytest.mark.parametrize("shape", [(12, 1), (1, 12)], ids=["raw translation", "a person's text"])
def test_risk_bands_divide_any_job_into_fifths(report, shape):
    random = np.random.default_rng(0)
    sizes = zip(random.integers(2, 30, 300), random.beta(*shape, 300), strict=True)
    job = [scored(str(n), "word " * size + str(n), "slovo " * size, p) for n, (size, p) in enumerate(sizes)]
    rows = sheet(report, run_of(*job), "Risk bands")
    words = np.array([row["Source words"] for row in rows])
    assert [row["Risk band"] for row in rows] == list(RISK_BANDS)
    assert words / words.sum() == pytest.approx([0.2] * 5, abs=0.01)
    for name in "Expected errors per 100 words", "Band starts at (per 100 words)":
        assert np.all(np.diff([row[name] for row in rows]) < 0)
