"""Findings about something that the target lacks, adds or has changed."""

from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import Protocol

from mtqa_plugin.checks.base import NOWHERE, Check
from mtqa_plugin.segment import Finding, Segment

_MOST_FINDINGS = 8  # A note has to stay readable.


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


def changes(check: Check, segment: Segment, missing: Sequence[Span], added: Sequence[Span]) -> list[Finding]:
    """What is missing and what is added, paired in order as far as that goes."""
    return [
        difference(check, "changed" if old and new else "missing" if old else "added", segment, old, new)
        for old, new in islice(zip_longest(missing, added), _MOST_FINDINGS)
    ]


def difference(check: Check, reason: str, segment: Segment, old: Span | None, new: Span | None) -> Finding:
    return check.finding(
        f"{check.id}-{reason}",
        (new.start, new.end) if new else NOWHERE,
        (old.start, old.end) if old else NOWHERE,
        source=segment.source[old.start : old.end] if old else "",
        target=segment.target[new.start : new.end] if new else "",
    )
