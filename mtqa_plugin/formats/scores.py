"""Probabilities as one line of text, the form in which every file format stores them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote, unquote

from mtqa_plugin.segment import OUTCOMES, Assessment, Probability

VERSION = 1
_FIELD = re.compile(r"([\w-]+)=([^\s;]*)")
_TRIPLE = re.compile(r"([01](?:\.\d+)?),([01](?:\.\d+)?),([01](?:\.\d+)?)")


def write_scores(assessments: Sequence[Assessment]) -> str:
    """A record for each scored segment of a unit; empty when none is scored."""
    return "; ".join(
        _record(assessment, number if len(assessments) > 1 else 0)
        for number, assessment in enumerate(assessments, 1)
        if assessment.probabilities
    )


def read_scores(text: str, assessments: Sequence[Assessment]) -> list[Assessment]:
    """The assessments of a unit, filled from `text`. Unknown fields are passed over."""
    if not text:
        return list(assessments)
    records = [dict(_FIELD.findall(record)) for record in text.split(";")]
    by_number = {fields.get("segment", "1"): fields for fields in records if fields}
    return [
        _filled(assessment, by_number[str(number)]) if str(number) in by_number else assessment
        for number, assessment in enumerate(assessments, 1)
    ]


def _record(assessment: Assessment, number: int) -> str:
    fields = [f"v={VERSION} segment={number}" if number else f"v={VERSION}"]
    if assessment.model:
        fields.append(f"model={quote(assessment.model)}")
    fields.append("flagged=yes" if assessment.flagged else "flagged=no")
    fields += [
        f"{outcome}={mean:.3f},{low:.3f},{high:.3f}"
        for outcome, (mean, low, high) in assessment.probabilities.items()
    ]
    return " ".join(fields)


def _filled(assessment: Assessment, fields: dict[str, str]) -> Assessment:
    probabilities = {
        outcome: Probability(*map(float, triple.groups()))
        for outcome in OUTCOMES
        if (triple := _TRIPLE.fullmatch(fields.get(outcome, "")))
    }
    flagged, model = fields.get("flagged") == "yes", unquote(fields.get("model", ""))
    return replace(assessment, probabilities=probabilities, flagged=flagged, model=model)
