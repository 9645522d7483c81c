"""Whether two sources differ so much that one translation cannot serve both."""

from collections import Counter
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from mtqa_plugin.checks.wordings import plain_words
from mtqa_plugin.language.facts import facts
from mtqa_plugin.language.identity import common_words
from mtqa_plugin.language.lemmas import lemma

_STEM = 5  # Letters that "convert" and "conversion" share.
_FEWEST_WORDS = 3  # Shorter labels have too many synonyms to tell.
_WORDS_UNRELATED = 2
_MOST_SWAPPED = 3


class _Vocabulary(NamedTuple):
    opposites: frozenset[tuple[str, str]]
    synonyms: dict[str, str]
    negators: frozenset[str]
    prefixes: list[str]
    empty: frozenset[str]  # Words that carry no meaning of their own.


class _Source(NamedTuple):
    length: int
    lemmas: Counter[str]
    content: Counter[str]
    negations: int


def contrast(first: str, second: str, language: str) -> Literal["opposite", "different"] | None:
    """None where the two may say the same: synonyms, another word order, a word more or less."""
    one, other, known = _read(first, language), _read(second, language), _vocabulary(language)
    own = (one.content - other.content).total(), (other.content - one.content).total()
    sides = one.lemmas - other.lemmas, other.lemmas - one.lemmas
    is_close = max(map(len, sides)) <= _MOST_SWAPPED
    is_turned = is_close and any(_are_opposites(*swap, known) for swap in product(*sides))
    if one.negations != other.negations:
        # "Not valid" is "invalid", and "not found" may be "missing".
        if not (is_turned or any(own)):
            return "opposite"
    elif is_turned:
        return "opposite"
    if min(one.length, other.length) < _FEWEST_WORDS:
        return None
    is_unrelated = min(own) >= max(_WORDS_UNRELATED, 2 * (one.content & other.content).total())
    # As in a fuzzy match that nobody edited.
    is_replaced = one.negations == other.negations and all(side.total() == 1 for side in sides)
    is_replaced = is_replaced and min(own) > 0 and one.length > _FEWEST_WORDS
    return "different" if is_unrelated or is_replaced else None


def _are_opposites(one: str, other: str, known: _Vocabulary) -> bool:
    short, long = sorted((one, other), key=len)
    is_prefixed = len(short) > 2 and long.endswith(short) and long.removesuffix(short) in known.prefixes
    return is_prefixed or (one, other) in known.opposites


@lru_cache(maxsize=256)
def _read(text: str, language: str) -> _Source:
    known, words = _vocabulary(language), plain_words(text)
    lemmas = [lemma(word, language) for word in words if not (word in known.negators or word.endswith("n't"))]
    content = (
        known.synonyms.get(word, word) for word in lemmas if word.isalpha() and word not in known.empty
    )
    stems = Counter(word[:_STEM] for word in content)
    return _Source(len(words), Counter(lemmas), stems, len(words) - len(lemmas))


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
