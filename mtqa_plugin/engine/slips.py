"""One slip repeated through a document keeps all its findings, but only the first flags its segment."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from mtqa_plugin.checks.registry import slip_of
from mtqa_plugin.segment import REPEATED_FROM, Finding


class Slips:
    """Count all findings of a document, then fold them in its order. Only minor ones are folded."""

    def __init__(self, severities: Mapping[str, str]) -> None:
        self._severities = severities
        self._segments: Counter[object] = Counter()

    def count(self, findings: Iterable[Finding]) -> None:
        """The findings of one segment."""
        self._segments.update(set(filter(None, map(self._slip, findings))))

    def folded(self, findings: Iterable[Finding], noted: set[object]) -> Iterator[Finding]:
        """`noted` gathers the slips whose first finding has been seen."""
        for finding in findings:
            slip = self._slip(finding)
            if (count := self._segments[slip]) < REPEATED_FROM:
                yield finding
            elif slip in noted:
                yield replace(finding, folded=True)
            else:
                noted.add(slip)
                yield replace(finding, repeats=count)

    def _slip(self, finding: Finding) -> tuple[str, ...] | None:
        return slip_of(finding) if self._severities.get(finding.kind, finding.severity) == "minor" else None
