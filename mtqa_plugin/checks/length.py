"""A target far shorter or longer than any sound translation of its source."""

import math
import re
from dataclasses import replace

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.language.identity import common_words
from mtqa_plugin.language.lengths import length_ratio, length_surprise, width
from mtqa_plugin.language.scripts import unspaced_language
from mtqa_plugin.language.words import count_words, words
from mtqa_plugin.segment import Finding, Segment

# Both must be passed: the factor keeps long texts from alarming, the deviations short ones.
_FACTOR = math.log(1.8)
_FACTOR_FROM_DENSE_SCRIPT = math.log(2.4)  # Original Chinese is terser than Chinese that was translated.
_DEVIATIONS = 3.6
# A finding is major only for a source of some length, and a lost sentence or this factor.
_SURE_WORDS = 10
_SURE_FACTOR = math.log(2.6)
_LONGEST_QUESTION = 20
_QUESTION_MARKS = tuple("?？؟")
_SENTENCE_END = re.compile(r"[.!?]+[\"'”“’»)]*(?=\s+[^\sa-z]|$)|[。！？؟।۔።։]")
_KEYWORDS = re.compile(r"(?:[^;\s][^;]*;)+")  # A list of search words, to which a translator adds freely.
_ABBREVIATION = re.compile(r"\b\d?[A-Z][A-Z/&]+(?=s?\b)")
_WORDS_ABBREVIATED = 5
_SPACES = re.compile(" {3,}")


class Length(Check):
    id = "length"
    description = "The translation is far longer or shorter than the source"
    severity = "major"
    its_type = "length"
    per_form = True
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
        if "  " in segment.source or "  " in segment.target:  # Where placeholders stood.
            segment = replace(
                segment, source=_SPACES.sub("  ", segment.source), target=_SPACES.sub("  ", segment.target)
            )
        ratio = length_ratio(segment)
        if abs(ratio) < _FACTOR or abs(length_surprise(segment)) < _DEVIATIONS:
            return []
        source, target = segment.source.strip(), segment.target.strip()
        if 0 < ratio < _FACTOR_FROM_DENSE_SCRIPT and width(source) > len(source):
            return []
        if _is_abbreviated(*sorted((source, target), key=len)) or _KEYWORDS.fullmatch(source):
            return []
        if ratio > 0:
            is_sure = ratio > _SURE_FACTOR and count_words(source) >= _SURE_WORDS
            return [self.finding("length-long", severity="major" if is_sure else "minor")]
        if _is_terse(segment):
            return []
        can_count = unspaced_language(target) != "th"
        is_cut = (can_count and _sentences(target) < _sentences(source)) or ratio < -_SURE_FACTOR
        is_sure = is_cut and count_words(source) >= _SURE_WORDS
        return [self.finding("length-short", severity="major" if is_sure else "minor")]


def _sentences(text: str) -> int:
    # Thai ends its sentences with no mark.
    return len(_SENTENCE_END.findall(text)) or int(unspaced_language(text) == "th")


def _is_terse(segment: Segment) -> bool:
    """Whether a question or a short sentence is long enough for the words that carry its meaning.

    "Are you sure that you want to delete it?" is one word in many languages.
    """
    source, target = segment.source.strip(), segment.target.strip()
    found = [word.text for word in words(source)]
    is_question = source.endswith(_QUESTION_MARKS)
    if _sentences(source) > 1 or len(found) > (_LONGEST_QUESTION if is_question else _SURE_WORDS):
        return False
    common = common_words(segment.source_language)
    meaning = width(" ".join(word for word in found if word.lower() not in common))
    if is_question:
        return width(target) >= (0.25 if _sentences(target) else 0.5) * meaning
    return _sentences(target) >= _sentences(source) and width(target) >= 0.45 * meaning


def _is_abbreviated(short: str, long: str) -> bool:
    """As "FAQ" is of "frequently asked questions"."""
    fits = count_words(long) <= count_words(short) + _WORDS_ABBREVIATED
    return fits and any(letters not in long for letters in _ABBREVIATION.findall(short))
