import os
import signal
import sys
from pathlib import Path

import pytest

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.xml.document import XmlDocument
from tests.job_files import check, mtqa, numbered_pairs, start_mtqa, write_job

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")
HALFWAY = """
import time
from mtqa_plugin.formats.xml.document import XmlDocument
def annotate(self, out, *_):
    out.write(b"<xliff")
    print("writing", flush=True)
    time.sleep(60)
XmlDocument.annotate = annotate
"""


@pytest.fixture(autouse=True)
def job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_job(Path("job.xlf"))


def files():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file() and path.parts[0] != "cache")


def test_bad_files_get_a_line_each_and_do_not_stop_the_good_one(job):
    Path("cut.xlf").write_bytes(job.read_bytes()[:-30])
    Path("photo.png").write_bytes(b"\x89PNG\0")
    result = check("cut.xlf", "missing.xlf", "photo.png", job, "--fail-on", "number", "-o", "out")
    assert result.exit_code == 2
    places = [line.split()[1] for line in result.stderr.splitlines()]
    assert places[:3] == ["cut.xlf:4:", "missing.xlf:", "photo.png:"]
    assert os.listdir("out") == ["job.xlf"]  # noqa: PTH208


@pytest.mark.parametrize(
    "arguments",
    [
        ["-o", "job.xlf"],
        ["-o", ""],
        ["-o", "job.xlf/out/"],
        ["-o", "out", "--in-place"],
        ["-t", "terms.csv", "--report", "terms.csv"],
        ["-t", "terms.csv", "--write-baseline", "terms.csv"],
        ["-t", "missing.tbx"],
        ["--report", "report.docx"],
        ["--report", "a.json", "--report", "a.json"],
        ["--fail-on", "numbr"],
        ["--threshold", "high"],
        ["--model", "missing.json"],
        ["--reference", "missing.txt"],
        ["--no-such-option"],
    ],
)
def test_a_wrong_call_writes_nothing(job, arguments):
    Path("terms.csv").write_text("en,sk\nvalve,ventil\n")
    before = {name: Path(name).read_bytes() for name in files()}
    result = check(job, *arguments)
    assert result.exit_code == 2
    assert "unexpected" not in result.stderr
    assert {name: Path(name).read_bytes() for name in files()} == before


def test_a_termbase_with_nothing_for_the_run_is_an_error(job):
    Path("de.csv").write_text("en,de\nvalve,Ventil\n")
    result = check(job, "-t", "de.csv")
    assert (result.exit_code, "de.csv" in result.stderr) == (2, True)
    assert not Path("mtqa-out").exists()
    result = check(job, write_job(Path("german.xlf"), language="de"), "-t", "de.csv")
    assert (result.exit_code, "no Slovak" in result.stdout) == (0, True)


def test_an_unexpected_exception_is_one_line_and_status_2(job, monkeypatch):
    monkeypatch.setattr(XmlDocument, "annotate", lambda *_: 1 / 0)
    result = check(job, "--fail-on", "number")
    assert (result.exit_code, files()) == (2, ["job.xlf"])
    assert result.stderr.startswith("mtqa: job.xlf: unexpected ZeroDivisionError")


def test_a_missing_encoder_is_said_once_and_no_other_model_steps_in(job, monkeypatch):
    def offline(self):
        raise MtqaError("no encoder")

    monkeypatch.setattr("mtqa_plugin.measures.measurer.Measurer.prepare", offline)
    result = mtqa("check", job, write_job(Path("other.xlf")))
    assert (result.exit_code, result.stderr, files()) == (2, "mtqa: no encoder\n", ["job.xlf", "other.xlf"])


def test_work_saved_during_the_check_is_not_written_over(job, monkeypatch):
    annotate = XmlDocument.annotate

    def save_meanwhile(*arguments):
        annotate(*arguments)
        job.write_text("newer work")

    monkeypatch.setattr(XmlDocument, "annotate", save_meanwhile)
    assert (check(job, "--in-place").exit_code, job.read_text()) == (2, "newer work")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_leaves_the_input_whole_and_nothing_half_written(job, tmp_path, name):
    before = job.read_bytes()
    prelude = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler){HALFWAY}"
    process = start_mtqa(
        tmp_path, "check", job, "--in-place", "--model", "light", "--no-cache", prelude=prelude
    )
    assert process.stdout.readline() == b"writing\n"
    process.send_signal(getattr(signal, name))
    assert b"interrupted" in process.communicate()[1]
    assert (process.returncode, files(), job.read_bytes()) == (2, ["job.xlf"], before)


