"""Rules that other packages add: functions from a segment to its findings."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import SEVERITIES, Finding, Segment

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


@cache
def installed_rules() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # 40 ms that commands without checks need not spend.

    return {entry.name: entry for entry in sorted(entry_points(group="mtqa.rules"), key=lambda e: e.name)}


class InstalledRule(Check):
    """Its failures are named, so that they do not pass for ours."""

    def __init__(self, name: str) -> None:
        self._name = name
        try:
            self._function = installed_rules()[name].load()
        except Exception as error:
            raise self._error(f"cannot be loaded: {error}") from error

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return InstalledRule, (self._name,)

    def find(self, segment: Segment, context: Context) -> Iterator[Finding]:
        try:
            findings = list(self._function(segment) or ())
        except Exception as error:
            raise self._error(f"failed on segment {segment.id}: {error!r}") from error
        for finding in findings:
            if not (isinstance(finding, Finding) and finding.message and finding.severity in SEVERITIES):
                raise self._error("must give Findings with a severity and a message")
            yield finding

    def _error(self, what: str) -> MtqaError:
        return MtqaError(f'the installed rule "{self._name}" {what}')
