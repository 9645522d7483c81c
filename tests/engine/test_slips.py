import io

from rich.console import Console

from mtqa_plugin import check_segments
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.reports.summary import print_summary


def checked(count, **options):
    pairs = [(f"Close the valve {n}.", f"Zatvorte  ventil {n}.") for n in range(20, 20 + count)]
    pairs.append(("Close the valve 7.", "Zatvorte  ventil 8."))
    return check_segments(pairs, source_language="en", target_language="sk", model="none", **options)


def summary(assessments, path):
    out = io.StringIO()
    print_summary(RunResult([FileResult(path, assessments)]), Console(file=out))
    return out.getvalue()


def test_a_repeated_slip_is_noted_once_and_buries_nothing(tmp_path):
    first, *others, last = results = checked(30)
    assert first.flagged and "31 segments" in first.note
    assert all(each.findings[0].folded and not each.flagged and not each.note for each in others)
    assert last.flagged and [finding.kind for finding in last.findings] == ["number", "spacing"]
    assert summary(results, tmp_path).count("Repeated in 31 segments") == 1


def test_a_few_slips_and_those_that_the_user_calls_major_are_each_noted():
    assert all(each.note for each in checked(5))
    assert all(each.note for each in checked(30, severity={"spacing": "major"}))


def test_no_findings_without_a_model_is_no_verdict_on_meaning(tmp_path):
    pairs = [("Turn it left.", "Otočte to doprava.")]
    results = check_segments(pairs, source_language="en", target_language="sk", model="none")
    assert "Findings: none by the rules, which do not judge meaning" in summary(results, tmp_path)
