"""A month or a small number that both sides write as a word, but not as the same one."""

import re
from typing import NamedTuple

from mtqa_plugin.checks.base import Check
from mtqa_plugin.checks.changes import difference
from mtqa_plugin.language.number_words import number_words
from mtqa_plugin.language.numbers import find_numbers
from mtqa_plugin.segment import Finding, Segment

_DAY_OR_YEAR = re.compile(r"\d(?<!\d\d)(?:\d?|\d{3})(?!\d)")


class _Word(NamedTuple):
    start: int
    end: int
    value: float
    beside: str  # The day or year next to a month; empty for a number.


def changed_words(check: Check, segment: Segment, has_digits: bool) -> list[Finding]:
    """Only where each side has a value that the other cannot mean in any way."""
    source, target = (segment.source, segment.source_language), (segment.target, segment.target_language)
    if not (old := _words(*source, has_digits)) or not (new := _words(*target, has_digits)):
        return []
    old, new = _lacking(old, new, *target), _lacking(new, old, *source)
    added = {word.beside: word for word in reversed(new)}
    changed = next((word for word in old if word.beside in added), None)
    return [difference(check, "changed", segment, changed, added[changed.beside])] if changed else []


def _words(text: str, language: str, has_digits: bool) -> list[_Word]:
    known = number_words(language)
    found = [_Word(*word.span(), value, "") for value, word in known.cardinals(text)]
    for number in _DAY_OR_YEAR.finditer(text) if has_digits and known.complete else ():
        months = known.months_beside(text, *number.span())
        found += [_Word(*word.span(1), value, number[0].lstrip("0")) for value, word in months]
    return found


def _lacking(words: list[_Word], others: list[_Word], text: str, language: str) -> list[_Word]:
    """The words whose values the other side, with its own words and its text, does not have."""
    if {word.value for word in words} <= {word.value for word in others}:
        return []
    spelled = number_words(language).spelled_values(text)
    in_digits = {atom for number in find_numbers(text, language) for each in number.readings for atom in each}
    return [
        word for word in words if word.value not in spelled and (word.beside or word.value not in in_digits)
    ]
