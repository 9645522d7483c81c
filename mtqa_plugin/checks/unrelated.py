"""A target that is no translation of its source, judged by how well the encoder can align their words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mtqa_plugin.checks.base import Check, Context
from mtqa_plugin.checks.plural_forms import forms_of
from mtqa_plugin.language.code import without_code
from mtqa_plugin.language.codes import primary, script_of
from mtqa_plugin.language.lengths import length_surprise, width
from mtqa_plugin.language.words import count_words, words
from mtqa_plugin.segment import Finding, Link, Segment

# The encoder aligns Germanic, Romance and Slavic languages best. Others that it has read much of need more
# leeway, and on the rest even a sound translation may look unrelated.
_KINDRED = "af be bg bs ca cs da de en es fr gl hr it mk nb nl nn pl pt ro ru sk sl sr sv uk"
_DISTANT = (
    "ar az bn el et eu fa fi fil gu he hi hu hy id is ja ka kk kn ko lt lv ml mn mr ms ne si sq sw ta te th"
    " tr ur vi zh"
)
_IS_KINDRED = dict.fromkeys(_KINDRED.split(), True) | dict.fromkeys(_DISTANT.split(), False)
_FEWEST_WORDS = 2  # On average over the two sides. One word always aligns with one word.
_FULL_WORD = 6  # In letters. Shorter words count for less, since they turn up in any sentence.
_MOST_SURPRISE = 3
_DIGITS = re.compile(r"\d+")


class Evidence(NamedTuple):
    constant: float
    likeness: float  # Of words to their counterparts, with 0 for a word that has none.
    strength: float  # Of the links, on the side that is worse covered.
    shortness: float  # One over the mean number of words.
    length_surprise: float
    stray_numbers: float  # The sides that have a number which the other lacks.
    other_script: float
    distant_language: float

    @property
    def words(self) -> float:
        return round(1 / self.shortness, 1)


# From `python -m recipes.unrelated`. They serve both encoders.
WEIGHTS = Evidence(11.5, -27.4, -8.6, 1.1, 0.4, 1.1, -1.3, -2.5)
# Log-odds where half of all pairs are unrelated. In a job hardly any is, so a finding needs far more.
LIKELY, CERTAIN = 4.5, 7.0
_LIKELY_FROM_WORDS, _CERTAIN_FROM_WORDS = 6, 8


class Unrelated(Check):
    id = "not-a-translation"
    description = "The target is not a translation of this source"
    severity = "critical"
    its_type = "mistranslation"
    condemning = ("unrelated",)
    spares_condemned = True
    messages = {
        "en": {
            "unrelated": "the target is not a translation of this source",
            "unrelated-likely": "the target may be the translation of another sentence",
        },
        "sk": {
            "unrelated": "text nie je prekladom tohto zdroja",
            "unrelated-likely": "text je možno prekladom inej vety",
        },
    }

    def find(self, segment: Segment, context: Context) -> list[Finding]:
        if not (evidence := evidence_of(segment, context.links)):
            return []
        odds, size = log_odds(evidence), evidence.words
        if odds >= CERTAIN and size >= _CERTAIN_FROM_WORDS:
            return [self.finding("unrelated")]
        if odds >= LIKELY and size >= _LIKELY_FROM_WORDS:
            return [self.finding("unrelated-likely", severity="minor")]
        return []


def can_judge(language: str) -> bool:
    return primary(language) in _IS_KINDRED


def log_odds(evidence: Evidence) -> float:
    """That the target belongs to another source."""
    return sum(weight * value for weight, value in zip(WEIGHTS, evidence, strict=True))


def evidence_of(segment: Segment, links: Sequence[Link]) -> Evidence | None:
    """None where nothing can be told: without the encoder's links, for one word, or in other languages."""
    languages = segment.source_language, segment.target_language
    # The forms of a plural message repeat each other's words, which then have no single counterpart.
    if not any(link.likeness for link in links) or not all(map(can_judge, languages)) or forms_of(segment):
        return None
    source, target = without_code(segment.source), without_code(segment.target)
    counts = count_words(source), count_words(target)
    if not all(counts) or sum(counts) < 2 * _FEWEST_WORDS:
        return None
    likeness, strength = zip(
        _covered(source, [(link.source_start, link) for link in links]),
        _covered(target, [(link.target_start, link) for link in links]),
        strict=True,
    )
    in_source, in_target = (set(_DIGITS.findall(text)) for text in (source, target))
    return Evidence(
        1,
        sum(likeness) / 2,
        min(strength),
        2 / sum(counts),
        min(abs(length_surprise(segment)), _MOST_SURPRISE),
        bool(in_source - in_target) + bool(in_target - in_source),
        script_of(languages[0]) != script_of(languages[1]),
        not all(_IS_KINDRED[primary(language)] for language in languages),
    )


def _covered(text: str, starts: Sequence[tuple[int, Link]]) -> tuple[float, float]:
    """The mean over the words of a text of their best link's likeness, and of its strength."""
    best: dict[int, tuple[float, float]] = {}
    for start, link in starts:
        likeness, strength = best.get(start, (0.0, 0.0))
        best[start] = max(likeness, link.likeness), max(strength, link.strength)
    total = likeness = strength = 0.0
    for word in words(text):
        weight, found = min(width(word.text), _FULL_WORD), best.get(word.start, (0.0, 0.0))
        total, likeness, strength = total + weight, likeness + weight * found[0], strength + weight * found[1]
    return likeness / total, strength / total
