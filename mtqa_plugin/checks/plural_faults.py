"""Plural forms that are missing or lack their count, and the branches of an ICU message."""

from collections.abc import Iterator, Sequence

from mtqa_plugin.checks.base import NOWHERE, Check
from mtqa_plugin.checks.changes import difference
from mtqa_plugin.checks.plural_forms import (
    lacking,
    plural_of,
    unserved,
)
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.plurals import (
    PLURAL_CATEGORIES,
    Counts,
    counts_by_category,
    examples,
    is_one_count,
)
from mtqa_plugin.language.syntax import braces
from mtqa_plugin.language.syntax.arguments import Argument
from mtqa_plugin.language.syntax.braces import Choice, Part
from mtqa_plugin.segment import Finding, Segment, Severity

_MANY_COUNTS = 5  # From here on, msgfmt too demands the count in a form.


def in_choices(check: Check, segment: Segment, source: list[Part], target: list[Part]) -> Iterator[Finding]:
    originals: dict[str | int, list[Choice]] = {}
    for choice in braces.choices_in(source):
        originals.setdefault(choice.argument.name, []).append(choice)
    for choice in braces.choices_in(target):
        if not (alike := originals.get(choice.argument.name)):
            continue
        if choice.kind != "select":
            yield from _in_plural_choice(check, segment, alike[0], choice)
            continue
        keys = dict.fromkeys(key for each in alike for key in each.branches if key not in PLURAL_CATEGORIES)
        lost = [key for key in keys if key not in choice.branches and not key.isdigit()]
        new = [key for key in choice.branches if key not in keys and key not in PLURAL_CATEGORIES]
        if lost and new:
            yield check.finding("placeholder-key", source=lost[0], target=new[0])


def _in_plural_choice(check: Check, segment: Segment, original: Choice, choice: Choice) -> Iterator[Finding]:
    language, ordinal, keys = segment.target_language, choice.kind == "selectordinal", list(choice.branches)
    if original.offset and not choice.offset:
        yield check.finding("placeholder-missing", severity="major", source=f"offset:{original.offset}")
    # An ordinal often has one ending for all counts, and so has a source with only "other".
    if not ordinal and any(key != "other" for key in original.branches if key != "=0"):
        yield from missing_forms(check, keys, language)
    in_each = [
        {each.name: each for each in braces.arguments_in(parts)} for parts in original.branches.values()
    ]
    count = next(
        (
            each
            for each in braces.arguments_in(original.branches["other"])
            if each.name == choice.argument.name
        ),
        None,
    )
    for key, parts in choice.branches.items():
        names = {each.name for each in braces.arguments_in(parts)}
        counts = unserved(counts_by_category(language, ordinal).get(key, ()), keys)
        if count and count.name not in names and not is_one_count(counts):
            yield lost_count(check, segment, count, counts, "major")
        for name, argument in in_each[0].items():
            if (
                name != choice.argument.name
                and name not in names
                and all(name in each for each in in_each)
                and not argument.optional
            ):
                yield difference(check, "missing", segment, argument, None)


class SeparateForms:
    """Finds the forms that a message lacks where each is a segment of its own, as in Xcode's files."""

    def __init__(self, check: Check) -> None:
        self._check = check
        self._message: object = None
        self._forms: list[str] = []
        self._last: tuple[int, str] | None = None  # The index and language of its last translated form.
        self._found: list[tuple[int, Finding]] = []

    def add(self, index: int, segment: Segment) -> None:
        if (plural := plural_of(segment)) and plural.message:
            if self._message != (message := (plural.message, segment.part, segment.target_language)):
                self._end_message()
                self._message = message
            self._forms.append(plural.form)
            self._last = self._last if segment.skip else (index, segment.target_language)

    def findings(self) -> Iterator[tuple[int, Finding]]:
        self._end_message()
        return iter(self._found)

    def close(self) -> None:
        self._found = []

    def _end_message(self) -> None:
        if self._last and {"one", "other"} <= set(self._forms):
            self._found += [
                (self._last[0], each) for each in missing_forms(self._check, self._forms, self._last[1])
            ]
        self._forms, self._last = [], None


def missing_form(check: Check, counts: Counts, severity: Severity) -> Finding:
    return check.finding("placeholder-form", severity=severity, counts=examples(counts))


def missing_forms(check: Check, forms: Sequence[str], language: str) -> Iterator[Finding]:
    """The program falls back on "other", which for a single count may well be right."""
    if facts(language)["prose"]["counts_in_singular"]:
        return
    for counts in lacking(forms, language).values():
        yield missing_form(check, counts, "minor" if is_one_count(counts) else "major")


def lost_count(
    check: Check, segment: Segment, count: Argument, counts: Counts, severity: Severity
) -> Finding:
    severity = "minor" if len(counts) < _MANY_COUNTS else severity
    details = {"counts": examples(counts), "source": segment.source[count.start : count.end]}
    return check.finding("placeholder-count", NOWHERE, count[:2], severity=severity, **details)
