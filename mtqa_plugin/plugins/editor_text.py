"""Text as an editor sends it, with its tags inside, and the way back from our offsets to the editor's."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mtqa_plugin.segment import Tag

Kind = Literal["open", "close", "empty"]

# OmegaT's <g0>, </g0> and <x1/>, with the direction marks that it shows around them; Okapi's two characters.
_TAG = re.compile(
    "[\u200e\u200f]{0,2}(?P<omegat><(?P<closes>/)?(?P<name>[a-zA-Z]+[0-9]+)(?P<empty>/)?>)[\u200e\u200f]{0,2}"
    "|(?P<okapi>[\ue101-\ue103])[\ue110-\uf8ff]"
)
# Okapi's second character is only a place in that side's own list of codes, so it cannot pair them up.
_OKAPI: dict[str, tuple[Kind, str]] = {
    "\ue101": ("open", "g"),
    "\ue102": ("close", "g"),
    "\ue103": ("empty", "x"),
}
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Piece(NamedTuple):
    written: str
    read: str  # What is checked in its place.
    tag: Tag | None = None


class Utf16:
    """Converts between the code points of a text and the units that Java, C# and JavaScript count."""

    def __init__(self, text: str):
        self._points = [found.start() for found in _TWO_UNITS.finditer(text)]
        self._units = [at + before for before, at in enumerate(self._points)]

    def units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def point(self, units: int) -> int:
        return units - bisect_left(self._units, units)


class EditorText:
    """`written` is what the editor holds, and `plain` with `tags` is what is checked."""

    def __init__(self, pieces: Iterable[Piece]):
        self._pieces = list(pieces)
        self.written = "".join(piece.written for piece in self._pieces)
        self.plain = "".join(piece.read for piece in self._pieces)
        self._plain_starts, self._written_starts = [0], [0]
        for piece in self._pieces:
            self._plain_starts.append(self._plain_starts[-1] + len(piece.read))
            self._written_starts.append(self._written_starts[-1] + len(piece.written))
        placed = zip(self._pieces, self._plain_starts, strict=False)
        self.tags = tuple(piece.tag._replace(position=at) for piece, at in placed if piece.tag)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where some characters of `plain` stand in `written`, without the tags before and after them."""
        first, last = bisect_right(self._plain_starts, start) - 1, bisect_left(self._plain_starts, end) - 1
        before, after = start - self._plain_starts[first], self._plain_starts[last + 1] - end
        return (
            self._written_starts[first] + (before if self._is_text(first) else 0),
            self._written_starts[last + 1] - (after if self._is_text(last) else 0),
        )

    def _is_text(self, index: int) -> bool:
        return self._pieces[index].written == self._pieces[index].read


def pieces_of(text: str) -> Iterator[Piece]:
    done = 0
    for found in _TAG.finditer(text):
        yield Piece(text[done : found.start()], text[done : found.start()])
        if found["okapi"]:
            tag = Tag(0, *_OKAPI[found["okapi"]])
        else:
            kind: Kind = "close" if found["closes"] else "empty" if found["empty"] else "open"
            tag = Tag(0, kind, found["name"], found["omegat"])
        yield Piece(found[0], "", tag)
        done = found.end()
    yield Piece(text[done:], text[done:])
