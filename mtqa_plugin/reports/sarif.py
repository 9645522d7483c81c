"""The SARIF 2.1.0 report, for code scanning and editors."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zipfile import is_zipfile

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import member_of
from mtqa_plugin.reports.labels import LIKELY_ERROR, describe_kind
from mtqa_plugin.reports.output import json_object, mtqa_version, printable, to_json, write_text
from mtqa_plugin.reports.results import FileResult, RunResult, risk

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS = {"critical": "error", "major": "error", "minor": "warning"}
GRAVITY = ("note", "warning", "error")
MAX_RESULTS = 25_000  # GitHub rejects a file with more.
# In a SARIF message, braces make a placeholder and brackets a link.
ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]", "\\": "\\\\"})

Rank = tuple[int, float]


def write(path: Path, run: RunResult) -> None:
    rules = [
        {"id": kind, "shortDescription": message(describe_kind(kind))}
        for kind in (*sorted(run.tally.findings), LIKELY_ERROR)
    ]
    notifications = list(map(notification, run.failures))
    notifications += [
        {
            "level": "warning" if unread else "note",
            "message": message(text),
            "locations": [location(uri_of(file.path), None)],
        }
        for file in run.files
        for text, unread in file.remarks
    ]
    ranks = Counter(map(rank, results_in(run)))
    room = room_by_rank(ranks)
    if left_out := ranks - room:
        counts = Counter(GRAVITY[level] for level, _ in left_out.elements())
        listed = ", ".join(f"{count:,} of level {level}" for level, count in sorted(counts.items()))
        text = f"GitHub takes {MAX_RESULTS:,} results, so only the gravest are here. Left out: {listed}."
        notifications.append({"level": "warning", "message": message(text)})
    invocation = {
        "executionSuccessful": not run.failures,
        "toolExecutionNotifications": notifications,
    }
    head = {
        "tool": {"driver": {"name": "mtqa", "version": mtqa_version(), "rules": rules}},
        "invocations": [invocation],
    }
    results = map(to_json, admitted(results_in(run), room))
    log = json_object(
        {"$schema": SCHEMA, "version": "2.1.0"}, "runs", [json_object(head, "results", results)]
    )
    write_text(path, chain(log, ["\n"]))


def rank(result: dict[str, Any]) -> Rank:
    """A result's level and risk. Risks are rounded, so there are few ranks however many results."""
    return GRAVITY.index(result["level"]), result["properties"]["risk"] or 0.0


def room_by_rank(ranks: Counter[Rank]) -> Counter[Rank]:
    room: Counter[Rank] = Counter()
    left = MAX_RESULTS
    for each in sorted(ranks, reverse=True):
        room[each] = min(ranks[each], left)
        left -= room[each]
    return room


def admitted(results: Iterable[dict[str, Any]], room: Counter[Rank]) -> Iterator[dict[str, Any]]:
    for result in results:
        room[rank(result)] -= 1
        if room[rank(result)] >= 0:
            yield result


def results_in(run: RunResult) -> Iterator[dict[str, Any]]:
    return chain.from_iterable(map(results_of, run.files))


def results_of(file: FileResult) -> Iterator[dict[str, Any]]:
    uri = uri_of(file.path)
    # A line in a member of an archive is not a line of the file that the result names.
    has_lines = not is_zipfile(file.path)
    for assessment in file.assessments:
        segment = assessment.segment
        found = [(each.kind, LEVELS[each.severity], each.message) for each in assessment.findings]
        if assessment.flagged and not found:
            found = [(LIKELY_ERROR, "note", assessment.note or describe_kind(LIKELY_ERROR))]
        for kind, level, text in found:
            within = f" of {member}" if (member := member_of(file.path, segment.part)) else ""
            yield {
                "ruleId": kind,
                "level": level,
                "message": message(f"Segment {segment.id}{within}: {text}"),
                "locations": [location(uri, segment.line if has_lines else None)],
                "properties": {
                    "segment": segment.id,
                    "source": segment.source,
                    "target": segment.target,
                    "targetLanguage": segment.target_language,
                    "risk": round(float(risk(assessment)), 4) if assessment.probabilities else None,
                },
            }


def notification(error: MtqaError) -> dict[str, Any]:
    locations = [location(uri_of(Path(error.path)), error.line)] if error.path else []
    return {"level": "error", "message": message(error.message), "locations": locations}


def message(text: str) -> dict[str, str]:
    return {"text": printable(text).translate(ESCAPES)}


def location(uri: str, line: int | None) -> dict[str, Any]:
    # GitHub shows no result that lacks a line.
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line or 1}}}


def uri_of(path: Path) -> str:
    """Relative to the working folder where it can be, as code scanning matches paths in the repository."""
    absolute = Path(os.path.normpath(path.absolute()))
    if absolute.is_relative_to(Path.cwd()):
        return quote(os.fsencode(absolute.relative_to(Path.cwd()).as_posix()))
    return absolute.as_uri()