@posix
def test_a_disk_that_fills_leaves_the_input_whole_and_nothing_half_written(job, tmp_path):
    before = write_job(job, numbered_pairs(100)).read_bytes()
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({len(before)}, {len(before)}))"
    process = start_mtqa(tmp_path, "check", job, "--in-place", "--model", "light", prelude=limit)
    assert process.communicate()[1].startswith(b"mtqa: job.xlf: cannot write")
    assert (process.returncode, job.read_bytes()) == (2, before)
    assert files() == ["job.xlf"]


@posix
def test_a_closed_pipe_is_not_taken_for_the_gate(job, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    process = start_mtqa(tmp_path, "check", job, "--model", "light", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 2)


def test_post_editing_done_in_the_default_folder_is_not_written_over(job):
    os.utime(job, (1e9, 1e9))
    assert [check(job).exit_code for _ in range(2)] == [0, 0]
    copy = Path("mtqa-out/job.xlf")
    edited = copy.read_text("utf-8").replace("16 barov", "10 barov")
    copy.write_text(edited, "utf-8")
    result = check(job)
    assert (result.exit_code, "would be lost" in result.stderr, copy.read_text("utf-8")) == (2, True, edited)
    assert check(copy, "--in-place").exit_code == 0


def test_the_source_of_line_aligned_text_is_an_input():
    Path("text.en.txt").write_text("Close the valve.\n")
    Path("text.sk.txt").write_text("Zatvorte ventil.\n")
    assert check("text.sk.txt", "-o", "text.en.txt").exit_code == 2
    assert Path("text.en.txt").read_text() == "Close the valve.\n"
    assert check("text.sk.txt", "-o", "checked.txt").exit_code == 0


def test_an_edited_copy_outlives_another_job_of_its_name(job):
    other = write_job(Path("other/job.xlf"), numbered_pairs(3))
    assert [check(each).exit_code for each in (other, job)] == [0, 0]
    copy = Path("mtqa-out/job.xlf")
    copy.write_text(edited := copy.read_text("utf-8").replace("Zatvorte", "Uzavrite"), "utf-8")
    job.touch()
    assert [check(each).exit_code for each in (other, job)] == [2, 2]
    assert copy.read_text("utf-8") == edited
    job.write_text(edited, "utf-8")
    assert check(job).exit_code == 0


def test_edited_copies_of_plain_text_and_of_a_folders_other_files_stay():
    write_job(Path("in/job.xlf"))
    for name in ("in/brief.txt", "a.en.txt", "a.sk.txt"):
        Path(name).write_text("Text\n")
    assert [check("in", "a.sk.txt").exit_code for _ in range(2)] == [0, 0]
    copies = [Path("mtqa-out/brief.txt"), Path("mtqa-out/a.sk.txt")]
    for copy in copies:
        copy.write_text("A day's work\n")
    assert check("in", "a.sk.txt").stderr.count("would be lost") == 2
    assert {copy.read_text() for copy in copies} == {"A day's work\n"}


@pytest.mark.parametrize(
    ("limit", "name", "text"),
    [
        ("formats.MAX_FILE_BYTES", "big.xlf", "<xliff>" + " " * 2000),
        ("limits.MAX_FLAT_FILE_BYTES", "big.csv", "en,sk\n" + "a,b\n" * 500),
    ],
)
def test_a_file_past_the_size_limit_is_refused_and_the_others_are_checked(
    job, monkeypatch, limit, name, text
):
    monkeypatch.setattr(f"mtqa_plugin.{limit}", 1000)
    Path(name).write_text(text)
    result = check(name, job)
    assert (result.exit_code, f"{name}: the file is larger than" in result.stderr) == (2, True)
    assert list(Path("mtqa-out").iterdir()) == [Path("mtqa-out/job.xlf")]


def test_a_termbase_or_a_qt_file_given_as_a_job_is_called_what_it_is(samples):
    assert "give it with -t" in check(samples / "terms.tbx").stderr
    Path("app.ts").write_text('<?xml version="1.0"?><TS/>')
    assert "<TS> starts neither XLIFF nor TMX" in check("app.ts").stderr


def test_dev_stdout_is_standard_output(job):
    assert check(job, "-o", "/dev/stdout").stdout == check(job, "-o", "-").stdout != ""
