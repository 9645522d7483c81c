"""Whether two sources differ so much that one translation cannot serve both."""

from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from mtqa_plugin.checks.wordings import plain_words
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.identity import common_words
from mtqa_plugin.language.lemmas import lemma

_STEM = 5  # Letters that "convert" and "conversion" share.
_WORDS_IN_SENTENCE = 5
_WORDS_UNRELATED = 3


class _Vocabulary(NamedTuple):
    opposites: frozenset[tuple[str, str]]
    synonyms: dict[str, str]
    negators: frozenset[str]
    prefixes: list[str]
    empty: frozenset[str]  # Words that carry no meaning of their own.


class _Source(NamedTuple):
    words: list[str]
    lemmas: frozenset[str]
    content: frozenset[str]
    is_negated: bool


def contrast(first: str, second: str, language: str) -> Literal["opposite", "different"] | None:
    """None where the two may say the same: synonyms, another word order, a word more or less."""
    one, other, known = _read(first, language), _read(second, language), _vocabulary(language)
    only_one, only_other = one.content - other.content, other.content - one.content
    swaps = list(product(one.lemmas - other.lemmas, other.lemmas - one.lemmas))
    is_turned = len(swaps) <= 9 and any(_are_opposites(*swap, known) for swap in swaps)
    if one.is_negated != other.is_negated:
        # "Not valid" is "invalid", and "not found" may be "missing".
        return None if is_turned or only_one or only_other else "opposite"
    if is_turned:
        return "opposite"
    if min(len(one.words), len(other.words)) < _WORDS_IN_SENTENCE:
        return None
    fewest = min(len(only_one), len(only_other))
    is_unrelated = fewest >= max(_WORDS_UNRELATED, len(one.content & other.content))
    return "different" if is_unrelated or (fewest and _has_word_replaced(one.words, other.words)) else None


def _has_word_replaced(one: list[str], other: list[str]) -> bool:
    """As in a fuzzy match that nobody edited. The first word is mostly a verb, rich in synonyms."""
    if len(one) != len(other) or one[0] != other[0]:
        return False
    return sum(a != b for a, b in zip(one, other, strict=True)) <= 2


def _are_opposites(one: str, other: str, known: _Vocabulary) -> bool:
    short, long = sorted((one, other), key=len)
    is_prefixed = len(short) > 2 and long.endswith(short) and long.removesuffix(short) in known.prefixes
    return is_prefixed or (one, other) in known.opposites


@lru_cache(maxsize=256)
def _read(text: str, language: str) -> _Source:
    known, words = _vocabulary(language), plain_words(text)
    negators = {word for word in words if word in known.negators or word.endswith("n't")}
    lemmas = {lemma(word, language) for word in words if word not in negators}
    content = {
        known.synonyms.get(word, word)[:_STEM]
        for word in lemmas
        if word.isalpha() and word not in known.empty
    }
    return _Source(words, frozenset(lemmas), frozenset(content), bool(negators))


@lru_cache(maxsize=64)
def _vocabulary(language: str) -> _Vocabulary:
    own, marks = facts(language)["consistency"], facts(language).get("marks", {})
    sides = ([side.split(",") for side in entry.split("/")] for entry in own["opposites"].split())
    opposites = {
        (lemma(one, language), lemma(other, language))
        for entry in sides
        for first, second in product(entry, repeat=2)
        if first is not second
        for one, other in product(first, second)
    }
    groups = (entry.split(",") for entry in own["synonyms"].split())
    return _Vocabulary(
        frozenset(opposites),
        {word: group[0] for group in groups for word in group},
        frozenset(filter(str.isalpha, f"{marks.get('negation', '')} {own['failing']}".split())),
        own["negating"].split(),
        frozenset(f"{marks.get('function', '')} {own['idle']}".split() or common_words(language)),
    )
