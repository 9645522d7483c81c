import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.baseline import Baseline, write_baseline
from mtqa_plugin.jobs.gate import Gate
from mtqa_plugin.reports.results import RunResult
from tests.reports.runs import FORBIDDEN, NUMBER, awkward_job, run_of, scored, skipped, small_job

FIRST_RELEASE_BASELINE = """{"format": "mtqa-baseline", "format_version": 1, "files": [
{"path": "job.xlf", "accepted": [
{"language": "sk", "unit": "open", "text": "647ae51d27d59ed9", "kind": "number", "severity": "major"}
]}
]}
"""


def judge(fail_on, run, baseline=None):
    return Gate.parse([fail_on]).judge(run, baseline and Baseline.load(Path(baseline)))


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(
    ("fail_on", "breaches"),
    [
        ("number", 1),
        ("tags", 0),
        ("Number, terms", 2),
        ("critical", 1),
        ("major", 2),
        ("minor", 3),
        ("not-translated", 1),
        ("flagged", 1),
        ("flagged:75%", 0),
        ("flagged>74,9 %", 1),
        ("flagged=0.5", 1),
        ("80%", 0),
    ],
)
def test_what_trips_the_gate(fail_on, breaches):
    assert len(judge(fail_on, small_job())) == breaches


def test_a_breach_names_its_place_and_is_safe_to_print():
    assert judge("number", run_of(scored("7", line=52, findings=(NUMBER,)))) == [
        "job.xlf:52: segment 7 (sk): the source has 10, not 16 [number, major]"
    ]
    assert "\x1b" not in judge("number", awkward_job())[0]
    assert judge("number", run_of(*[scored("7", findings=(NUMBER,))] * 25))[20:] == ["job.xlf: and 5 more"]


@pytest.mark.parametrize(
    ("fail_on", "hint"),
    [
        ("numbers", 'did you mean "number"'),
        ("", "choose from"),
        ("flagged:20", "flagged:20%"),
        ("100%", "never"),
    ],
)
def test_a_wrong_value_is_refused(fail_on, hint):
    with pytest.raises(MtqaError, match=hint):
        Gate.parse([fail_on])


def test_a_good_language_or_file_does_not_hide_a_bad_one():
    good = [scored(str(n)) for n in range(20)]
    bad = scored("x", language="cs", flagged=True)
    assert judge("flagged:20%", run_of(*good, bad)) == [
        "job.xlf (en to cs): 1 of 1 segment flagged (100.0%); the limit is 20%"
    ]
    files = [*run_of(*good).files, *run_of(scored("1", flagged=True), path="bad.xlf").files]
    assert judge("flagged:20%", RunResult(files))[0].startswith("bad.xlf")


def test_nothing_scored_fails_every_gate_but_needs_one():
    run = run_of(skipped("1", "locked"))
    assert judge("critical", run) == ["no segment could be scored, and such a run does not pass a gate"]
    assert Gate.parse([]).judge(run) == []


def test_a_baseline_accepts_all_of_its_run_and_holds_no_text(project):
    write_baseline(Path("base.json"), small_job())
    assert judge("minor,not-translated,flagged", small_job(), "base.json") == []
    assert "klapku" not in Path("base.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("now", "new"),
    [
        ([scored("open", line=99, findings=(NUMBER,))], 0),
        ([scored("open", findings=(replace(NUMBER, message="v inom jazyku"),))], 0),
        ([scored("open", findings=(replace(NUMBER, severity="critical"),))], 0),
        ([scored("6", "Wait.", "Čakajte.", findings=(NUMBER,))], 0),
        ([scored("open", target="Otvor to.", findings=(NUMBER,))], 1),
        ([scored("other", findings=(NUMBER,))], 1),
        ([scored("open", language="cs", findings=(NUMBER,))], 1),
        ([scored("open", findings=(NUMBER, FORBIDDEN))], 1),
        ([scored(id, "Wait.", "Čakajte.", findings=(NUMBER,)) for id in "56"], 1),
    ],
    ids=["moved", "reworded", "regraded", "renumbered", "edited", "unit", "language", "further", "copied"],
)
def test_what_is_new(project, now, new):
    before = scored("open", line=3, findings=(NUMBER,)), scored("5", "Wait.", "Čakajte.", findings=(NUMBER,))
    write_baseline(Path("base.json"), run_of(*before))
    assert len(judge("minor", run_of(*now), "base.json")) == new


def test_a_baseline_holds_in_another_checkout_and_folder(project, monkeypatch):
    faulty = scored("1", findings=(NUMBER,))
    write_baseline(Path("ci/base.json"), run_of(faulty, path=project / "sk/job.xlf"))
    monkeypatch.chdir(shutil.copytree(project, project.with_name("clone")) / "ci")
    assert judge("number", run_of(faulty, path="../sk/job.xlf"), "base.json") == []
    assert len(judge("number", run_of(faulty, path="../sk/other.xlf"), "base.json")) == 1


def test_rewriting_keeps_the_entries_of_files_not_checked(project):
    faulty = scored("1", findings=(NUMBER,))
    Path("kept.xlf").touch()
    for name in ("kept.xlf", "gone.xlf", "job.xlf"):
        write_baseline(Path("base.json"), run_of(faulty, path=name))
    assert set(Baseline.load(Path("base.json")).files) == {"kept.xlf", "job.xlf"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_of_the_first_release_opens(project, encoding):
    Path("base.json").write_text(FIRST_RELEASE_BASELINE, encoding=encoding, newline="\r\n")
    assert judge("number", run_of(scored("open", findings=(NUMBER,))), "base.json") == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"files": []}', "not an mtqa baseline"),
        (b"{\n<<<<<<< HEAD", "base.json:2"),
        (b"\xff\x00\x80", "not an mtqa baseline"),
        (b'{"format": "mtqa-baseline", "format_version": 2}', "newer mtqa"),
    ],
)
def test_another_file_is_neither_read_as_a_baseline_nor_overwritten(project, content, message):
    path = Path("base.json")
    path.write_bytes(content)
    with pytest.raises(MtqaError, match=message):
        write_baseline(path, small_job())
    assert path.read_bytes() == content
