"""One slip repeated through a document keeps all its findings, but only the first flags its segment."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from mtqa_plugin.checks.base import REPEATED_FROM
from mtqa_plugin.checks.registry import slip_of
from mtqa_plugin.segment import Finding


class Slips:
    """Count all findings of a document, then fold them in its order."""

    def __init__(self) -> None:
        self._segments: Counter[object] = Counter()
        self._noted: set[object] = set()

    def count(self, findings: Iterable[Finding]) -> None:
        """The findings of one segment."""
        self._segments.update(set(filter(None, map(slip_of, findings))))

    def start_over(self) -> None:
        self._noted.clear()

    def folded(self, finding: Finding) -> Finding:
        slip = slip_of(finding)
        if finding.severity != "minor" or self._segments[slip] < REPEATED_FROM:
            return finding
        is_first = slip not in self._noted
        self._noted.add(slip)
        return replace(finding, repeats=self._segments[slip]) if is_first else replace(finding, folded=True)
