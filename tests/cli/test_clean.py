from pathlib import Path

import pytest

from mtqa_plugin.reports import FORMATS
from tests.job_files import check, mtqa, write_job


@pytest.fixture(autouse=True)
def original(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = write_job(Path("in/sub/job.xlf"))
    assert check("in", "-o", "out").exit_code == 0
    return job.read_bytes()


def test_check_fails_until_the_folder_is_cleaned(original):
    assert mtqa("clean", "--check", "out").exit_code == 1
    assert mtqa("clean", "out", "-o", "delivery").exit_code == 0
    assert mtqa("clean", "--check", "delivery").exit_code == 0
    assert Path("delivery/sub/job.xlf").read_bytes() == original != Path("out/sub/job.xlf").read_bytes()


def test_in_place_leaves_a_clean_file_alone(original):
    before = Path("in/sub/job.xlf").stat().st_ino
    assert mtqa("clean", "in/sub/job.xlf", "out", "--in-place").exit_code == 0
    assert (Path("out/sub/job.xlf").read_bytes(), Path("in/sub/job.xlf").stat().st_ino) == (original, before)


def test_it_must_be_told_where_to_write():
    assert mtqa("clean", "out").exit_code == 2


def test_a_failure_outranks_the_check():
    assert mtqa("clean", "--check", "out", "missing.xlf").exit_code == 2


def test_a_note_that_a_person_rewrote_is_kept_and_named():
    job = Path("out/sub/job.xlf")
    job.write_text(job.read_text("utf-8").replace("mtqa: ", "mtqa: X").replace(" [#", "Y [#"), "utf-8")
    result = mtqa("clean", job, "--in-place")
    assert (result.exit_code, "that a person rewrote" in result.stderr) == (2, True)
    assert "mtqa: X" in job.read_text("utf-8")


def test_our_reports_stay_out_of_the_delivery():
    Path("out/brief.md").write_text("## Translation brief")
    reports = [part for suffix in FORMATS for part in ("--report", f"out/report{suffix}")]
    assert check("out", "--in-place", *reports).exit_code == 0
    assert mtqa("clean", "out", "-o", "delivery").exit_code == 0
    assert sorted(path.name for path in Path("delivery").rglob("*.*")) == ["brief.md", "job.xlf"]
