import pytest

from mtqa_plugin.cli.main import COMMANDS
from tests.job_files import mtqa


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(name):
    result = mtqa(name, "--help")
    assert (result.exit_code, "Usage:" in result.stdout) == (0, True)


def test_a_mistyped_command_gets_a_suggestion():
    result = mtqa("chek")
    assert (result.exit_code, 'did you mean "check"' in result.stderr) == (2, True)


@pytest.mark.parametrize(("typed", "offered"), [("cl", "plain,clean"), ("check --in-", "plain,--in-place")])
def test_completion(typed, offered):
    assert "_MTQA_COMPLETE=zsh_complete" in mtqa("completion", "zsh").stdout
    words = {"COMP_WORDS": f"mtqa {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert mtqa(prog_name="mtqa", env={"_MTQA_COMPLETE": "bash_complete", **words}).stdout.split() == [
        offered
    ]
