"""A record of accepted problems, so that a gate fails on new ones only.

An entry belongs to a file, a unit and its text, never to a line, and the record holds no text.

A fault that occurs once more in a file than the record says is new. With a baseline, `flagged:20%` counts
only newly flagged segments.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from mtqa_plugin.engine.fingerprint import text_hash
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import read_bytes, write_atomically
from mtqa_plugin.reports.labels import counted
from mtqa_plugin.reports.output import json_object, to_bytes, to_json
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.segment import SEVERITIES, Assessment, Segment

FORMAT = "mtqa-baseline"
FORMAT_VERSION = 1
FLAGGED = "flagged"
NOT_TRANSLATED = "not-translated"


class Problem(NamedTuple):
    """Something that a gate can fail on: a finding, a flag or a missing translation."""

    segment: Segment
    kind: str
    severity: str = ""
    message: str = ""


class AcceptedProblem(NamedTuple):
    language: str
    unit: str
    text: str
    kind: str
    severity: str


def problems_of(assessment: Assessment) -> Iterator[Problem]:
    segment = assessment.segment
    for finding in assessment.findings:
        yield Problem(segment, finding.kind, finding.severity, finding.message)
    if segment.skip == NOT_TRANSLATED:
        yield Problem(segment, NOT_TRANSLATED, message="there is no translation yet")
    elif "fuzzy" in segment.flags and not segment.skip:
        yield Problem(segment, NOT_TRANSLATED, message="a fuzzy entry is left out of the compiled catalogue")
    if assessment.flagged and not segment.skip:
        yield Problem(segment, FLAGGED, message=assessment.note)


def problems_in(file: FileResult) -> Iterator[Problem]:
    return chain.from_iterable(map(problems_of, file.assessments))


def entry_for(problem: Problem) -> AcceptedProblem:
    segment = problem.segment
    # An id without a letter is a position, which changes like a line number when a unit is added above.
    unit = segment.id if any(map(str.isalpha, segment.id)) else ""
    return AcceptedProblem(segment.target_language, unit, text_hash(segment), problem.kind, problem.severity)


class Baseline:
    def __init__(self, path: Path, files: dict[str, list[AcceptedProblem]]) -> None:
        self.path, self.folder = path, path.resolve().parent
        self.files = files

    @classmethod
    def load(cls, path: Path) -> "Baseline":
        try:
            record = json.loads(read_bytes(path))
            return cls(path, accepted_in(record, path))
        except json.JSONDecodeError as error:
            raise MtqaError(f"not an mtqa baseline: {error.msg}", path, error.lineno) from error
        except (KeyError, TypeError, ValueError, RecursionError) as error:
            raise MtqaError("not an mtqa baseline; --write-baseline makes one", path) from error

    def name_of(self, file: FileResult) -> str:
        """The file's path from the baseline's folder, which is the same in every checkout."""
        path = file.path.resolve()
        same_drive = path.anchor == self.folder.anchor
        return (Path(os.path.relpath(path, self.folder)) if same_drive else path).as_posix()

    def describe(self, run: RunResult) -> str:
        """How many of the run's findings and missing translations it accepts."""
        every, new = (
            sum(problem.kind != FLAGGED for file in run.files for problem in problems(file))
            for problems in (problems_in, self.new_problems)
        )
        return f"Baseline: {self.path} accepts {every - new:,} of {counted(every, 'problem')} found now."

    def new_problems(self, file: FileResult) -> Iterator[Problem]:
        """The file's problems that are not accepted. One entry accepts one problem."""
        accepted = Counter(self.files.get(self.name_of(file), ()))
        for problems in map(problems_of, file.assessments):
            unmatched = [problem for problem in problems if not taken(accepted, entry_for(problem))]
            # A setting or a later release may give an accepted finding another severity.
            for problem in unmatched:
                entry = entry_for(problem)
                if not any(taken(accepted, entry._replace(severity=level)) for level in SEVERITIES):
                    yield problem


def taken(accepted: Counter[AcceptedProblem], entry: AcceptedProblem) -> bool:
    """Use up one such entry, and say whether there was one."""
    accepted[entry] -= 1
    return accepted[entry] >= 0


def accepted_in(record: Any, path: Path) -> dict[str, list[AcceptedProblem]]:
    if record["format"] != FORMAT:
        raise ValueError(record["format"])
    if record["format_version"] > FORMAT_VERSION:
        raise MtqaError("this baseline was written by a newer mtqa; please upgrade", path)
    return {
        file["path"]: [
            AcceptedProblem(*(str(entry[name]) for name in AcceptedProblem._fields))
            for entry in file["accepted"]
        ]
        for file in record["files"]
    }


def write_baseline(path: Path, run: RunResult) -> None:
    """Accept all problems of the run. Files that it did not check keep their entries while they exist."""
    baseline = Baseline.load(path) if path.is_file() and path.stat().st_size else Baseline(path, {})
    files = {name: entries for name, entries in baseline.files.items() if (baseline.folder / name).exists()}
    files |= {baseline.name_of(file): list(map(entry_for, problems_in(file))) for file in run.files}
    # Sorted, with one entry a line, so that a change to the baseline can be reviewed as a diff.
    records = (
        json_object({"path": name}, "accepted", (to_json(entry._asdict()) for entry in sorted(entries)))
        for name, entries in sorted(files.items())
        if entries
    )
    head = {"format": FORMAT, "format_version": FORMAT_VERSION}
    # Not guarded: the file was read above, so this is an update, and what is no baseline was refused.
    with write_atomically(path) as out:
        out.writelines(map(to_bytes, chain(json_object(head, "files", records), ["\n"])))
