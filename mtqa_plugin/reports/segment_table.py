"""The segments as a table: the CSV report, and a sheet of the workbook."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mtqa_plugin.formats import path_of
from mtqa_plugin.reports.labels import OUTCOME_LABELS
from mtqa_plugin.reports.results import RunResult, has_result, pair_of, worst_severity
from mtqa_plugin.segment import CATEGORIES, Assessment
from mtqa_plugin.tables.delimited import Cell
from mtqa_plugin.tables.sheets import write_rows

PLACE_COLUMNS = ("File", "Source language", "Target language")
COLUMNS = (
    *PLACE_COLUMNS,
    *(
        "Segment",
        "Line",
        "Source",
        "Target",
        "Target words",
        "Flagged",
        "Risk %",
        "Risk low %",
        "Risk high %",
    ),
    *("Severity", "Kinds", "Findings", "Suspect words", "Note"),
    *(f"{OUTCOME_LABELS[outcome]} %" for outcome in (*CATEGORIES, "major")),
)


def write(path: Path, run: RunResult) -> None:
    write_rows(path, segment_rows(run))


def segment_rows(run: RunResult) -> Iterator[Sequence[Cell]]:
    yield COLUMNS
    for file in run.files:
        for assessment in filter(has_result, file.assessments):
            segment = assessment.segment
            yield path_of(file.path, segment.part), *pair_of(segment), *cells(assessment)


def cells(assessment: Assessment) -> Sequence[Cell]:
    segment, findings = assessment.segment, assessment.findings
    suspect_words = (
        segment.target[suspect.start : suspect.end]
        for suspect in assessment.suspects
        if suspect.start is not None
    )
    return (
        segment.id,
        segment.line,
        segment.source,
        segment.target,
        assessment.words,
        "yes" if assessment.flagged else "no",
        *percentages(assessment, "any"),
        worst_severity(assessment),
        ", ".join(dict.fromkeys(finding.kind for finding in findings)),
        "; ".join(finding.message for finding in findings),
        "; ".join(suspect_words),
        assessment.note,
        *(percentages(assessment, outcome)[0] for outcome in (*CATEGORIES, "major")),
    )


def percentages(assessment: Assessment, outcome: str) -> Sequence[int | None]:
    """Mean, low and high as whole numbers, which Excel reads alike whatever its decimal mark."""
    probability = assessment.probabilities.get(outcome)
    return [round(100 * value) for value in probability] if probability else [None] * 3
