"""A client's own rules, from a table of regular expressions."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from regex import Pattern

from mtqa_plugin.checks.base import NOWHERE, Check, Context, Option, Place
from mtqa_plugin.checks.checklist_file import Item, read_checklist
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.language.codes import same_language
from mtqa_plugin.limits import truncated
from mtqa_plugin.segment import Finding, Segment

# The clock counts all threads, so a search that merely had to wait gets a second try.
_SECONDS_A_SEARCH = (0.5, 2.0)


class Checklist(Check):
    id = "checklist"
    description = "A rule of the project's checklist is broken"
    its_type = "style"
    options = (Option("checklist", "A table of patterns: source, target, message; repeat to combine."),)
    settings = ("encoding",)
    slip_details = ("rule",)
    messages = {
        "en": {
            "checklist": "{rule}",
            "checklist-found": 'the checklist flags "{rule}"',
            "checklist-lacking": 'the checklist asks for "{rule}"',
        },
        "sk": {
            "checklist": "{rule}",
            "checklist-found": "kontrolný zoznam upozorňuje na „{rule}“",
            "checklist-lacking": "kontrolný zoznam vyžaduje „{rule}“",
        },
    }

    def __init__(self, checklist: Sequence[Path] = (), encoding: str | None = None) -> None:
        self._files = [read_checklist(path, encoding) for path in dict.fromkeys(checklist)]
        self._items = [item for file in self._files for item in file.items]

    def describe(self, languages: Sequence[str]) -> list[str]:
        return [file.summary for file in self._files]

    def find(self, segment: Segment, context: Context) -> Iterator[Finding]:
        if not self._items:
            return
        source, target = (unicodedata.normalize("NFC", text) for text in (segment.source, segment.target))
        for item in self._items:
            if item.language and not same_language(item.language, segment.target_language):
                continue
            if not (in_source := _search(item.source, source, item, segment)):
                continue
            in_target = _search(item.target, target, item, segment)
            if bool(in_target) != item.is_required:
                unworded = "checklist-lacking" if item.is_required else "checklist-found"
                yield self.finding(
                    "checklist" if item.message else unworded,
                    in_target if in_target and target == segment.target else NOWHERE,
                    in_source if source == segment.source else NOWHERE,
                    severity=item.severity,
                    rule=item.message or next(each.pattern for each in (item.target, item.source) if each),
                )


def _search(pattern: Pattern | None, text: str, item: Item, segment: Segment) -> Place | None:
    """Where the pattern matches, or None. An empty cell matches any text."""
    if pattern is None:
        return NOWHERE
    for seconds in _SECONDS_A_SEARCH:
        with suppress(TimeoutError, MemoryError):
            found = pattern.search(text, concurrent=False, timeout=seconds)
            return found and (found.span() if found[0] else NOWHERE)
    fault = f'the pattern "{truncated(pattern.pattern, 60)}" does not finish on segment {segment.id}'
    raise MtqaError(f"{fault}; avoid a repeat inside a repeat, as in (a+)+", item.path, item.line)
