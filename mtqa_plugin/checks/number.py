"""Numbers and their units, compared by value. How a number is written does not matter.

A lone 0 or 1 before a word, and a whole name such as M8, may be dropped; they count only when they change.
A lost number up to 3, and a short added one without a unit, are minor.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.checks.changes import changes
from mtqa_plugin.checks.spelled_numbers import changed_words
from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.code import without_access_keys
from mtqa_plugin.language.number_words import number_words
from mtqa_plugin.language.numbers import Atom, Number, afternoon, find_numbers
from mtqa_plugin.language.placeholders import blank
from mtqa_plugin.language.units import SYMBOLS, converts, same_unit
from mtqa_plugin.segment import Finding, Segment

_DIGIT = re.compile(r"[\d¼-¾]")
_DIGITS = re.compile(r"[\d¼-¾][\d.,]*(?<![.,])")
_WORD_FOLLOWS = re.compile(r"(?!\sof\s+[\d\s])[\s-]?[^\W\d]|\.\s?[^\W\dA-Z]")
_DIGIT_RUN = re.compile(r"\d(?:[ \u00a0()/-]{0,2}\d){8,}")
_NO_DIGIT = re.compile(r"\D")
_CLAUSE_ENDS = re.compile(r"[,;)]|[.!?]?\s*$")
_NAME_BEFORE = re.compile(r"\b[A-Z][A-Za-z]+$")
_LETTERS_AND_DIGITS = re.compile(r"\w+")
_DEGREES = frozenset({"°C", "°F"})  # Other amounts may gain a minus sign, as a discount does.
_LONGEST_CODE = 6
_MOST_CONVERSIONS = 50
_OFTEN_SPELLED = 20
_OFTEN_IN_WORDS = 3


class _Amounts:
    def __init__(self, text: str, language: str) -> None:
        self.text = prose(text)
        self.words = number_words(language)
        self.numbers = find_numbers(self.text, language)
        self.atoms = {atom for number in self.numbers for reading in number.readings for atom in reading}
        self.atoms.update(atom for number in self.numbers for atom in number.implied)

    @cached_property
    def spelled(self) -> set[float]:
        return self.words.spelled_values(self.text)

    @cached_property
    def with_spelled(self) -> set[Atom]:
        return self.atoms | self.spelled | {afternoon(hour) for hour in self.spelled if hour <= 12}

    def has_digits_of(self, number: Number) -> bool:
        return any(map(self.atoms.issuperset, number.readings))

    def has(self, number: Number, other: "_Amounts") -> bool:
        """Whether this side has a number of the other, in digits, in words or in another unit."""
        if self.has_digits_of(number):
            return True
        if number.in_code:
            return False
        if any(map(self.with_spelled.issuperset, number.readings)) or any(map(self.spells, number.spoken)):
            return True
        if (self.converted(number) or self.converted_in_words(number)) and not self._replaces(number, other):
            return True
        # Without facts for one language, "5 million" can only be compared by its digits.
        if not self.words.complete and number.scale > 1 and number.value:
            return round(number.value / number.scale, 6) in self.atoms
        if not other.words.complete and number.value:
            return any(
                own.value == round(number.value * own.scale, 6) for own in self.numbers[:_MOST_CONVERSIONS]
            )
        return False

    def _replaces(self, number: Number, other: "_Amounts") -> bool:
        """Whether another amount in the same unit has taken its place, which no conversion excuses."""
        return len(number.units) == 1 and any(
            own.units == number.units and not any(map(other.with_spelled.issuperset, own.readings))
            for own in self.numbers[:_MOST_CONVERSIONS]
        )

    def converted(self, number: Number) -> bool:
        return number.value is not None and any(
            own.value is not None and converts(number.value, number.units, own.value, own.units)
            for own in self.numbers[:_MOST_CONVERSIONS]
        )

    def converted_in_words(self, number: Number) -> bool:
        """Whether the amount stands here as "six metres" or "a mile" does."""
        if not (number.units and number.value):
            return False
        values = [1.0, *(atom for atom in self.with_spelled - self.atoms if not isinstance(atom, str))]
        return any(converts(number.value, number.units, value, self.units_named) for value in values)

    @cached_property
    def units_named(self) -> set[str]:
        return self.words.units_named(self.text) - {unit for own in self.numbers for unit in own.units}

    def may_hide(self, number: Number, other: "_Amounts") -> bool:
        """Whether a sound text can lack the number: "1 day", part of a name, or a word we cannot read."""
        value = number.value
        if number.in_code:
            name = _NAME_BEFORE.search(other.text, max(0, number.start - _LONGEST_CODE), number.start)
            return not (name and name[0] in _LETTERS_AND_DIGITS.findall(self.text))
        if value == 1 and (number.units or _WORD_FOLLOWS.match(other.text, number.end)):
            return True
        if value == 0 and not number.units and _WORD_FOLLOWS.match(other.text, number.end):
            return True
        if self.words.complete or value is None:
            return False
        if number.scale > 1 and number.scale in self.spelled and not self.numbers:
            return True  # "A million and a half", in words that we cannot read.
        return value <= _OFTEN_SPELLED or len(f"{value:.0f}".rstrip("0")) == 1

    def is_in_word(self, number: Number) -> bool:
        """Whether a small number is part of a word, as in Japanese "3乗" (cube) and Korean "2중" (double)."""
        is_small = number.value is not None and number.value <= _OFTEN_IN_WORDS and not number.units
        return self.words.attached and is_small and self.text[number.end :].lstrip()[:1].isalpha()

    def is_bare(self) -> bool:
        """Whether digits are all there is to the numbers: no unit, scale, sign or separator."""
        return all(self.text[own.start : own.end].isdecimal() and not own.units for own in self.numbers)

    def spells(self, reading: tuple[Atom, ...]) -> bool:
        return self.spelled.issuperset(reading)


class Numbers(Check):
    id = "number"
    description = "Numbers differ from the source"
    severity = "major"
    its_type = "numbers"
    per_form = True
    messages = {
        "en": {
            "number-missing": '"{source}" is missing',
            "number-added": '"{target}" is not in the source',
            "number-changed": '"{source}" became "{target}"',
            "number-separator": '"{target}" has another value in the target language; check its comma '
            "or full stop",
        },
        "sk": {
            "number-missing": "chýba „{source}“",
            "number-added": "„{target}“ v zdroji nie je",
            "number-changed": "„{source}“ sa zmenilo na „{target}“",
            "number-separator": "„{target}“ má v cieľovom jazyku inú hodnotu; "
            "skontrolujte čiarku alebo bodku",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if segment.source == segment.target:
            return []
        if not (findings := self._changes(segment)):
            return []
        # An access key may split a number or its name: "ISO 8&601", "He&x".
        source, target = map(without_access_keys, (segment.source, segment.target))
        return findings if self._changes(replace(segment, source=source, target=target)) else []

    def _changes(self, segment: Segment) -> list[Finding]:
        has_digits = bool(_DIGIT.search(segment.source) or _DIGIT.search(segment.target))
        return (_changed_digits(self, segment) if has_digits else []) or changed_words(
            self, segment, has_digits
        )


def _changed_digits(check: Check, segment: Segment) -> list[Finding]:
    source = _Amounts(segment.source, segment.source_language)
    if source.is_bare() and _DIGITS.findall(source.text) == _DIGITS.findall(prose(segment.target)):
        return []
    target = _Amounts(segment.target, segment.target_language)
    missing = [number for number in source.numbers if not target.has(number, source)]
    added = [number for number in target.numbers if not source.has(number, target)]
    if missing or added:
        missing, added = _unless_regrouped(missing, source, target), _unless_regrouped(added, target, source)
    if not (missing and added):
        fewer, more = _recounted(source, target), _recounted(target, source)
        if (missing or fewer) and (added or more):
            missing, added = missing or fewer, added or more
    if missing and added and len(missing) != len(added) and len(source.numbers) == len(target.numbers):
        missing, added = _by_place(source, target, missing, added)
    paired = min(len(missing), len(added))
    missing[paired:] = [old for old in missing[paired:] if not target.may_hide(old, source)]
    added[paired:] = [
        new for new in added[paired:] if not (source.may_hide(new, target) or target.is_in_word(new))
    ]
    if not (missing or added):
        for old, new in _changed_units(source, target):
            missing.append(old)
            added.append(new)
    findings = map(_blame_separator, changes(check, segment, missing, added))
    # A translator may explain with a number, as in "rotate 90°", and write a small one as a word.
    is_explained = not missing and all(not new.units and new.end - new.start <= 3 for new in added)
    if is_explained or (not added and all(map(_may_be_reworded, missing))):
        return [replace(finding, severity="minor") for finding in findings]
    return list(findings)


def _may_be_reworded(number: Number) -> bool:
    """Whether a number is often a word in a translation: "3-way", "1:1"."""
    return number.in_code or (
        not number.units and number.value is not None and number.value <= _OFTEN_IN_WORDS
    )


def _blame_separator(finding: Finding) -> Finding:
    """The same digits can only differ in value through their full stop or comma."""
    same = finding.details["source"] == finding.details["target"]
    return replace(finding, reason="number-separator") if same else finding


def _unless_regrouped(numbers: list[Number], side: _Amounts, other: _Amounts) -> list[Number]:
    """Leave out the parts of a telephone or account number that the other side groups differently."""
    theirs = {_NO_DIGIT.sub("", run) for run in _DIGIT_RUN.findall(other.text)}
    runs = [run.span() for run in _DIGIT_RUN.finditer(side.text) if _NO_DIGIT.sub("", run[0]) in theirs]
    text = blank(side.text, runs)
    return [number for number in numbers if number.scale > 1 or text[number.start] != " "]


def _by_place(
    source: _Amounts, target: _Amounts, missing: list[Number], added: list[Number]
) -> tuple[list[Number], list[Number]]:
    """A number that was taken to be spelled out has changed after all if a new one stands in its place."""
    pairs = [
        (old, new)
        for old, new in zip(source.numbers, target.numbers, strict=True)
        if not (target.has_digits_of(old) or source.has_digits_of(new))
    ]
    if len(pairs) != max(len(missing), len(added)):
        return missing, added
    return [old for old, _ in pairs], [new for _, new in pairs]


def _recounted(side: _Amounts, other: _Amounts) -> list[Number]:
    """Numbers that both sides have, but this one more often: "5, 5 and 6" is not "5, 6 and 6"."""
    if len(side.numbers) != len(other.numbers) or len(side.numbers) < 2:
        return []
    theirs = Counter(number.readings[0] for number in other.numbers)
    surplus = Counter(number.readings[0] for number in side.numbers) - theirs
    last = {number.readings[0]: number for number in side.numbers}
    return [last[value] for value in surplus if value in theirs and not other.spells(value)]


def _changed_units(source: _Amounts, target: _Amounts) -> Iterator[tuple[Number, Number]]:
    by_value: dict[float | None, list[Number]] = {}
    for number in target.numbers:
        by_value.setdefault(number.value, []).append(number)
    for old in source.numbers:
        same = by_value.get(old.value, [])[:_MOST_CONVERSIONS] if old.value else []
        if not same:
            continue
        if old.units and all(new.units and not same_unit(old.units, new.units) for new in same):
            if not target.converted(old):
                yield old, same[0]
        elif (
            _lost_unit(old, same, target)
            or (old.negative and _lost_sign(same, target))
            or (
                all(new.negative and _DEGREES.intersection(new.units) for new in same)
                and _lost_sign([old], source)
            )
        ):
            yield old, same[0]


def _lost_unit(old: Number, same: list[Number], target: _Amounts) -> bool:
    """Only where no word follows that could be the unit, and the unit stands nowhere else."""
    if not (old.units and target.words.complete) or not SYMBOLS.keys() >= set(old.units):
        return False
    if any(own.units for own in target.numbers[:_MOST_CONVERSIONS]) or target.units_named:
        return False
    return all(_CLAUSE_ENDS.match(target.text, new.end) for new in same)


def _lost_sign(same: list[Number], target: _Amounts) -> bool:
    if any(dash in target.text[max(0, new.start - 2) : new.start + 1] for new in same for dash in "-−–"):
        return False
    return target.words.complete and not any(word in target.text.lower() for word in target.words.minus)
