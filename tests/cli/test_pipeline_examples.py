"""The commands in the pre-commit hooks and the CI examples do what they are there for."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from mtqa_plugin.cli.main import main
from mtqa_plugin.formats import is_supported

ROOT = Path(__file__).parents[2]
HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}


def status(command, *arguments):
    return CliRunner().invoke(main, [*shlex.split(command)[1:], *map(str, arguments)]).exit_code


@pytest.fixture(autouse=True)
def repository(tmp_path, samples, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("locales").mkdir()
    shutil.copy(samples / "job.xlf", "locales")
    shutil.copy(samples / "terms.tbx", ".")


@pytest.mark.parametrize("example", ["github-actions.yml", "gitlab-ci.yml"])
def test_an_example_fails_on_the_sample_and_passes_with_a_baseline(example):
    (command,) = re.findall("mtqa check .*", (ROOT / "docs/examples" / example).read_text())
    assert status(command, "--model=light") == 1
    assert Path("review.html").exists()
    assert status(command, "--model=light", "--write-baseline=base.json") == 0
    assert status(command, "--model=light", "--baseline=base.json") == 0


def test_the_hooks_stop_faults_and_leftover_notes(samples):
    check, clean = HOOKS["mtqa"], HOOKS["mtqa-clean"]
    assert status(check["entry"], *check["args"], "locales/job.xlf") == 1
    assert status(check["entry"], *check["args"], samples / "reference.xlf") == 0
    assert status(clean["entry"], "locales/job.xlf") == 0
    assert status("mtqa check locales --in-place --model=light") == 0
    assert status(clean["entry"], "locales/job.xlf") == 1


def test_the_hooks_take_only_files_that_mtqa_reads():
    (extensions,) = re.findall(r"\(([a-z|]+)\)", HOOKS["mtqa"]["files"])
    assert all(is_supported(Path(f"job.{extension}")) for extension in extensions.split("|"))
