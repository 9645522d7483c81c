"""The JUnit report: a test suite for each file, a test case for each segment."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import path_of
from mtqa_plugin.reports.labels import LIKELY_ERROR, note_or_messages
from mtqa_plugin.reports.output import printable, write_text
from mtqa_plugin.reports.results import FileResult, RunResult, Tally, has_result, needs_attention
from mtqa_plugin.segment import Assessment


def write(path: Path, run: RunResult) -> None:
    write_text(path, pieces(run))


def xml(text: object) -> str:
    return escape(printable(str(text)))


def totals(tally: Tally, errors: int = 0) -> str:
    tests = tally.scored + tally.skipped.total() + errors
    return f'tests="{tests}" failures="{tally.needing_attention}" errors="{errors}"'


def pieces(run: RunResult) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield f'<testsuites name="mtqa" {totals(run.tally, len(run.failures))}>\n'
    for file in run.files:
        yield from suite(file)
    yield from map(unreadable_suite, run.failures)
    yield "</testsuites>\n"


def suite(file: FileResult) -> Iterator[str]:
    path, tally = xml(file.path), file.tally
    skipped = tally.skipped.total() - tally.skipped_with_findings
    yield f'<testsuite name="{path}" {totals(tally)} skipped="{skipped}">\n'
    for position, assessment in enumerate(file.assessments, 1):
        # Files repeat ids, and GitLab shows only the first of two cases with one name.
        id = assessment.segment.id
        name = f"segment {position}" if id in ("", str(position)) else f"segment {position}: {xml(id)}"
        holder = xml(path_of(file.path, assessment.segment.part))
        yield f'<testcase classname="{holder}" name="{name}">{verdict(assessment)}</testcase>\n'
    if file.remarks:
        yield "<system-out>" + "\n".join(xml(remark.text) for remark in file.remarks) + "</system-out>\n"
    yield "</testsuite>\n"


def verdict(assessment: Assessment) -> str:
    segment = assessment.segment
    if not has_result(assessment):
        return f'<skipped message="{xml(segment.skip)}"/>'
    if not needs_attention(assessment):
        return ""
    kind = assessment.findings[0].kind if assessment.findings else LIKELY_ERROR
    lines = [
        note_or_messages(assessment),
        *(f"{finding.kind} ({finding.severity}): {finding.message}" for finding in assessment.findings),
        f"Source ({segment.source_language}): {segment.source}",
        f"Target ({segment.target_language}): {segment.target}",
        *([f"Line {segment.line}"] if segment.line else []),
    ]
    body = "\n".join(map(xml, lines))
    return f'<failure type="{xml(kind)}" message="{xml(lines[0])}">{body}</failure>'


def unreadable_suite(error: MtqaError) -> str:
    path = xml(error.path or "mtqa")
    return (
        f'<testsuite name="{path}" {totals(Tally(), errors=1)} skipped="0">\n'
        f'<testcase classname="{path}" name="check the file">'
        f'<error message="{xml(error.message)}">{xml(error)}</error></testcase>\n</testsuite>\n'
    )
