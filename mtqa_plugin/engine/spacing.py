"""Spaces for the tags that part words, so that "10<br/>20" is not read as 1020."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from mtqa_plugin.language.tag_breaks import tag_breaks
from mtqa_plugin.segment import Finding, Segment, Suspect, Tag

Placed = TypeVar("Placed", Finding, Suspect)


class Spaced(NamedTuple):
    """A segment as it is checked, and the offsets in it of the spaces that were put in."""

    segment: Segment
    in_source: Sequence[int] = ()
    in_target: Sequence[int] = ()

    def restore(self, items: tuple[Placed, ...]) -> tuple[Placed, ...]:
        """The same findings or suspects, with offsets in the segment's own text."""
        return tuple(map(self._restore, items)) if self.in_source or self.in_target else items

    def _restore(self, item: Placed) -> Placed:
        start, end = (_without(self.in_target, at) for at in (item.start, item.end))
        first, last = (_without(self.in_source, at) for at in (item.source_start, item.source_end))
        if isinstance(item, Suspect):
            return item._replace(start=start, end=end, source_start=first, source_end=last)
        return replace(item, start=start, end=end, source_start=first, source_end=last)


def spaced(segment: Segment) -> Spaced:
    if not (segment.source_tags or segment.target_tags):
        return Spaced(segment)
    source = tag_breaks(segment.source, segment.source_tags, segment.source_language)
    target = tag_breaks(segment.target, segment.target_tags, segment.target_language)
    if not (source or target):
        return Spaced(segment)
    widened = replace(
        segment,
        source=_with_spaces(segment.source, source),
        target=_with_spaces(segment.target, target),
        source_tags=_moved(segment.source_tags, source),
        target_tags=_moved(segment.target_tags, target),
        protected=tuple(
            (start + bisect_right(source, start), end + bisect_left(source, end))
            for start, end in segment.protected
        ),
    )
    return Spaced(widened, *([at + count for count, at in enumerate(side)] for side in (source, target)))


def _with_spaces(text: str, breaks: Sequence[int]) -> str:
    return " ".join(text[start:end] for start, end in pairwise([0, *breaks, len(text)]))


def _moved(tags: Sequence[Tag], breaks: Sequence[int]) -> tuple[Tag, ...]:
    return tuple(tag._replace(position=tag.position + bisect_left(breaks, tag.position)) for tag in tags)


def _without(spaces: Sequence[int], offset: int | None) -> int | None:
    return None if offset is None else offset - bisect_left(spaces, offset)
