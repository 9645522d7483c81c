import csv
import io
import json
import os
import shutil
import stat
import sys
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from mtqa_plugin import MtqaError, check_file, clean_file, convert_file, load_model
from mtqa_plugin.files import scratch_folder, write_atomically
from mtqa_plugin.guard import guarded, write_output
from mtqa_plugin.model import save_model
from mtqa_plugin.reports import REPORT_FORMATS
from tests.job_files import LIGHT, SOUND, WRONG_NUMBER, check, mtqa, start_mtqa, write_job

JOBS = [
    "job.xlf",
    "job.tmx",
    "job.po",
    "job.csv",
    "job.tsv",
    "job.xlsx",
    "job.jsonl",
    "job.sk.txt",
    "job.zip",
]
LATER = [SOUND, WRONG_NUMBER, ("Open the pump.", "Otvorte čerpadlo."), ("Wait.", "Čakajte."), SOUND]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions and locks")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def new_machine(own_cache_and_settings):
    """Forget all but the bytes of the files."""

    def move():
        shutil.rmtree(own_cache_and_settings / "written", ignore_errors=True)
        for path in Path().rglob("*"):
            os.utime(path, (1e9, 1e9))

    return move


def make(name, units=(SOUND, WRONG_NUMBER)):
    seed = write_job(Path("seed/seed.xlf"), units)
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w") as archive:
            archive.write(seed, "sk/a.xlf")
    else:
        convert_file(seed, name, force=True)
    return Path(name)


def edit(path, old=b"Zatvorte", new=b"Uzavrite"):
    """The least that an editor can do: all else stays, a zip's comment too."""
    if not zipfile.is_zipfile(path):
        assert old in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old, new))
        return
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as before, zipfile.ZipFile(path, "w") as after:
        after.comment = before.comment
        for member in before.infolist():
            after.writestr(member, before.read(member).replace(old, new))


@pytest.mark.parametrize("model", ["light", "none"])
@pytest.mark.parametrize("name", JOBS)
def test_a_copy_is_replaced_until_it_is_edited(name, model, new_machine):
    copy, options = Path("out", name), {**LIGHT, "model": model}
    check_file(make(name), output="out/", **options)
    first = copy.read_bytes()
    make(name, LATER)
    new_machine()
    check_file(name, output="out/", **options)
    assert copy.read_bytes() != first
    edit(copy)
    new_machine()
    edited = copy.read_bytes()
    for write in (
        lambda **force: check_file(name, **force, **LIGHT),
        lambda **force: clean_file(name, **force),
    ):
        with pytest.raises(MtqaError, match="edits that would be lost"):
            write(output="out/")
        assert copy.read_bytes() == edited
    clean_file(name, output="out/", force=True)
    assert copy.read_bytes() == Path(name).read_bytes()


def test_checking_an_edited_copy_in_place_does_not_make_its_edits_ours():
    check(make("job.xlf"))
    edit(Path("mtqa-out/job.xlf"))
    assert check("mtqa-out/job.xlf", "--in-place").exit_code == 0
    assert check("job.xlf").exit_code == 2
    assert mtqa("clean", "mtqa-out/job.xlf", "--in-place").exit_code == 0
    assert (check("job.xlf").exit_code, check("job.xlf", "--force").exit_code) == (2, 0)


def test_a_copy_in_utf_16_is_stamped_in_utf_16(new_machine):
    def write(units):
        job = write_job(Path("job.xlf"), units)
        job.write_text('<?xml version="1.0" encoding="UTF-16"?>' + job.read_text("utf-8"), "utf-16")

    for units in ([WRONG_NUMBER], LATER):
        write(units)
        new_machine()
        assert check("job.xlf").exit_code == 0
    assert len(etree.parse("mtqa-out/job.xlf").findall(".//{*}trans-unit")) == len(LATER)
    clean_file("mtqa-out/job.xlf", output="back.xlf")
    assert Path("back.xlf").read_bytes() == Path("job.xlf").read_bytes()


@pytest.mark.parametrize("suffix", REPORT_FORMATS)
def test_a_report_is_replaced_until_it_is_edited(suffix, new_machine):
    report = Path(f"report{suffix}")
    for units in ([WRONG_NUMBER], LATER):
        new_machine()
        check_file(write_job(Path("job.xlf"), units), report=report, **LIGHT)
    edit(report, b"job.xlf", b"Job.xlf")
    edited = report.read_bytes()
    assert (check("job.xlf", "--no-write", "--report", report).exit_code, report.read_bytes()) == (2, edited)
    check_file("job.xlf", report=report, force=True, **LIGHT)
    assert report.read_bytes() != edited


@pytest.mark.parametrize("name", ["a.xlf", "a.tmx", "a.po", "a.csv", "a.xlsx", "a.jsonl"])
def test_a_conversion_is_replaced_until_it_is_edited(name, new_machine):
    for units in (LATER * 3, LATER * 4):
        new_machine()
        convert_file(write_job(Path("job.xlf"), units), name)
    edit(Path(name))
    with pytest.raises(MtqaError, match="edits that would be lost"):
        convert_file("job.xlf", name)


def test_a_job_is_not_replaced_by_its_conversion_even_if_it_is_an_untouched_copy():
    check(write_job(Path("job.xlf")))
    convert_file("job.xlf", "job.xlsx")
    for job in ("job.xlf", "mtqa-out/job.xlf"):
        assert mtqa("convert", "job.xlsx", job).exit_code == 2


