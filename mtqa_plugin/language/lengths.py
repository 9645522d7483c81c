"""How long a translation is, against what its source and the two languages lead one to expect."""

import math
import re
from functools import lru_cache

from mtqa_plugin.language.facts import facts
from mtqa_plugin.segment import Segment

_DENSE = re.compile("[\u1200-\u137f\u3040-\u9fff\uac00-\ud7a3]+")
# How many Latin letters a character of each dense script stands for.
_DENSITIES = (
    (re.compile("[\u3400-\u9fff]"), 3.5),
    (re.compile("[\u3040-\u30ff\u1200-\u137f]"), 1.5),
    (re.compile("[\uac00-\ud7a3]"), 2.3),
)
# Short texts vary far more than long ones. These two fit the spread of the human translations in NTREX.
_LEAST_VARIANCE = 0.005
_VARIANCE_BY_LETTER = 1.8
_SMOOTHING = 4


def width(text: str) -> float:
    """The length of a text in Latin letters."""
    size: float = len(text.strip())
    if not text.isascii() and _DENSE.search(text):
        size += sum((density - 1) * len(script.findall(text)) for script, density in _DENSITIES)
    return size


def length_ratio(segment: Segment) -> float:
    """The log of the target's length over its expected length."""
    expected = width(segment.source) * _growth(segment.source_language, segment.target_language)
    return math.log((width(segment.target) + _SMOOTHING) / (expected + _SMOOTHING))


def length_surprise(segment: Segment) -> float:
    """`length_ratio` in standard deviations of human translations of that size."""
    variance = _LEAST_VARIANCE + _VARIANCE_BY_LETTER / (width(segment.source) + _SMOOTHING)
    return length_ratio(segment) / math.sqrt(variance)


@lru_cache(maxsize=256)
def _growth(source_language: str, target_language: str) -> float:
    return facts(target_language)["length"] / facts(source_language)["length"]
