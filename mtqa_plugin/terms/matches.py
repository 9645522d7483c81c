"""Where a term stands in a text, and how loosely it was looked for."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple


class Reach(IntEnum):
    """How far a text may depart from a term. Each step includes those before it."""

    SURFACE = 0
    INFLECTED = 1
    CERTAIN = 2  # Also moved or split as the language allows. Enough to raise an alarm on.
    LIKELY = 3  # Also in any order, in compounds and in forms that another word shares.
    DERIVED = 4  # Also as a participle, verbal noun or other aspect.
    ATTRIBUTE = 5  # Also as the adjective of a noun.


class TermMatch(NamedTuple):
    first: int  # Numbers of tokens.
    last: int
    own: frozenset[int]  # Without the words between.
    in_compound: bool = False


Place = tuple[int, int]  # One word's first and last token: "e-mail" has two.


def match_of(places: Sequence[Place]) -> TermMatch:
    own = frozenset(index for first, last in places for index in range(first, last + 1))
    return TermMatch(min(own), max(own), own)