def test_a_cleaned_copy_is_known_by_the_cache_or_by_its_input(new_machine):
    for units in ([WRONG_NUMBER], LATER):
        check(write_job(Path("job.xlf"), units))
        assert mtqa("clean", "mtqa-out", "-o", "delivery").exit_code == 0
    new_machine()
    assert mtqa("clean", "mtqa-out", "-o", "delivery").exit_code == 0
    assert [path.name for path in Path("delivery").iterdir()] == ["job.xlf"]


def test_models_and_termbases_are_guarded(new_machine):
    for name in ("light", "paper"):
        save_model(load_model(name), Path("ours.json"))
    edit(Path("ours.json"), b'"paper"', b'"tuned"')
    with pytest.raises(MtqaError, match="--force"):
        save_model(load_model("light"), Path("ours.json"))
    for term in ("valve", "tap"):
        Path("terms.csv").write_text(f"en,sk\n{term},ventil\n")
        new_machine()
        assert mtqa("terms", "convert", "terms.csv", "-o", "terms.tbx").exit_code == 0
    edit(Path("terms.tbx"), b"ventil", b"klapka")
    call = ["terms", "convert", "terms.csv", "-o", "terms.tbx"]
    assert (mtqa(*call).exit_code, mtqa(*call, "--force").exit_code) == (2, 0)


@pytest.mark.parametrize(
    "call",
    [
        "check job.xlf --model light --no-write --report theirs.json",
        "check job.xlf --model light --no-write --report theirs.csv",
        "train job.xlf -o theirs.json",
        "evaluate job.xlf --report theirs.json",
        "score job.xlf -r job.xlf --segments theirs.csv",
        "profile job.xlf --no-tagger --report theirs.json",
        "align job.en.txt job.sk.txt --length-only -o theirs.csv",
    ],
)
def test_no_command_replaces_a_file_of_someone_else(call):
    make("job.xlf"), make("job.sk.txt")
    theirs = Path(call.split()[-1])
    theirs.write_text("a day's work")
    result = mtqa(*call.split())
    assert (result.exit_code, "--force" in result.stderr, theirs.read_text()) == (2, True, "a day's work")


def test_force_spares_an_input():
    job = make("job.csv")
    with pytest.raises(MtqaError, match="over an input"), guarded([job], force=True), write_output(job):
        pass


def test_a_file_saved_while_its_replacement_is_written_stays():
    with pytest.raises(MtqaError, match="--force"), write_output(Path("a.json")) as out:
        out.write(b"{}")
        Path("a.json").write_text("[]")
    assert [path.read_text() for path in Path().iterdir()] == ["[]"]


def test_a_stamp_changes_nothing_that_a_reader_sees():
    rows = [["id", "text", "number"], *([str(n), f'a "b", {n}\nc', f"{n} %"] for n in range(30))]
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    for name, text in (("a.csv", table.getvalue()), ("a.jsonl", "[1]\n[2]\n")):
        with write_output(Path(name)) as out:
            out.write(text.encode())
        assert Path(name).read_bytes() != text.encode()
    assert list(csv.reader(io.StringIO(Path("a.csv").read_bytes().decode(), newline=""))) == rows
    assert list(map(json.loads, Path("a.jsonl").read_text().splitlines())) == [[1], [2]]


@posix
def test_outputs_are_no_more_readable_than_their_input():
    job, outputs = write_job(Path("job.xlf")), ["mtqa-out/job.xlf", "r.html", "a.po", "clean.xlf"]
    for mode in (0o644, 0o600):  # The second time, wider files are there already.
        job.chmod(mode)
        check(job, "--report", "r.html")
        convert_file(job, "a.po")
        clean_file(job, output="clean.xlf")
    assert {stat.S_IMODE(Path(path).stat().st_mode) for path in outputs} == {0o600}
    job.chmod(0o664)
    check(job, "--in-place")
    assert stat.S_IMODE(job.stat().st_mode) == 0o664


@posix
def test_what_a_killed_run_left_goes_with_the_next_run(tmp_path, monkeypatch):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    job = write_job(Path("job.xlf"))
    killed = "import os, mtqa_plugin.stamps as s; s.add = lambda out, *_: (out.flush(), os._exit(9))"
    arguments = ["check", "-", "--model", "light", "-o", "out/"]
    with job.open("rb") as piped:
        options = {"prelude": killed, "stdin": piped, "environment": {"TMPDIR": str(temporary)}}
        start_mtqa(tmp_path, *arguments, **options).communicate()
    assert len([*Path("out").glob(".*.part"), *temporary.iterdir()]) == 2
    assert mtqa("clean", "--check", "out").exit_code == 1
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    assert mtqa(*arguments, input=job.read_bytes()).exit_code == 0
    assert [path.name for path in (*Path("out").iterdir(), *temporary.iterdir())] == ["stdin.xlf"]


def test_a_run_leaves_the_temporary_files_of_a_living_one():
    with scratch_folder() as folder, write_atomically(Path("slow.txt")) as out:
        (folder / "input").touch()
        out.write(b"slow")
        with scratch_folder(), write_output(Path("quick.txt")):
            pass
        assert (folder / "input").exists()
    assert Path("slow.txt").read_text() == "slow"
