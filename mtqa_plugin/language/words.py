"""Splitting text into words, in any script."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import regex

from mtqa_plugin.language.scripts import CLUSTERED, HAN, SPACED

# Soft hyphens and joiners stand inside a word without ending it.
INVISIBLE = "\u00ad\u200c\u200d\u2060"

_WORD = regex.compile(
    rf"{SPACED}+(?:(?:[{INVISIBLE}]|['’](?=\p{{L}})|(?<=\d)[.,](?=\d)){SPACED}+)*"
    rf"|\p{{Han}}|\p{{Hiragana}}[\p{{Hiragana}}\p{{M}}ー]*|\p{{Katakana}}[\p{{Katakana}}\p{{M}}ーｰﾞﾟ]*"
    rf"|{CLUSTERED}\p{{M}}*",
    regex.V1,
)
# Most Latin and Cyrillic text needs none of that, and `re` is much the faster.
NOT_PLAIN = re.compile("[^\0-\xac\xae-\xb1\xb4-\xb8\xba\xbb\xbf-\u02af\u0400-\u0481\u2010-\u2027€]")
_PLAIN_WORD = re.compile(r"[^\W_]+(?:(?:['’](?=[^\W\d_])|(?<=\d)[.,](?=\d))[^\W_]+)*")
_CLUSTER = regex.compile(CLUSTERED, regex.V1)
_HAN_PER_WORD = 1.6
_CLUSTERS_PER_WORD = 3.3
_LONGEST_REMEMBERED = 1000


class Word(NamedTuple):
    text: str
    start: int
    end: int


def words(text: str) -> tuple[Word, ...]:
    """Words and numbers, without punctuation. The script decides how they are split.

    A hyphen divides words and an apostrophe does not. Where there are no spaces, each Han character,
    each run of one kind of kana and each Thai letter with its marks stands for a word.
    """
    return _remembered(text) if len(text) <= _LONGEST_REMEMBERED else _split(text)


def count_words(text: str) -> int:
    """The number of words; an estimate for scripts without spaces."""
    if not NOT_PLAIN.search(text):
        return len(_PLAIN_WORD.findall(text))
    count = len(words(text))
    han, clusters = len(HAN.findall(text)), len(_CLUSTER.findall(text))
    return count - han - clusters + math.ceil(han / _HAN_PER_WORD + clusters / _CLUSTERS_PER_WORD)


def _split(text: str) -> tuple[Word, ...]:
    matches = (_WORD if NOT_PLAIN.search(text) else _PLAIN_WORD).finditer(text)
    return tuple([tuple.__new__(Word, (match[0], *match.span())) for match in matches])


_remembered = lru_cache(maxsize=4096)(_split)
