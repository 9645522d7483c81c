from contextlib import closing

import pytest

from mtqa_plugin import MtqaError, Settings
from mtqa_plugin.jobs.watching import Inbox, Watcher
from tests.job_files import SOUND, mtqa, write_job


def names(inbox):
    return [job.name.as_posix() for job in inbox.arrivals()]


def test_a_file_is_taken_once_it_stops_growing_and_again_when_it_changes(tmp_path):
    inbox = Inbox(tmp_path, tmp_path / "out")
    (tmp_path / "a.xlf").write_text("<xliff")
    assert names(inbox) == []
    write_job(tmp_path / "a.xlf")
    write_job(tmp_path / "out/a.xlf")
    (tmp_path / "b.xlf.crdownload").write_text("<xliff")
    assert [names(inbox) for _ in range(3)] == [[], ["a.xlf"], []]
    write_job(tmp_path / "a.xlf", [SOUND])
    assert [names(inbox) for _ in range(3)] == [[], ["a.xlf"], []]


def test_results_may_not_land_in_the_watched_folder(tmp_path):
    with pytest.raises(MtqaError, match="does not hold the watched one"):
        Inbox(tmp_path, tmp_path)


def test_a_changed_termbase_is_read_again(tmp_path):
    terms, folder = tmp_path / "terms.csv", tmp_path / "in"
    terms.write_text("en,sk\nvalve,ventil\n")
    write_job(folder / "a.xlf", [SOUND])
    with closing(Watcher(folder, tmp_path / "out", Settings(termbase=terms, model="light"))) as watcher:
        write_job(folder / "b.xlf", [SOUND])
        assert [run.tally.findings for run in watcher.check_arrivals()] == [{}]
        terms.write_text("en,sk\nvalve,armatura\n")
        assert [run.tally.findings for run in watcher.check_arrivals()] == [{"term-missing": 1}]


def test_the_command_goes_on_after_a_bad_file_and_does_no_file_twice(tmp_path):
    write_job(tmp_path / "in/sub/good.xlf")
    (tmp_path / "in/bad.xlf").write_text("<xliff")
    arguments = [
        "watch",
        tmp_path / "in",
        tmp_path / "out",
        "--once",
        "--interval",
        "0.01",
        "--model",
        "light",
    ]
    result = mtqa(*arguments, "--report", "json")
    assert (result.exit_code, "bad.xlf" in result.stderr) == (2, True)
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.*")) == ["good.xlf", "good.xlf.json"]
    assert "good.xlf" not in mtqa(*arguments).output


def test_an_edited_result_is_not_replaced_when_its_job_is_dropped_again(tmp_path):
    job, result = write_job(tmp_path / "in/a.xlf"), tmp_path / "out/a.xlf"
    with closing(Watcher(job.parent, result.parent, Settings(model="light"))) as watcher:
        assert [run.failures for run in watcher.check_arrivals()] == [[]]
        result.write_bytes(edited := result.read_bytes().replace(b"16 barov", b"10 barov"))
        write_job(job, [SOUND])
        (run,) = [*watcher.check_arrivals(), *watcher.check_arrivals()]
    assert ("would be lost" in str(run.failures[0]), result.read_bytes()) == (True, edited)
