"""The table of rules, ours and other packages', and running them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module

from mtqa_plugin.checks.inconsistent import Consistency
from mtqa_plugin.errors import MtqaError, unknown
from mtqa_plugin.segment import SEVERITIES, Finding, Segment

Check = Callable[[Segment], Iterable[Finding]]

ENTRY_POINT_GROUP = "mtqa.rules"
# A rule's name is the kind of its findings. Each module has a function `check`.
BUILT_IN = {
    "tags": "tags",
    "placeholder": "placeholder",
    "number": "number",
    "untranslated": "untranslated",
    "wrong-language": "wrong_language",
    "empty": "empty",
    "length": "length",
}


class Rules:
    """All rules but the disabled ones. It holds no state, so threads and processes can share it."""

    def __init__(self, disabled: Iterable[str] = ()) -> None:
        known = rule_names()
        self._disabled = frozenset(disabled)
        for name in sorted(self._disabled.difference(known)):
            raise unknown("rule", name, known)
        self.names = tuple(name for name in known if name not in self._disabled)
        self._checks = [(name, _load(name)) for name in self.names if name != "inconsistent"]

    def __reduce__(self) -> tuple[type["Rules"], tuple[frozenset[str]]]:
        return Rules, (self._disabled,)

    def check(self, segment: Segment) -> list[Finding]:
        """What is wrong with one segment. A skipped segment can only be `empty`."""
        if segment.skip or not (segment.target_tags or segment.target.strip()):
            return [finding for name, check in self._checks if name == "empty" for finding in check(segment)]
        return [finding for _, check in self._checks for finding in check(segment)]

    def consistency(self) -> Consistency:
        """A fresh check of one whole document, which finds nothing when `inconsistent` is disabled."""
        return Consistency(enabled="inconsistent" in self.names)


def rule_names() -> list[str]:
    return [*BUILT_IN, "inconsistent", *sorted(_installed())]


@cache
def _installed() -> dict[str, Callable[[], Check]]:
    from importlib.metadata import entry_points

    ours = {*BUILT_IN, "inconsistent"}
    return {
        entry.name: entry.load for entry in entry_points(group=ENTRY_POINT_GROUP) if entry.name not in ours
    }


def _load(name: str) -> Check:
    if name in BUILT_IN:
        return import_module(f"mtqa_plugin.checks.{BUILT_IN[name]}").check
    try:
        check = _installed()[name]()
    except Exception as error:
        raise MtqaError(f'the installed rule "{name}" cannot be loaded: {error}') from error
    return lambda segment: _run_installed(name, check, segment)


def _run_installed(name: str, check: Check, segment: Segment) -> Iterator[Finding]:
    """Another package's rule, with its failures named, so that they do not pass for ours."""
    try:
        findings = list(check(segment) or ())
    except Exception as error:
        raise MtqaError(f'the installed rule "{name}" failed on segment {segment.id}: {error!r}') from error
    for finding in findings:
        if not (isinstance(finding, Finding) and finding.message and finding.severity in SEVERITIES):
            raise MtqaError(f'the installed rule "{name}" must give Findings with a severity and a message')
        yield finding
