"""What a job holds besides its text, so that a writer can plan for it or say that it is lost."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.properties import PO_HEADER, properties_of
from mtqa_plugin.segment import Assessment, Segment

CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LINE_BREAKS = re.compile(r"\r\n|[\t\r\n\x0b\x0c\x85\u2028\u2029]")

FEATURES = {
    "tags": "inline tags",
    "notes": "mtqa's notes",
    "scores": "mtqa's scores",
    "comments": "comments",
    "authors": "the authors of comments",
    "ids": "segment ids",
    "languages": "languages",
    "states": "states",
    "approvals": "approvals",
    "locks": "locks",
    "origins": "origins",
    "raw_mt": "raw machine translation",
    "references": "reference translations",
    "protected": "do-not-translate marks",
    "parts": "the names of the original files",
    "line breaks": "tabs and line breaks in a segment",
    "controls": "control characters",
}


class Survey(NamedTuple):
    """Counts of what the segments to be written have."""

    segments: int
    pairs: list[tuple[str, str]]
    features: Counter[str]  # In how many segments each occurs; likewise the next two.
    properties: Counter[str]
    changes: Counter[str]  # What cannot be carried. A writer adds what it had to alter.

    @property
    def is_catalogue(self) -> bool:
        return PO_HEADER in self.properties


def values_of(segment: Segment) -> dict[str, str]:
    """The properties that have a value, each name once."""
    values: dict[str, str] = {}
    for name, value in properties_of(segment):
        if value is not None:
            values[name] = f"{values[name]}\n{value}" if name in values else value
    return values


def survey_of(assessments: Iterable[Assessment]) -> Survey:
    pairs: dict[tuple[str, str], None] = {}
    kinds: Counter[tuple[str, ...]] = Counter()
    properties: Counter[str] = Counter()
    changes: Counter[str] = Counter()
    number = 0
    for number, assessment in enumerate(assessments, 1):
        segment = assessment.segment
        pairs[segment.source_language, segment.target_language] = None
        if properties_of(segment):
            properties.update(values_of(segment).keys())
            changes.update(name for name, value in properties_of(segment) if value is None)
        text = segment.source + segment.target
        special = not text.isprintable()
        present = (  # In the order of FEATURES.
            segment.source_tags or segment.target_tags,
            assessment.note,
            assessment.probabilities,
            segment.comments,
            segment.comments and any(comment.author for comment in segment.comments),
            segment.id not in ("", str(number)),
            True,
            segment.state != "unknown",
            segment.state == "confirmed",
            segment.skip in ("locked", "do-not-translate"),
            segment.origin != "unknown",
            segment.raw_mt,
            segment.reference,
            segment.protected,
            segment.part,
            special and LINE_BREAKS.search(text),
            special and CONTROLS.search(text),
        )
        kinds[tuple(compress(FEATURES, present))] += 1
    features: Counter[str] = Counter()
    for keys, count in kinds.items():
        features.update(dict.fromkeys(keys, count))
    whole = [pair for pair in pairs if all(pair)]
    if number and not whole:
        side = "target" if any(source for source, _ in pairs) else "source"
        raise MtqaError(f"the input names no {side} language; give it with --{side}-lang")
    return Survey(number, whole, features, properties, changes)
