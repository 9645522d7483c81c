"""What word alignment adds to the term check. Without links it has nothing to say."""

from collections.abc import Sequence

from mtqa_plugin.segment import Link
from mtqa_plugin.terms.matches import Match
from mtqa_plugin.terms.text import Text

_WEAKEST_QUOTED = 0.55
_MOST_EXTRA_WORDS = 2


class Alignment:
    def __init__(self, source: Text, target: Text, links: Sequence[Link]):
        self._source, self._target = source, target
        self._links = links

    def written_for(self, term: Match, taken: set[int]) -> tuple[int, int] | None:
        """The first and last target token that translate a source term, if they form one short phrase."""
        spans = [
            (link.target_start, link.target_end)
            for link in self._links
            if link.strength >= _WEAKEST_QUOTED
            and _touches(self._source, term, link.source_start, link.source_end)
        ]
        small = self._target.language.listed("linking") | self._target.language.listed("optional")
        indexes = [
            index
            for index, token in enumerate(self._target.tokens if spans else ())
            if any(token.start < end and start < token.end for start, end in spans)
            if token.form not in small and index not in taken and not token.form.isdigit()
        ]
        if not indexes:
            return None
        first, last = indexes[0], indexes[-1]
        return (first, last) if last - first + 1 - len(indexes) <= _MOST_EXTRA_WORDS else None

    def translates_other(self, word: Match, terms: Sequence[Match]) -> bool:
        """Whether target words are linked to the source, and to none of `terms` in it."""
        links = [
            link for link in self._links if _touches(self._target, word, link.target_start, link.target_end)
        ]
        return bool(links) and not any(
            _touches(self._source, term, link.source_start, link.source_end)
            for link in links
            for term in terms
        )


def _touches(text: Text, match: Match, start: int, end: int) -> bool:
    return any(text.tokens[index].start < end and start < text.tokens[index].end for index in match.own)
