import os
from pathlib import Path

import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.plan import plan
from tests.job_files import write_job


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (
        "job/a.xlf",
        "job/sub/a.xlf",
        "job/mtqa-out/a.xlf",
        "job/.git/a.xlf",
        "job/._a.xlf",
        "b.XLF",
    ):
        write_job(tmp_path / name)
    Path("job/brief.pdf").write_text("brief")


def outputs(jobs):
    return [job.output.as_posix() for job in jobs]


def test_a_folder_keeps_its_shape():
    planned = plan(["job", "b.XLF", "job/a.xlf"], "out")
    assert outputs(planned.jobs) == ["out/a.xlf", "out/sub/a.xlf", "out/b.XLF"]
    assert outputs(planned.companions) == ["out/brief.pdf"]


def test_a_folder_is_not_copied_into_itself_and_earlier_results_are_no_jobs():
    write_job(Path("job/out/a.xlf"))
    planned = plan(["job"], "job/out")
    assert (outputs(planned.jobs), planned.companions) == (["job/out/a.xlf", "job/out/sub/a.xlf"], [])


def test_a_reference_within_the_folder_is_no_job():
    assert outputs(plan(["job"], "out", also_read=[Path("job/a.xlf")]).jobs) == ["out/sub/a.xlf"]


@pytest.mark.parametrize(
    ("output", "expected"),
    [("c.xliff", "c.xliff"), ("out", "out/b.XLF"), ("v1.2/", "v1.2/b.XLF"), ("job", "job/b.XLF")],
)
def test_one_file_goes_to_a_file_or_a_folder(output, expected):
    assert outputs(plan(["b.XLF"], output).jobs) == [expected]


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        (["job/a.xlf", "job/sub/a.xlf"], {"output": "out"}, "both .* would be written here"),
        (["job/a.xlf", "b.XLF"], {"output": "out.xlf"}, "need an output folder"),
        (["b.XLF"], {"output": "job/../b.XLF"}, "--in-place does that"),
        (["job"], {"output": "job"}, "will not write over an input"),
        (["job/sub/a.xlf"], {"output": "job", "also_read": [Path("job/a.xlf")]}, "which the check reads"),
        (["b.XLF"], {"in_place": True, "also_written": [Path("b.XLF")]}, "will not write over an input"),
        (["b.XLF"], {"output": "c.xml", "also_written": [Path("c.xml")]}, "both"),
        (["b.XLF"], {"output": "b.tmx"}, "mtqa convert"),
        (["b.XLF"], {"also_written": [Path("b.XLF/report.json")]}, "is not a folder"),
    ],
)
def test_refusals(inputs, options, message):
    with pytest.raises(MtqaError, match=message):
        plan(inputs, **options)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_to_an_input_is_the_input(link):
    link("b.XLF", "link.xlf")
    with pytest.raises(MtqaError, match="will not write over an input"):
        plan(["b.XLF"], "link.xlf")


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_names_that_differ_in_case_alone_clash_on_windows_and_macos(monkeypatch, platform):
    write_job(Path("A.xlf"))
    monkeypatch.setattr("sys.platform", platform)
    with pytest.raises(MtqaError, match="both"):
        plan(["A.xlf", "job/a.xlf"], "out")


def test_a_folder_without_jobs_is_a_failure():
    Path("empty").mkdir()
    assert "no bilingual file" in str(plan(["empty"], "out").failures[0])
