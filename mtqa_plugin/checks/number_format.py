"""Numbers and dates copied in the source's format into a language that writes them otherwise.

Formats are CLDR's. A date that reads both ways is taken in the source locale's order.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from mtqa_plugin.checks.base import Context
from mtqa_plugin.checks.typography import Typography
from mtqa_plugin.language.addresses import prose
from mtqa_plugin.language.codes import cldr_locale
from mtqa_plugin.segment import Finding, Segment

_MOST_FINDINGS = 4
_MAY_HOLD = re.compile(r"[.,/]\d")
_NUMBER = re.compile(
    r"(?<![\w.,/:§#-])(?:(?P<date>(\d\d?)/(\d\d?)/(\d{4}))|\d+(?:[.,]\d+)+)(?![\d/]|[.,:-]\d)"
)
# What tells a quantity from a version, a clause or a time of day.
_LABEL_BEFORE = re.compile(
    r"(?:\b(?i:v|ver|versions?|releases?|sections?|chapters?|clauses?|articles?|paragraphs?|figures?|fig|tables?"
    r"|steps?|items?|points?|rules?|no|see|at|until|than|since)\.?"
    r"|(?<=\S )\S*[A-Z]\w*|^\w*[A-Z]\w*[A-Z]\w*|§) $"
)
_CURRENCY_BEFORE = re.compile(r"(?:[$€£¥]|\b(?:EUR|USD|GBP|CZK|CHF) ?)$")
_UNIT_AFTER = re.compile(
    r"\s?[%°€$£]|[ \xa0-](?!(?:[ap]\.?m|or|and|is|was|has|of|in|for|to|GMT|BST|UTC)\b)[^\W\d]"
)
_SURE_UNIT_AFTER = re.compile(
    r"\s?(?:[%°€$£]|(?:[kcm]?m|[km]?g|m?l|[kMGT]B|[kMG]?Hz|k?W|V|bar|million|billion)\b)"
)


class _Habits(NamedTuple):
    decimal: str
    group: str
    date: str  # A CLDR pattern.


class NumberFormat(Typography):
    id = "number-format"
    description = "A number or date keeps the source's format"
    its_type = "locale-violation"
    messages = {
        "en": {
            "number-format": 'write "{better}", not "{found}"',
            "date-format": 'write the date as "{better}", not "{found}"',
        },
        "sk": {
            "number-format": "píšte „{better}“, nie „{found}“",
            "date-format": "dátum píšte „{better}“, nie „{found}“",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if not _MAY_HOLD.search(segment.target) or segment.target == segment.source:
            return []
        return list(islice(self._copies(segment), _MOST_FINDINGS))

    def _copies(self, segment: Segment) -> Iterator[Finding]:
        in_target = {match[0]: match.span() for match in _NUMBER.finditer(prose(segment.target))}
        for match in _NUMBER.finditer(segment.source) if in_target else ():
            if not (place := in_target.pop(match[0], None)):
                continue
            theirs, ours = _habits(segment.source_language), _habits(segment.target_language)
            if not (theirs and ours):
                return
            reason, better = _date(match, theirs, ours) if match["date"] else _number(match, theirs, ours)
            if reason:
                yield self.finding(
                    reason, place, match.span(), replacements=[better], found=match[0], better=better
                )


def _number(match: re.Match[str], theirs: _Habits, ours: _Habits) -> tuple[str, str]:
    group, decimal = re.escape(theirs.group), re.escape(theirs.decimal)
    is_number = re.fullmatch(rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|0|[1-9]\d*)(?:{decimal}\d+)?", match[0])
    if theirs.decimal == ours.decimal or not is_number:
        return "", ""
    before, text, end = match.string[max(0, match.start() - 40) : match.start()], match.string, match.end()
    is_sure = "," in match[0] or _CURRENCY_BEFORE.search(before) or _SURE_UNIT_AFTER.match(text, end)
    is_likely = before.strip() and not _LABEL_BEFORE.search(before) and _UNIT_AFTER.match(text, end)
    # What the target's reader takes for another value is the number check's finding.
    is_misread = re.fullmatch(rf"[1-9]\d{{0,2}}{re.escape(ours.decimal)}\d{{3}}", match[0])
    if is_misread or not (is_sure or is_likely):
        return "", ""
    signs = {ord(theirs.group): ours.group, ord(theirs.decimal): ours.decimal}
    return "number-format", match[0].translate(signs)


def _date(match: re.Match[str], theirs: _Habits, ours: _Habits) -> tuple[str, str]:
    first, second, year = map(int, match.groups()[1:])
    month_first = second > 12 or (first <= 12 and theirs.date.startswith("M"))
    if "/" in ours.date and ours.date[0] == ("M" if month_first else "d"):
        return "", ""
    from babel.dates import format_date

    with suppress(ValueError):
        day = date(year, first, second) if month_first else date(year, second, first)
        return "date-format", format_date(day, ours.date, "en")
    return "", ""


@lru_cache(maxsize=256)
def _habits(language: str) -> _Habits | None:
    if not (locale := cldr_locale(language)):
        return None
    symbols = locale.number_symbols["latn"]
    return _Habits(symbols["decimal"], symbols["group"], locale.datetime_skeletons["yMd"].pattern)
