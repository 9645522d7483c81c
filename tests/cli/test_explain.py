import numpy as np
import pytest
from click.testing import CliRunner

from mtqa_plugin import check_file, load_model
from mtqa_plugin.cli.main import main
from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.jobs.explain import explain
from mtqa_plugin.measures.measurer import describe
from mtqa_plugin.model.model import logistic
from tests.job_files import mtqa, write_job

TWINS = """<xliff version="1.2"><file source-language="en" target-language="sk"><body>
<trans-unit id="a"><source>Open the [red]door.</source><target>Otvorte [red]dvere.</target></trans-unit>
<trans-unit id="a"><source>Close the window.</source><target>Zatvorte okno.</target></trans-unit>
</body></file></xliff>"""


def run(*arguments):
    return CliRunner().invoke(
        main, ["explain", "--model=light", *map(str, arguments)], env={"COLUMNS": "250"}
    )


def test_the_parts_add_up_to_the_probabilities_of_a_check(samples):
    job = samples / "job.xlf"
    ((assessment, accounts, _),) = explain(job, "17", Settings(model="light", budget="10%"))
    checked = next(each for each in check_file(job, model="light").assessments if each.segment.id == "17")
    assert assessment.probabilities == checked.probabilities
    summed = {
        outcome: logistic(np.array(account.start + sum(part.log_odds for part in account.parts)))
        for outcome, account in accounts.items()
    }
    summed["any"] = max(summed.values())
    # The mean of the fits' probabilities is close to, but not, the probability of their mean.
    assert summed == pytest.approx({key: each.mean for key, each in checked.probabilities.items()}, abs=0.03)


def test_it_names_every_predictor_in_words_beside_the_findings(samples):
    result = run(samples / "job.xlf", 13, "--all", "-t", samples / "terms.tbx")
    assert result.exit_code == 0
    assert "term-forbidden" in result.output
    for equation in load_model("light").equations.values():
        assert all(describe(predictor) in result.output for predictor in equation.predictors)


def test_a_reference_is_used_and_shown(samples):
    arguments = ["explain", str(samples / "job.xlf"), "5", f"--reference={samples / 'reference.xlf'}"]
    output = CliRunner().invoke(main, arguments).output
    assert "Reference: Nedot" in output
    assert "Model: reference" in output


def test_a_repeated_id_shows_each_segment_and_a_line_picks_one(tmp_path):
    job = tmp_path / "job.xlf"
    job.write_text(TWINS)
    both, one = run(job, "a").output, run(job, "line:3").output
    assert "Otvorte [red]dvere." in both
    assert "okno" in both
    assert "okno" in one
    assert "dvere" not in one


def test_a_skipped_segment_says_why_and_an_unknown_id_fails(samples):
    assert "Not scored: not-translated" in run(samples / "job.xlf", 39).output
    result = run(samples / "job.xlf", "nine")
    assert result.exit_code == 2
    assert 'no segment "nine"; the first ids are "1"' in result.output


def test_a_dismissed_guess_is_not_passed_off_as_none(tmp_path):
    job = write_job(tmp_path / "job.xlf")
    assert "dismissed" not in run(job, 1).output
    assert "a copy" in mtqa("dismiss", job, 1, "guess").output
    assert "guess on this segment was dismissed" in run(job, 1).output
