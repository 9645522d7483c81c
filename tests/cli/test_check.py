import json
import os
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.job_files import SOUND, WRONG_NUMBER, check, mtqa, numbered_pairs, start_mtqa, write_job

PLANTED = {
    "8": "number",
    "13": "term-forbidden",
    "15": "term-missing",
    "20": "tags",
    "23": "placeholder",
    "27": "untranslated",
    "31": "wrong-language",
}


@pytest.fixture(autouse=True)
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_job(Path("job.xlf"))


def test_the_sample_with_the_default_model(samples):
    result = mtqa("check", samples / "job.xlf", "-t", samples / "terms.tbx", "--report", "report.json")
    assert result.exit_code == 0, result.output
    segments = json.loads(Path("report.json").read_bytes())["files"][0]["segments"]
    found = {
        each["id"]: [finding["kind"] for finding in each["findings"]] for each in segments if each["findings"]
    }
    assert found.keys() == PLANTED.keys()
    assert all(kind in found[name] for name, kind in PLANTED.items())
    assert Path("mtqa-out/job.xlf").read_text("utf-8").count("mtqa: ") == sum(
        each["flagged"] for each in segments
    )
    assert all(text in result.stdout for text in ("mtqa-out", "mtqa clean", "forbidden", "Outside the flags"))


def test_a_second_run_gives_the_same_bytes(job):
    assert check(job, "--in-place").exit_code == 0
    first = job.read_bytes()
    assert check(job, "--in-place", "--no-cache").exit_code == 0
    assert b"mtqa: " in first
    assert job.read_bytes() == first


def test_a_folder_comes_out_whole():
    write_job(Path("in/úloha [1]/a.xlf"))
    Path("in/project.sdlproj").write_text("<Project/>")
    assert check("in", "-o", "out").exit_code == 0
    assert "mtqa: " in Path("out/úloha [1]/a.xlf").read_text("utf-8")
    assert Path("out/project.sdlproj").read_text() == "<Project/>"


def test_the_gate_and_its_baseline(job):
    gate = [job, "--no-write", "--fail-on", "number"]
    assert check(*gate).exit_code == 1
    assert check(*gate, "--disable", "number").exit_code == 0
    assert "cannot trip on number" in check(*gate, "--disable", "number").stdout
    assert check(*gate, "--write-baseline", "known.json").exit_code == 0
    assert check(*gate, "--baseline", "known.json").exit_code == 0
    write_job(job, [WRONG_NUMBER, ("Wait 5 minutes.", "Počkajte 6 minút.")])
    assert check(*gate, "--baseline", "known.json").exit_code == 1
    assert not Path("mtqa-out").exists()


@pytest.mark.parametrize("kind", ["terms", "memory", "checklist", "not-a-translation"])
def test_a_gate_that_cannot_trip_says_so_even_when_quiet(job, kind):
    assert "cannot trip on" in check(job, "--no-write", "-q", "--fail-on", kind).stderr
    assert "cannot trip on" not in check(job, "--no-write", "-q", "--fail-on", "number").stderr


def test_a_finding_in_a_zip_names_its_member(job):
    with ZipFile("job.zip", "w") as archive:
        archive.write(write_job(Path("sound.xlf"), [SOUND]), "sk/sound.xlf")
        archive.write(job, "sk/faulty.xlf")
    reports = [f"report.{suffix}" for suffix in ("csv", "md", "xml", "sarif", "html")]
    result = check("job.zip", "--fail-on", "number", *(f"--report={name}" for name in reports))
    assert "job.zip/sk/faulty.xlf:4: segment 2" in result.stderr
    assert "sk/faulty.xlf, 2" in result.stdout
    mtqa("compare", "job.zip", "mtqa-out/job.zip", "--no-check", "--report", "changes.csv")
    for name in (*reports, "changes.csv"):
        assert "sk/faulty.xlf" in Path(name).read_text("utf-8").replace("\\/", "/"), name


def test_options_overrule_the_settings_file(job):
    Path("mtqa.toml").write_text('note-lang = "sk"\nthreshold = 0\nfail-on = "number"')
    result = check(job, "-o", "sk.xlf")
    assert (result.exit_code, "mtqa.toml" in result.stdout) == (1, True)
    assert "chyba" in Path("sk.xlf").read_text("utf-8")
    check(job, "-o", "en.xlf", "--note-lang", "en", "--budget", "100%")
    assert "error" in Path("en.xlf").read_text("utf-8")
    assert check(job, "--no-settings").exit_code == 0


def test_pipes(job):
    check(job, "-o", "out.xlf")
    piped = check("-", input=job.read_bytes())
    assert piped.stdout_bytes == Path("out.xlf").read_bytes()
    assert "stdin.xlf" in piped.stderr
    assert mtqa("clean", "-", input=piped.stdout_bytes).stdout_bytes == job.read_bytes()
    report = check("-", "--stdin-name", "sk/a.xlf", "--no-write", "--report", "-", input=job.read_bytes())
    assert json.loads(report.stdout_bytes)["files"][0]["path"] == "sk/a.xlf"
    broken = check("-", input=job.read_bytes()[:-30])
    assert (broken.exit_code, broken.stdout_bytes) == (2, b"")
    assert broken.stderr.startswith("mtqa: stdin.xlf:")


def test_a_console_with_a_legacy_code_page(tmp_path):
    write_job(tmp_path / "úloha č.xlf", [SOUND, WRONG_NUMBER])
    process = start_mtqa(
        tmp_path, "check", "úloha č.xlf", "--model", "light", environment={"PYTHONIOENCODING": "cp437"}
    )
    output, errors = process.communicate()
    assert (process.returncode, errors) == (0, b"")
    assert "úloha" in output.decode("cp437")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_progress_bar_and_colour_unless_no_color_is_set(tmp_path, no_color):
    reader, terminal = pytest.importorskip("pty").openpty()
    write_job(tmp_path / "job.xlf", numbered_pairs(30))
    process = start_mtqa(
        tmp_path,
        *("check", "job.xlf", "--model", "light"),
        prelude="from mtqa_plugin.cli import progress; progress.QUIET_SECONDS = 0",
        environment={"NO_COLOR": no_color, "TERM": "xterm"},
        stdout=terminal,
        stderr=terminal,
    )
    os.close(terminal)
    shown = b""
    with os.fdopen(reader, "rb", buffering=0) as screen, suppress(OSError):
        while chunk := screen.read(4096):
            shown += chunk
    assert process.wait() == 0
    assert b"/30" in shown
    assert (b"\x1b[32m" in shown) == (not no_color)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_report_in_the_checked_folder_replaces_an_earlier_report_but_never_a_job(suffix):
    for _ in range(2):
        result = check(".", "--no-write", "--report", f"report.{suffix}")
        assert (result.exit_code, result.stdout[:7]) == (0, "job.xlf")
    assert mtqa("convert", "job.xlf", f"table.{suffix}").exit_code == 0
    result = check(".", "--no-write", "--report", f"table.{suffix}")
    assert (result.exit_code, "will not write over an input" in result.stderr) == (2, True)


def test_the_summary_says_what_the_baseline_accepts(tmp_path):
    job, baseline = write_job(tmp_path / "job.xlf"), tmp_path / "accepted.json"
    written = check(job, "--no-write", "--write-baseline", baseline).output
    assert f"Baseline: {baseline} accepts 1 of 1 problem found now." in written
    write_job(job, [WRONG_NUMBER, ("Wait 5 minutes.", "Počkajte 7 minút.")])
    assert "accepts 1 of 2 problems" in check(job, "--no-write", "--baseline", baseline).output
