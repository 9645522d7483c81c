"""The JSON report, described by schemas/report.schema.json."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from mtqa_plugin.reports.output import json_object, mtqa_version, to_json, write_text
from mtqa_plugin.reports.results import FileResult, RunResult, Tally, has_result
from mtqa_plugin.segment import Assessment

FORMAT_VERSION = 1
DECIMALS = 4
MULTIPLE_LANGUAGES = "mul"  # ISO 639-2.


def write(path: Path, run: RunResult) -> None:
    head = {
        "format_version": FORMAT_VERSION,
        "mtqa_version": mtqa_version(),
        "summary": summary_record(run.tally),
        "uncalibrated": list(run.uncalibrated),
        "notices": list(run.notices),
        "failures": [
            {"path": error.path and str(error.path), "line": error.line, "message": error.message}
            for error in run.failures
        ],
    }
    write_text(path, chain(json_object(head, "files", map(file_pieces, run.files)), ["\n"]))


def file_pieces(file: FileResult) -> Iterator[str]:
    head = {
        "path": str(file.path),
        "output": file.output and str(file.output),
        "source_language": sole_language(source for source, _ in file.tallies),
        "target_language": sole_language(target for _, target in file.tallies),
        "dismissed": file.dismissed,
        "remarks": [remark._asdict() for remark in file.remarks],
        "summary": summary_record(file.tally),
        "languages": [
            {"source_language": source, "target_language": target, "summary": summary_record(tally)}
            for (source, target), tally in file.tallies.items()
        ],
    }
    segments = (to_json(segment_record(each)) for each in file.assessments if has_result(each))
    return json_object(head, "segments", segments)


def sole_language(languages: Iterable[str]) -> str:
    distinct = set(languages) - {""}
    return MULTIPLE_LANGUAGES if len(distinct) > 1 else "".join(distinct)


def summary_record(tally: Tally) -> dict[str, Any]:
    return {
        "scored": tally.scored,
        "flagged": tally.flagged,
        "words": tally.words,
        "flagged_words": tally.flagged_words,
        "expected_errors": {outcome: round(total, 2) for outcome, total in tally.expected.items()},
        "findings": dict(tally.findings),
        "skipped": dict(tally.skipped),
        "models": sorted(tally.models),
    }


def segment_record(assessment: Assessment) -> dict[str, Any]:
    segment = assessment.segment
    return {
        "id": segment.id,
        "source": segment.source,
        "target": segment.target,
        "flagged": assessment.flagged,
        "probabilities": {
            outcome: {"mean": rounded(mean), "low": rounded(low), "high": rounded(high)}
            for outcome, (mean, low, high) in assessment.probabilities.items()
        },
        "suspects": [
            {**suspect._asdict(), "probability": rounded(suspect.probability)}
            for suspect in assessment.suspects
        ],
        "findings": [
            {
                "kind": finding.kind,
                "severity": finding.severity,
                "start": finding.start,
                "end": finding.end,
                "message": finding.message,
                "source_start": finding.source_start,
                "source_end": finding.source_end,
                "replacements": finding.replacements,
                "repeats": finding.repeats,
                "folded": finding.folded,
            }
            for finding in assessment.findings
        ],
        "doubted": assessment.doubted,
        "note": assessment.note,
        "words": assessment.words,
        "model": assessment.model,
        "skip": segment.skip,
        "source_language": segment.source_language,
        "target_language": segment.target_language,
        "part": segment.part,
        "line": segment.line,
    }


def rounded(probability: float) -> float:
    return round(float(probability), DECIMALS)
