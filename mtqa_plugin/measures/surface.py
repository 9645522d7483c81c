"""Predictors from the look of the two texts, for any pair of languages."""

import math
import re
from operator import eq

import numpy as np

from mtqa_plugin.language.lengths import length_ratio, length_surprise
from mtqa_plugin.language.placeholders import blank, placeholder_spans
from mtqa_plugin.language.words import count_words
from mtqa_plugin.measures.family import Batch, Family
from mtqa_plugin.segment import Segment

PREDICTORS = {
    "length": "the number of target words",
    "source_length": "the number of source words",
    "length_ratio": "how much longer the target is than usual for the two languages",
    "too_short": "how far the target falls short of the usual length",
    "too_long": "how far the target exceeds the usual length",
    "copied_words": "words in small letters that are copied from the source",
    "copied_share": "the share of target words that are such copies",
    "copied_names": "capitalised words that are copied from the source",
    "doubled_words": "a word stands twice in a row in the target only",
    "repeated_words": "long words that the target repeats more than the source does",
    "question_mismatch": "only one side asks a question",
    "ending_mismatch": "the two sides end in different punctuation",
    "sentence_gap": "the two sides have different numbers of sentences",
    "comma_gap": "the target has fewer commas than the source",
    "bracket_gap": "the two sides have different numbers of brackets or quotation marks",
    "capital_mismatch": "only one side begins with a capital",
    "source_commas": "commas, dashes and semicolons in the source",
    "source_capitals": "the share of source words that are capitalised, as in names and headlines",
    "source_word_length": "the mean length of the source's words",
    "source_fragment": "the source does not end as a sentence does",
}

_EDGE = "\"'”“„’‘‚»«›‹()[]「」『』（）.,;:!?…¿¡।。、，！？：；–—-•"
_QUOTES = "\"'”“’‘»«›‹)]」』） \u00a0\u202f\n\r\t"
_ENDINGS = {mark: marks[0] for marks in (".。．।۔։።…", "?？؟\u037e", "!！", ":：") for mark in marks}
_SENTENCE_BREAK = re.compile(r"[.!?。！？।](?:(?<=[^\W\d]{3}[.!?])[\"”“»)]?\s+[\"„“«¿¡]?|(?<![.!?])\s?)(\w)")
_QUESTION = re.compile(r"[?？؟\u037e](?!\w+=)")
_COMMA = re.compile(r"[,;–—،、，；](?!\d)")
_BRACKET = re.compile(r"[(\[（]")
_QUOTE = re.compile(r"[\"“”„«»「」]")
# Whole Unicode blocks, Georgian and Ethiopic among them. Models were fitted on this, so it stays.
_NOT_SPLIT_AT_SPACES = re.compile("[\u0e00-\u17ff\u3040-\u9fff]")
_LONG_WORD = 5
_TOLERATED_SURPRISE = 1.0
_LARGEST_SURPRISE = 6.0


class _SurfaceCounts:
    __slots__ = ("capital", "commas", "count", "ending", "sentences", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text = blank(text, placeholder_spans(text))
        self.words = [word for chunk in text.split() if (word := chunk.strip(_EDGE))]
        self.count = count_words(text) if _NOT_SPLIT_AT_SPACES.search(text) else len(self.words)
        self.ending = _ENDINGS.get(text.rstrip(_QUOTES)[-1:], "")
        self.sentences = sum(not letter.islower() for letter in _SENTENCE_BREAK.findall(text))
        self.commas = len(_COMMA.findall(text))
        first = text.lstrip(_EDGE)[:1]
        self.capital = first.isupper() - first.islower()

    def doubled(self) -> int:
        return sum(map(eq, self.words, self.words[1:]))

    def repeated(self) -> int:
        long_words = [word for word in self.words if len(word) >= _LONG_WORD]
        return len(long_words) - len(set(long_words))


def _row(segment: Segment) -> tuple[float, ...]:
    source, target = _SurfaceCounts(segment.source), _SurfaceCounts(segment.target)
    shared = [word for word in set(source.words).intersection(target.words) if len(word) > 3]
    copied = sum(word.islower() and word.isalpha() for word in shared)
    surprise = max(-_LARGEST_SURPRISE, min(_LARGEST_SURPRISE, length_surprise(segment)))
    asks = bool(_QUESTION.search(source.text)), bool(_QUESTION.search(target.text))
    # Greek asks with a semicolon, and Japanese with a particle before a full stop.
    asks_otherwise = target.text.endswith((";", "か。"))
    brackets = len(_BRACKET.findall(source.text)) > len(_BRACKET.findall(target.text))
    quotes = bool(_QUOTE.search(source.text)) != bool(_QUOTE.search(target.text))
    return (
        math.log1p(target.count),
        math.log1p(source.count),
        max(-1.0, min(1.0, length_ratio(segment))),
        max(0.0, -surprise - _TOLERATED_SURPRISE),
        max(0.0, surprise - _TOLERATED_SURPRISE),
        math.log1p(copied),
        copied / (len(target.words) + 2),
        math.log1p(sum(word[0].isupper() for word in shared)),
        target.doubled() > source.doubled(),
        math.log1p(max(0, target.repeated() - source.repeated())),
        asks[0] != asks[1] and not asks_otherwise,
        source.ending != target.ending and not asks_otherwise,
        math.log1p(abs(source.sentences - target.sentences)),
        math.log1p(max(0, source.commas - target.commas)),
        brackets or quotes,
        source.capital * target.capital < 0,
        math.log1p(source.commas),
        sum(map(str.istitle, source.words[1:])) / (len(source.words) + 2),
        min(10.0, (len(source.text) + 12) / (source.count + 2)),
        source.ending in ("", ":"),
    )


def _measure(batch: Batch) -> np.ndarray:
    return np.array([_row(segment) for segment in batch.segments], np.float32).reshape(-1, len(PREDICTORS))


FAMILY = Family("surface", "surface:1", PREDICTORS, _measure)
