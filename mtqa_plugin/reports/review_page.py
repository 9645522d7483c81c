"""The review page, and the data that its scripts read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from mtqa_plugin.checks.registry import condemns_segment
from mtqa_plugin.checks.tags import Tags, faults_in, tag_label
from mtqa_plugin.engine.fingerprint import digest
from mtqa_plugin.errors import Caution
from mtqa_plugin.formats import member_of
from mtqa_plugin.reports.html_page import data_element, direction_of, page_pieces, row_elements, short_names
from mtqa_plugin.reports.labels import OUTCOME_LABELS, breakdown, caveats, describe_kind, pair_label
from mtqa_plugin.reports.output import write_text
from mtqa_plugin.reports.results import RunResult, has_result, pair_of, risk_per_word
from mtqa_plugin.segment import OUTCOMES, SEVERITIES, Assessment, Finding, Segment, Tag

STYLES = ("overview.css", "segments.css", "print.css")
SCRIPTS = ("data.js", "progress.js", "overview.js", "segment.js", "list.js", "keys.js", "main.js")


def write(path: Path, run: RunResult) -> None:
    write_text(path, page_pieces("mtqa review", "page.html", STYLES, SCRIPTS, data_elements(run)))


def data_elements(run: RunResult) -> Iterator[str]:
    # The line and the place are remembered under the job's sources, which fixing a target leaves alone.
    job = sha256()

    def rows() -> Iterator[tuple[Any, ...]]:
        for part, name, member, assessment in listed(run):
            job.update(digest(name, assessment.segment.target_language, assessment.segment.source))
            yield part, tick_key(name, assessment.segment), *row_of(assessment), member

    yield from row_elements(rows())
    yield data_element('id="run"', {**run_facts(run), "job": job.hexdigest()[:16]})


def run_facts(run: RunResult) -> dict[str, Any]:
    tally, lines = run.tally, caveats(run)
    names = short_names(file.path for file in run.files)
    return {
        "parts": [
            {
                "path": str(file.path),
                "name": names[file.path],
                "pair": pair_label(pair),
                "languages": pair,
                "directions": list(map(direction_of, pair)),
            }
            for file in run.files
            for pair in file.tallies
        ],
        "outcomes": [
            {"label": OUTCOME_LABELS[outcome], "calibrated": outcome not in run.uncalibrated}
            for outcome in OUTCOMES
        ],
        "kinds": {kind: describe_kind(kind) for kind in tally.findings},
        "severities": SEVERITIES,
        "skipped": breakdown(tally.skipped),
        "models": sorted(tally.models - {""}),
        "cautions": [line for line in lines if isinstance(line, Caution)],
        "caveats": [line for line in lines if not isinstance(line, Caution)],
    }


def listed(run: RunResult) -> Iterator[tuple[int, str, str, Assessment]]:
    """The segments that someone has to read or translate, each with its part, file and zip member."""
    names = short_names(file.path for file in run.files)
    parts_before = 0
    for file in run.files:
        parts = {pair: index for index, pair in enumerate(file.tallies, parts_before)}
        parts_before += len(parts)
        for assessment in file.assessments:
            if has_result(assessment) or assessment.segment.skip == "not-translated":
                member = member_of(file.path, assessment.segment.part)
                yield parts[pair_of(assessment.segment)], names[file.path], member, assessment


def tick_key(name: str, segment: Segment) -> str:
    """What a tick is remembered under, so that it outlives a new check but never moves to other text."""
    tags = (f"{tag.position} {tag.kind} {tag.key}" for tag in segment.target_tags)
    texts = name, segment.target_language, segment.id, segment.source, segment.target
    return digest(*texts, *tags).hex()[:12]


def row_of(assessment: Assessment) -> tuple[Any, ...]:
    """The fields that `segmentOf` in data.js takes apart."""
    segment = assessment.segment
    if any(map(condemns_segment, assessment.findings)):
        # As in the note: guesses about text that must be translated afresh are noise.
        assessment = replace(assessment, doubted=(), suspects=())
    probabilities = map(assessment.probabilities.get, OUTCOMES)
    faulty = faulty_tags(assessment)
    return (
        *(segment.id, segment.line, segment.source, segment.target),
        *(assessment.words, risk_per_word(assessment), int(assessment.flagged), assessment.note),
        *(int(segment.state == "confirmed"), int(segment.skip == "not-translated")),
        list(map(OUTCOMES.index, assessment.doubted)),
        [probability and [round(1000 * value) for value in probability] for probability in probabilities],
        [(each.start, each.end, OUTCOMES.index(each.category)) for each in assessment.suspects],
        list(map(finding_fields, assessment.findings)),
        list(map(tag_fields, (segment.source_tags, segment.target_tags), faulty)),
    )


def finding_fields(finding: Finding) -> tuple[Any, ...]:
    spans = (finding.source_start, finding.source_end), (finding.start, finding.end)
    return spans, finding.kind, finding.severity, finding.message, finding.replacements, int(finding.folded)


def faulty_tags(assessment: Assessment) -> tuple[set[Tag], set[Tag]]:
    """The tags of the source and of the target that the segment's findings are about."""
    sides: tuple[set[Tag], set[Tag]] = set(), set()
    reasons = {finding.reason for finding in assessment.findings if finding.kind == Tags.id}
    for fault in faults_in(assessment.segment) if reasons else ():
        if fault.finding.reason in reasons:
            sides[not fault.in_source].update(fault.tags)
    return sides


def tag_fields(inline: Sequence[Tag], faulty: set[Tag]) -> list[tuple[Any, ...]]:
    """Start, end, label and whether it is at fault. Only a tag written in the text has a length."""
    fields = [(tag.position, tag.position, tag_label(tag), int(tag in faulty)) for tag in inline]
    written = sorted(faulty.difference(inline))
    return fields + [(tag.position, tag.position + len(tag.code), "", 1) for tag in written]
