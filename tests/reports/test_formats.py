import csv
import json
import tracemalloc
from pathlib import Path

import jsonschema
import openpyxl
import pytest
from lxml import etree
from markdown_it import MarkdownIt

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.reports import REPORT_FORMATS, check_report_path
from mtqa_plugin.reports.results import FileResult, RunResult
from tests.reports.runs import AWKWARD, NUMBER, awkward_job, run_of, scored, small_job

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/report.schema.json").read_text())


def load_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def records(rows):
    header, *body = rows
    return [dict(zip(header, row, strict=True)) for row in body]


def test_an_unknown_extension_is_refused_and_case_is_ignored():
    check_report_path(Path("a.HTML"))
    with pytest.raises(MtqaError, match=r"a\.pdf: .*\.sarif"):
        check_report_path(Path("a.pdf"))


@pytest.mark.parametrize("suffix", REPORT_FORMATS)
@pytest.mark.parametrize("job", [small_job, awkward_job, run_of, lambda: RunResult([])])
def test_the_same_run_gives_the_same_bytes(report, suffix, job):
    first = report(suffix, job()).read_bytes()
    assert first
    assert first == report(suffix, job()).read_bytes()


class Stream:
    def __init__(self, count):
        self.count = count

    def __iter__(self):
        return (scored(str(n), target=f"{n:>400}", findings=(NUMBER,)) for n in range(self.count))


@pytest.mark.parametrize("suffix", REPORT_FORMATS)
def test_memory_does_not_grow_with_the_job(report, suffix, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.reports.html_page.ROWS_A_BLOCK", 50)
    report(suffix, small_job())
    peaks = []
    for count in (500, 1300):  # Both past the buffers of writing and stamping.
        tracemalloc.start()
        report(suffix, RunResult([FileResult(Path("big.xlf"), Stream(count))]))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 800 * 400


def test_json_lists_scored_segments_and_skipped_ones_with_findings(report):
    data = load_json(report(".json", small_job()))
    jsonschema.validate(data, SCHEMA)
    (file,) = data["files"]
    assert (file["source_language"], file["target_language"]) == ("en", "sk")
    assert [segment["id"] for segment in file["segments"]] == ["1", "2", "3", "4", "6"]
    assert file["segments"][3]["probabilities"]["any"] == {"mean": 0.8, "low": 0.72, "high": 0.88}
    assert [(each["start"], each["source_start"]) for each in file["segments"][3]["suspects"]] == [
        (12, None),
        (None, 4),
    ]
    assert data["summary"]["expected_errors"]["any"] == 1.4
    assert data["summary"]["skipped"] == {"locked": 1, "not-translated": 1}
    assert data["failures"] == [{"path": "bad.xlf", "line": 3, "message": "not well-formed"}]


def test_json_keeps_any_text_and_tells_languages_apart(report):
    assert load_json(report(".json", awkward_job()))["files"][0]["segments"][0]["target"] == AWKWARD
    (file,) = load_json(report(".json", run_of(scored("1"), scored("2", language="cs"))))["files"]
    assert file["target_language"] == "mul"
    assert [each["target_language"] for each in file["languages"]] == ["sk", "cs"]
    assert [each["target_language"] for each in file["segments"]] == ["sk", "cs"]


def test_csv_has_a_row_for_each_segment_and_no_formula(report):
    def read(job):
        with report(".csv", job).open(encoding="utf-8-sig", newline="") as stream:
            return records(csv.reader(stream))

    rows = read(small_job())
    assert [row["Risk %"] for row in rows] == ["10", "30", "20", "80", ""]
    assert (rows[1]["Kinds"], rows[1]["Severity"], rows[1]["Findings"]) == ("number", "major", NUMBER.message)
    assert rows[3]["Suspect words"] == "bol odoslaný"
    assert not any(cell.startswith("=") for cell in read(awkward_job())[0].values())


def test_the_workbook_names_the_files_that_were_not_checked(report):
    book = openpyxl.load_workbook(report(".xlsx", small_job()))
    assert ("Not checked: bad.xlf:3: not well-formed",) in book["About"].values


def test_no_cell_of_the_workbook_is_a_formula(report):
    book = openpyxl.load_workbook(report(".xlsx", awkward_job()))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_junit_totals_match_its_cases(report):
    root = etree.parse(report(".xml", small_job())).getroot()
    tags = {"tests": "testcase", "failures": "failure", "errors": "error"}
    for suite in (root, *root):
        assert {name: int(suite.get(name)) for name in tags} == {
            name: len(suite.findall(f".//{tag}")) for name, tag in tags.items()
        }
    assert root.xpath("//failure/@type") == ["number", "term-forbidden", "likely-error", "empty"]
    assert (root[0].get("skipped"), root.xpath("//skipped/@message")) == ("1", ["locked"])


def test_junit_stays_well_formed_and_its_names_unique(report):
    assert "</script>" in etree.parse(report(".xml", awkward_job())).findtext(".//failure")
    names = etree.parse(report(".xml", run_of(scored("1"), scored("1")))).xpath("//testcase/@name")
    assert names == ["segment 1", "segment 2: 1"]


def test_sarif_points_at_lines(report):
    (run,) = load_json(report(".sarif", small_job()))["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert [place["region"]["startLine"] for place in places] == [20, 30, 40, 1]
    assert {place["artifactLocation"]["uri"] for place in places} == {"in/my%20job.xlf"}
    assert [result["level"] for result in run["results"]] == ["error", "warning", "note", "error"]
    assert {each["ruleId"] for each in run["results"]} == {
        each["id"] for each in run["tool"]["driver"]["rules"]
    }
    assert run["invocations"][0]["executionSuccessful"] is False


def test_sarif_keeps_the_gravest_results_and_says_what_it_left_out(report, monkeypatch):
    monkeypatch.setattr("mtqa_plugin.reports.sarif.MAX_RESULTS", 3)
    (run,) = load_json(report(".sarif", small_job()))["runs"]
    assert [result["level"] for result in run["results"]] == ["error", "warning", "error"]
    said = run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]
    assert said.endswith("Left out: 1 of level note.")


def test_sarif_messages_hold_no_link_or_placeholder(report):
    (result,) = load_json(report(".sarif", awkward_job()))["runs"][0]["results"]
    assert r"\[a\](b) {{0}}" in result["message"]["text"]


def test_markdown_puts_the_gravest_first(report):
    text = report(".md", small_job()).read_text(encoding="utf-8")
    labels = [line.split("**")[1] for line in text.partition("### ")[2].splitlines() if "**" in line]
    assert labels == ["critical", "major", "minor", "80% risk"]
    assert "bad.xlf:3" in text


def test_markdown_keeps_users_text_in_code_spans(report):
    text = report(".md", awkward_job()).read_text(encoding="utf-8")
    page = etree.HTML(MarkdownIt().enable("table").render(text))
    assert len(page.xpath("//code[contains(., '@team')]")) == 6
    assert len(page.xpath("//td")) == 6
    assert not page.xpath("//a | //b | //i | //text()[not(parent::code)][contains(., '@')]")


def test_markdown_fits_into_a_pull_request_comment(report):
    long = "x" * 5000
    assessments = [scored(long, long, long, findings=(NUMBER,), note=long)] * 3
    files = [FileResult(Path(f"{n}{'y' * 250}"), assessments) for n in range(100)]
    text = report(".md", RunResult(files, notices=[long] * 100)).read_text(encoding="utf-8")
    assert len(text) < 65_536
    assert "and 270 more" in text
