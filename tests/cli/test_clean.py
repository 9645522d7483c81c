import gzip
import io
import re
import zipfile
from pathlib import Path

import pytest

from mtqa_plugin import convert_file
from mtqa_plugin.archive import content_of
from mtqa_plugin.formats.notes import seal
from mtqa_plugin.reports import REPORT_FORMATS
from tests.job_files import SOUND, check, mtqa, write_job

LANGUAGES = ["--source-lang", "en", "--target-lang", "sk"]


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
    reports = [part for suffix in REPORT_FORMATS for part in ("--report", f"out/report{suffix}")]
    assert check("out", "--in-place", *reports).exit_code == 0
    assert mtqa("clean", "out", "-o", "delivery").exit_code == 0
    assert sorted(path.name for path in Path("delivery").rglob("*.*")) == ["brief.md", "job.xlf"]


def annotated(suffix):
    """The bytes of a job in that format, with notes and without."""
    convert_file("in/sub/job.xlf", f"plain{suffix}")
    assert check(f"plain{suffix}", "-o", f"noted{suffix}", *LANGUAGES).exit_code == 0
    return Path(f"noted{suffix}").read_bytes(), Path(f"plain{suffix}").read_bytes()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def put(name, data):
    path = Path("d", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def content(data):
    return content_of(io.BytesIO(data), Path())


@pytest.mark.parametrize("name", ["job.bak", "strings.xml", "README"])
@pytest.mark.parametrize("suffix", [".xlf", ".tmx", ".po", ".csv", ".tsv", ".xlsx", ".jsonl", ".sk.txt"])
def test_notes_are_found_and_taken_out_under_any_name(suffix, name):
    noted, plain = annotated(suffix)
    put(name, noted)
    assert mtqa("clean", "--check", "d").exit_code == 1
    assert mtqa("clean", "d", "-o", "delivery").exit_code == 0
    assert content(Path("delivery", name).read_bytes()) == content(plain)


def test_members_are_cleaned_at_any_depth():
    def delivery(side):
        inner = zipped({".hidden/a.dat": files[".po"][side]})
        return zipped({"inner.bin": inner, "table.xlsx": files[".xlsx"][side], "brief.txt": b"Hello"})

    files = {suffix: annotated(suffix) for suffix in (".po", ".xlsx")}
    path = put("delivery.zip", delivery(0))
    assert mtqa("clean", "--check", path).exit_code == 1
    assert mtqa("clean", path, "--in-place").exit_code == 0
    assert content(path.read_bytes()) == content(delivery(1))


@pytest.mark.parametrize("suffix", [".xlf", ".po", ".csv", ".sk.txt"])
def test_a_note_without_its_seal_is_not_clean(suffix):
    path = put(f"a{suffix}", re.sub(rb" \[#[0-9a-f-]+\]", b" fixed", annotated(suffix)[0]))
    assert mtqa("clean", path, "--in-place").exit_code == 2
    assert (mtqa("clean", "--check", "d").exit_code, b"fixed" in path.read_bytes()) == (1, True)


@pytest.mark.parametrize("pack", [gzip.compress, lambda note: zipped({"word/document.xml": note})])
def test_a_note_that_no_reader_can_take_out_is_not_copied(pack):
    put("letter.bin", pack(f"<t>See {seal('A note.')}</t>".encode("utf-16")))
    assert mtqa("clean", "--check", "d").exit_code == 1
    assert mtqa("clean", "d", "-o", "delivery").exit_code == 2
    assert not Path("delivery/letter.bin").exists()


def test_reports_dismissals_and_earlier_results_are_named():
    reports = [f"in/report{suffix}" for suffix in REPORT_FORMATS]
    check("in", "-o", "in/mtqa-out", *(f"--report={report}" for report in reports))
    mtqa("dismiss", "in/sub/job.xlf", "2")
    assert mtqa("clean", "in", "--in-place").exit_code == 0
    result = mtqa("clean", "--check", "in")
    named = {Path(line.partition(": ")[0]) for line in result.stdout.splitlines() if "move it out" in line}
    assert (result.exit_code, named) == (1, {*map(Path, reports), Path("in/sub/job.xlf.mtqa-ignore")})
    assert b"mtqa" not in Path("in/mtqa-out/sub/job.xlf").read_bytes()


@pytest.mark.parametrize(
    ("data", "status"), [(b"7z\xbc\xaf\x27\x1c", 2), (zipped({"a": b"text" * 99})[:-9], 2), (b"%PDF-1.7", 0)]
)
def test_what_cannot_be_inspected_is_named(data, status):
    put("sent.zip", zipped({"closed.bin": data}))
    result = mtqa("clean", "--check", "d")
    assert (result.exit_code, "closed.bin: not inspected" in result.stderr) == (status, True)


def test_files_that_only_speak_of_mtqa_are_clean():
    put("ci.yml", b"# mtqa: check the job\nmtqa:\n  script: mtqa check job.xlf -o mtqa-out\n")
    put("read.py", b'print(row["mtqa_note"])\n')
    write_job(Path("d/job.xlf"), [(*SOUND, "", "mtqa: ignore [#3f9a-4c3fa9]")])
    assert mtqa("clean", "--check", "d").exit_code == 0
