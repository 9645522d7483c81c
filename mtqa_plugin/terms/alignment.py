"""Using word alignment to find what a translator wrote in place of a term. It needs the encoder's links."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from mtqa_plugin.segment import Link
from mtqa_plugin.terms.matches import TermMatch
from mtqa_plugin.terms.text import TermText

_WEAKEST_QUOTED = 0.55
_MOST_EXTRA_WORDS = 2


class TermAlignment:
    def __init__(self, source: TermText, target: TermText, links: Sequence[Link]):
        self._source, self._target, self._links = source, target, links

    def written_for(self, term: TermMatch, taken: set[int]) -> tuple[int, int] | None:
        """The first and last target token that translate a source term, if they form one short phrase."""
        tokens, language = self._target.tokens, self._target.language
        small = language.listed("linking") | language.listed("optional")
        indexes = {
            index
            for own in term.own
            for index, strength in self._by_source.get(own, ())
            if strength >= _WEAKEST_QUOTED and index not in taken
            if tokens[index].form not in small and not tokens[index].form.isdigit()
        }
        if not indexes:
            return None
        first, last = min(indexes), max(indexes)
        return (first, last) if last - first + 1 - len(indexes) <= _MOST_EXTRA_WORDS else None

    def translates_other(self, word: TermMatch, terms: set[int]) -> bool:
        """Whether target words are linked to the source, and to none of its tokens in `terms`."""
        linked = {index for own in word.own for index in self._by_target.get(own, ())}
        return bool(linked) and linked.isdisjoint(terms)

    @cached_property
    def _by_source(self) -> dict[int, list[tuple[int, float]]]:
        linked: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for link in self._links:
            targets = _tokens_in(self._target, link.target_start, link.target_end)
            for index in _tokens_in(self._source, link.source_start, link.source_end):
                linked[index] += [(target, link.strength) for target in targets]
        return linked

    @cached_property
    def _by_target(self) -> dict[int, list[int]]:
        linked = defaultdict(list)
        for source, targets in self._by_source.items():
            for target, _ in targets:
                linked[target].append(source)
        return linked


def _tokens_in(text: TermText, start: int, end: int) -> range:
    first = bisect_right(text.tokens, start, key=attrgetter("end"))
    return range(first, bisect_left(text.tokens, end, key=attrgetter("start")))
