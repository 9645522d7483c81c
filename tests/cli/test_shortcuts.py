import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from mtqa_plugin.cli import dropped
from mtqa_plugin.cli.main import main
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.jobs.shortcuts import make_shortcut

ODD = """Ľubo's "R&D" $HOME `id` 100% \\"""


@pytest.fixture
def job(tmp_path, samples):
    folder = tmp_path / "client files"
    folder.mkdir()
    (folder / "mtqa.toml").write_text('model = "light"')
    return Path(shutil.copy(samples / "job.xlf", folder / "-R&D [1].xlf"))


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr("webbrowser.open", addresses.append)
    return addresses


@pytest.fixture
def tool_calls(monkeypatch):
    """PowerShell and osacompile exist on their own systems only, so what they are given is recorded."""
    calls = []

    def record(command, env, **_):
        calls.append((command, env))
        return subprocess.CompletedProcess(
            command, int("fails" in env.get("MTQA_LINK", "")), "", "denied\nat"
        )

    monkeypatch.setattr("subprocess.run", record)
    return calls


def drop(action, *paths):
    return CliRunner().invoke(dropped.command, [*action.split(), "--", *map(str, paths)])


def test_check_then_clean_gives_the_original_back(job, samples, opened):
    original, results = job.read_bytes(), job.parent / "mtqa-out"
    result = drop("check", job, samples / "terms.tbx")
    assert (result.exit_code, opened) == (0, [(results / "checked-1/review.html").as_uri()])
    assert "Model: light" in result.output
    checked = results / "checked-1" / job.name
    assert "is forbidden" in checked.read_text(encoding="utf-8")
    assert drop("clean", checked).exit_code == 0
    assert (results / "clean-1" / job.name).read_bytes() == job.read_bytes() == original


def test_a_second_drop_does_not_overwrite_an_edited_result(job, opened):
    drop("check", job)
    edited = job.parent / "mtqa-out/checked-1" / job.name
    edited.write_text("a day's work")
    drop("check", job)
    assert edited.read_text() == "a day's work"
    assert (job.parent / "mtqa-out/checked-2" / job.name).exists()


def test_in_place_changes_the_dropped_file(job, opened):
    original = job.read_bytes()
    drop("check --in-place", job)
    assert b"mtqa: " in job.read_bytes()
    drop("clean --in-place", job)
    assert job.read_bytes() == original


def test_nothing_dropped_or_a_bad_file_gets_a_message(job, opened):
    assert "drop translated files" in drop("check").output
    job.write_text("<xliff")
    result = drop("check", job)
    assert (result.exit_code, opened) == (2, [])
    assert job.name in result.output


@pytest.mark.skipif(sys.platform != "linux", reason="makes desktop entries")
def test_the_command_makes_both_shortcuts(tmp_path):
    assert CliRunner().invoke(main, ["shortcuts", str(tmp_path / "new"), "--in-place"]).exit_code == 0
    for action in ("check", "clean"):
        entry = (tmp_path / f"new/mtqa {action.title()}.desktop").read_text()
        assert f'"mtqa_plugin.cli.dropped" "{action}" "--in-place" "--" %F' in entry


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher")
def test_a_desktop_entry_passes_odd_names_on_unchanged(tmp_path):
    record = tmp_path / "arguments"
    script = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_text(repr(sys.argv[2:]))"
    entry = make_shortcut(tmp_path, "odd", [sys.executable, "-c", script, str(record), ODD], "linux")
    entry.write_text(entry.read_text().replace("Terminal=true", "Terminal=false"))
    subprocess.run(["gio", "launch", entry, tmp_path / "R&D 1.xlf"], check=True, capture_output=True)
    assert record.read_text() == repr([ODD, str(tmp_path / "R&D 1.xlf")])


def test_a_windows_link_gets_its_paths_as_data(tmp_path, tool_calls):
    program = r"C:\Users\O'Brien & syn\python.exe"
    link = make_shortcut(tmp_path, "mtqa Check", [program, "-m", "two words"], "win32")
    ((command, variables),) = tool_calls
    assert "Brien" not in "".join(command)
    assert (variables["MTQA_LINK"], variables["MTQA_PROGRAM"]) == (str(link), program)
    assert variables["MTQA_ARGUMENTS"] == '-m "two words"'
    with pytest.raises(MtqaError, match=r"fails\.lnk: .* denied$"):
        make_shortcut(tmp_path, "fails", [program], "win32")


def test_a_macos_droplet_quotes_for_the_shell_and_for_applescript(tmp_path, tool_calls):
    make_shortcut(tmp_path, "mtqa Check", ['/Users/a "b"/python', "--"], "darwin")
    ((command, _),) = tool_calls
    assert r"""set commandLine to "'/Users/a \"b\"/python' --" """.strip() in command
