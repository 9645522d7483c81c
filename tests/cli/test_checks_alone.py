"""`--model none`, and what can be set about the checks."""

import json
import subprocess
import sys

import jsonschema
import pytest

from mtqa_plugin import MtqaError, check_file, check_segments, find_settings
from recipes.check_tables import ROOT

PAIR = {"source_language": "en", "target_language": "sk", "model": "none"}


def test_the_findings_are_those_of_a_run_with_a_model(samples, tmp_path):
    reports = [tmp_path / f"r.{kind}" for kind in ("json", "html", "csv", "xlsx", "md", "sarif", "xml")]
    options = {"termbase": samples / "terms.tbx", "workers": 1}
    alone = check_file(
        samples / "job.xlf", model="none", report=reports, output=tmp_path / "j.xlf", **options
    )
    light = check_file(samples / "job.xlf", model="light", **options)
    assert [each.findings for each in alone.assessments] == [each.findings for each in light.assessments]
    assert alone.tally.words == light.tally.words
    assert alone.tally.flagged > 3
    assert not any(each.probabilities for each in alone.assessments)
    schema = json.loads((ROOT / "schemas/report.schema.json").read_text("utf-8"))
    jsonschema.validate(json.loads(reports[0].read_text("utf-8")), schema)


def test_a_budget_needs_a_model():
    with pytest.raises(MtqaError, match="needs a model"):
        check_segments([("Stop", "Stoj")], budget="30%", **PAIR)


def test_a_severity_from_the_command_line_joins_those_of_the_settings_file(tmp_path):
    (tmp_path / "mtqa.toml").write_text('[severity]\nnumber = "critical"\nplaceholder = "major"\n')
    settings = find_settings(tmp_path)
    [assessment] = check_segments(
        [("10 bar %s", "16 bar")], settings=settings, severity=["Placeholder=minor"], **PAIR
    )
    found = [(finding.kind, finding.severity) for finding in assessment.findings]
    assert found == [("number", "critical"), ("placeholder", "minor")]


@pytest.mark.parametrize(
    ("given", "advice"), [("numbers=minor", 'did you mean "number"'), ("number", "number=minor")]
)
def test_a_mistyped_severity_is_refused(given, advice):
    with pytest.raises(MtqaError, match=advice):
        check_segments([("Stop", "Stoj")], severity=given, **PAIR)


def test_replacements_reach_the_json_report(tmp_path):
    (tmp_path / "terms.csv").write_text("en,sk\nPowerPump,PowerPump\n")
    (tmp_path / "job.csv").write_text("en,sk\nStart the PowerPump.,Spustite Powerpump.\n")
    check_file(tmp_path / "job.csv", termbase=tmp_path / "terms.csv", report=tmp_path / "r.json", **PAIR)
    [finding] = json.loads((tmp_path / "r.json").read_text("utf-8"))["files"][0]["segments"][0]["findings"]
    assert (finding["start"], finding["end"], finding["replacements"]) == (9, 18, ["PowerPump"])


def test_the_checks_alone_load_no_model_code(samples):
    program = (
        "import sys; from mtqa_plugin.cli.main import main; main(standalone_mode=False)\n"
        "print(*{'numpy', 'mtqa_plugin.model', 'mtqa_plugin.encoder'} & set(sys.modules), end='.')"
    )
    arguments = ["check", samples / "job.xlf", "--model", "none", "--disable", "spelling", "--no-write", "-q"]
    assert subprocess.check_output([sys.executable, "-c", program, *arguments]) == b"."
