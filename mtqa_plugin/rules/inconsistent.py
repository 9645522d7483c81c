"""The same source translated in different ways within one document."""

from collections.abc import Iterator
from typing import Self

from mtqa_plugin.segment import Finding, Segment


class Consistency:
    """Give it every segment of a document, then ask for the findings. Memory stays flat."""

    def __init__(self, enabled: bool = True) -> None:
        self._enabled = enabled
        self._first: dict[tuple[str, str], Segment] = {}
        self._found: list[tuple[int, Finding]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._first.clear()

    def add(self, index: int, segment: Segment) -> None:
        if self._enabled and not segment.skip:
            first = self._first.setdefault((segment.target_language, segment.source), segment)
            if first.target != segment.target:
                details = {"other": first.target, "id": first.id}
                self._found.append(
                    (index, Finding("inconsistent", "minor", reason="inconsistent", details=details))
                )

    def findings(self) -> Iterator[tuple[int, Finding]]:
        """At most one finding for an index, by rising index."""
        return iter(self._found)
