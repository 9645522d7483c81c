"""A labelled translation, and the outcomes that follow from its marked errors."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mtqa_plugin.language.codes import primary
from mtqa_plugin.segment import CATEGORIES, OUTCOMES, Segment
from mtqa_plugin.training.labels import LabelMapping


class MarkedError(NamedTuple):
    """One error that a rater marked, in the set's own words."""

    label: str | None
    severity: str | None = None
    start: int | None = None
    end: int | None = None
    rater: str = ""
    source_start: int | None = None
    source_end: int | None = None


@dataclass(frozen=True, slots=True)
class LabelledSegment:
    segment: Segment
    set: str
    doc: str
    marks: tuple[MarkedError, ...] = ()
    raters: tuple[str, ...] = ()
    system: str = ""
    human: bool = False
    score: float | None = None
    metrics: Mapping[str, float] = field(default_factory=dict)  # Scores from elsewhere, such as COMET.
    expresses: tuple[str, ...] | None = None  # The categories judged here, where the row itself says.
    from_edits: bool = False  # The marks were read off a post-edit by rule.

    @property
    def pair(self) -> str:
        return f"{primary(self.segment.source_language)}-{primary(self.segment.target_language)}"


def split_pair(pair: str) -> tuple[str, str]:
    """The two languages of "en-sk", "en_US-sk_SK", "en-US > sk-SK" and the like; empty if unclear."""
    for separator in (r"\s*(?:->|[>→/:])\s*|\s+-\s+", "-", "_"):
        parts = re.split(separator, pair.strip())
        if len(parts) == 2:
            return parts[0], parts[1]
    parts = re.split("[-_]", pair.strip())
    return ("-".join(parts[:2]), "-".join(parts[2:])) if len(parts) == 4 else ("", "")


def _grades(row: LabelledSegment, mapping: LabelMapping) -> list[bool | None]:
    """For each of the row's errors, whether it is major."""
    errors = (mark for mark in row.marks if mapping.meaning(row.set, mark.label, mark.severity).is_error)
    return [mapping.major(mark.severity) for mark in errors]


def outcomes_of(rows: Sequence[LabelledSegment], mapping: LabelMapping) -> np.ndarray:
    """A row of OUTCOMES for each row: 1 if any rater marked such an error, 0 if none did, NaN if unknown."""
    used: dict[str, set[str | None]] = defaultdict(set)
    for row in rows:
        used[row.set].update(mark.label for mark in row.marks)
    expressible = {
        key: mapping.expressible(*key, used[key[0]]) for key in {(row.set, row.pair) for row in rows}
    }

    graded = {row.set for row in rows if any(mapping.major(mark.severity) is not None for mark in row.marks)}

    outcomes = np.full((len(rows), len(OUTCOMES)), np.nan)
    for row, cells in zip(rows, outcomes, strict=True):
        meanings = [mapping.meaning(row.set, mark.label, mark.severity) for mark in row.marks]
        cells[0] = any(meaning.is_error for meaning in meanings)
        grades = _grades(row, mapping)
        if row.set in graded and (True in grades or None not in grades):
            cells[1] = True in grades
        for category in expressible[row.set, row.pair] if row.expresses is None else row.expresses:
            if any(category in meaning.categories for meaning in meanings):
                cells[OUTCOMES.index(category)] = 1
            elif not any(category in meaning.one_of for meaning in meanings):
                cells[OUTCOMES.index(category)] = 0
    return outcomes


def error_counts(rows: Sequence[LabelledSegment], mapping: LabelMapping) -> np.ndarray:
    """A row of OUTCOMES for each row: how many such errors a rater marked, on average."""
    counts = np.zeros((len(rows), len(OUTCOMES)))
    for row, cells in zip(rows, counts, strict=True):
        meanings = [mapping.meaning(row.set, mark.label, mark.severity) for mark in row.marks]
        cells[0] = sum(meaning.is_error for meaning in meanings)
        cells[1] = _grades(row, mapping).count(True)
        cells[2:] = [sum(category in meaning.categories for meaning in meanings) for category in CATEGORIES]
        cells /= max(len(row.raters), len({mark.rater for mark in row.marks}), 1)
    return counts
