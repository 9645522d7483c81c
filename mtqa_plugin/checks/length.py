"""A target far shorter or longer than any sound translation of its source."""

import math
import re

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.lengths import length_ratio, length_surprise, width
from mtqa_plugin.language.words import count_words
from mtqa_plugin.segment import Finding, Segment

# Both must be passed: the factor keeps long texts from alarming, the deviations short ones.
_FACTOR = math.log(1.8)
_FACTOR_FROM_DENSE_SCRIPT = math.log(2.4)  # Original Chinese is terser than Chinese that was translated.
_DEVIATIONS = 3.6
_ABBREVIATION = re.compile(r"\b\d?[A-Z][A-Z/&]+(?=s?\b)")
_WORDS_ABBREVIATED = 5


class Length(Check):
    id = "length"
    description = "The translation is far longer or shorter than the source"
    severity = "major"
    its_type = "length"
    messages = {
        "en": {
            "length-short": "the target is far shorter than the source; something may be missing",
            "length-long": "the target is far longer than the source; something may be added or repeated",
        },
        "sk": {
            "length-short": "preklad je oveľa kratší ako zdroj; možno v ňom niečo chýba",
            "length-long": "preklad je oveľa dlhší ako zdroj; možno je v ňom niečo navyše",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        ratio = length_ratio(segment)
        if abs(ratio) < _FACTOR or abs(length_surprise(segment)) < _DEVIATIONS:
            return []
        if 0 < ratio < _FACTOR_FROM_DENSE_SCRIPT and width(segment.source) > len(segment.source):
            return []
        # A plural message has as many branches as its language has forms.
        if "plural" in segment.target and "{" in segment.target:
            return []
        if _is_abbreviated(*sorted((segment.source, segment.target), key=len)):
            return []
        return [self.finding("length-long" if ratio > 0 else "length-short")]


def _is_abbreviated(short: str, long: str) -> bool:
    """As "FAQ" is of "frequently asked questions"."""
    fits = count_words(long) <= count_words(short) + _WORDS_ABBREVIATED
    return fits and any(letters not in long for letters in _ABBREVIATION.findall(short))
