"""What a run found: the data that reports, the gate and library callers read."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import path_of
from mtqa_plugin.formats.document import Remark
from mtqa_plugin.language.codes import LanguagePair
from mtqa_plugin.segment import SEVERITIES, Assessment, Finding, Segment, per_word

RISKIEST_KEPT = 5


def pair_of(segment: Segment) -> LanguagePair:
    return segment.source_language, segment.target_language


def risk(assessment: Assessment) -> float:
    """The probability of any error; 0 for a segment that was not scored."""
    probability = assessment.probabilities.get("any")
    return probability.mean if probability else 0.0


def risk_per_word(assessment: Assessment) -> float:
    """The probability of any error divided by the number of target words."""
    return per_word(risk(assessment), assessment.words)


def has_result(assessment: Assessment) -> bool:
    """Whether reports list the segment: it was scored, or it has a finding although it was skipped."""
    return not assessment.segment.skip or bool(assessment.findings)


def needs_attention(assessment: Assessment) -> bool:
    return assessment.flagged or bool(assessment.findings)


def worst_severity(assessment: Assessment) -> str:
    """The gravest severity among the findings; empty when there are none."""
    return max((finding.severity for finding in assessment.findings), key=SEVERITIES.index, default="")


def urgency(assessment: Assessment) -> tuple[int, float]:
    """The review page's order: the gravest finding first, then the most risk per word."""
    gravities = (SEVERITIES.index(each.severity) for each in assessment.findings if not each.folded)
    return max(gravities, default=-1), risk_per_word(assessment)


@dataclass
class Tally:
    """Counts over some segments, in constant memory."""

    scored: int = 0
    flagged: int = 0  # Of the scored segments.
    words: int = 0
    flagged_words: int = 0
    needing_attention: int = 0  # Flagged or with a finding, scored or not.
    skipped_with_findings: int = 0
    expected: dict[str, float] = field(default_factory=dict)  # Summed probabilities, by outcome.
    unflagged: dict[str, float] = field(default_factory=dict)  # The same, of segments without a flag.
    skipped: Counter[str] = field(default_factory=Counter)  # By reason.
    findings: Counter[str] = field(default_factory=Counter)  # By kind.
    slips: list[tuple[str, Finding]] = field(default_factory=list)  # Segment id and first finding of each.
    models: set[str] = field(default_factory=set)
    riskiest: list[Assessment] = field(default_factory=list)  # The top few flagged, by urgency.

    def add(self, assessment: Assessment) -> None:
        for finding in assessment.findings:
            self.findings[finding.kind] += 1
            if finding.repeats:
                self.slips.append((assessment.segment.id, finding))
        self.needing_attention += needs_attention(assessment)
        if assessment.segment.skip:
            self.skipped[assessment.segment.skip] += 1
            self.skipped_with_findings += has_result(assessment)
            return
        self.scored += 1
        self.words += assessment.words
        self.models.add(assessment.model)
        if assessment.flagged:
            self.flagged += 1
            self.flagged_words += assessment.words
            if len(self.riskiest) < RISKIEST_KEPT or urgency(assessment) > urgency(self.riskiest[-1]):
                self.riskiest = heapq.nlargest(RISKIEST_KEPT, [*self.riskiest, assessment], key=urgency)
        for outcome, probability in assessment.probabilities.items():
            self.expected[outcome] = self.expected.get(outcome, 0.0) + float(probability.mean)
            if not assessment.flagged:
                self.unflagged[outcome] = self.unflagged.get(outcome, 0.0) + float(probability.mean)

    @classmethod
    def merge(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        for tally in tallies:
            total.scored += tally.scored
            total.flagged += tally.flagged
            total.words += tally.words
            total.flagged_words += tally.flagged_words
            total.needing_attention += tally.needing_attention
            total.skipped_with_findings += tally.skipped_with_findings
            for sums, more in (total.expected, tally.expected), (total.unflagged, tally.unflagged):
                sums.update({outcome: sums.get(outcome, 0.0) + each for outcome, each in more.items()})
            total.skipped.update(tally.skipped)
            total.findings.update(tally.findings)
            total.slips += tally.slips
            total.models |= tally.models
            total.riskiest = heapq.nlargest(RISKIEST_KEPT, total.riskiest + tally.riskiest, key=urgency)
        return total


@dataclass(frozen=True)
class FileResult:
    """One checked file. `assessments` holds every segment, skipped ones too, and can be read many times."""

    path: Path
    assessments: Iterable[Assessment]
    output: Path | None = None
    dismissed: int = 0
    remarks: Sequence[Remark] = ()  # The columns taken, and what was guessed or passed over.

    @cached_property
    def tallies(self) -> dict[LanguagePair, Tally]:
        """Counts for each source and target language, in the order of the file."""
        tallies: dict[LanguagePair, Tally] = {}
        for assessment in self.assessments:
            pair = pair_of(assessment.segment)
            if pair not in tallies:
                tallies[pair] = Tally()
            tallies[pair].add(assessment)
        return tallies

    @cached_property
    def tally(self) -> Tally:
        return Tally.merge(self.tallies.values())

    def place_of(self, segment: Segment) -> str:
        path = path_of(self.path, segment.part)
        return f"{path}:{segment.line}" if segment.line else path


@dataclass(frozen=True)
class RunResult:
    files: Sequence[FileResult]
    failures: Sequence[MtqaError] = ()  # Files that could not be checked.
    notices: Sequence[str] = ()  # Sentences on termbases, untested language pairs and the like.
    reports: Sequence[Path] = ()
    uncalibrated: Sequence[str] = ()  # Outcomes whose probabilities have not been tested.

    @cached_property
    def tally(self) -> Tally:
        return Tally.merge(file.tally for file in self.files)

    @cached_property
    def parts(self) -> list[tuple[Path, LanguagePair, Tally]]:
        """The counts of each file and language pair, those with most to read first."""
        parts = [(file.path, pair, tally) for file in self.files for pair, tally in file.tallies.items()]
        return sorted(parts, key=lambda part: -part[2].flagged_words)

    @cached_property
    def riskiest(self) -> list[tuple[FileResult, Assessment]]:
        candidates = ((file, assessment) for file in self.files for assessment in file.tally.riskiest)
        return heapq.nlargest(RISKIEST_KEPT, candidates, key=lambda candidate: urgency(candidate[1]))
