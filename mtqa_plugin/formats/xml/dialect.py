"""The base class of the XML dialects, with the code that they share."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import ClassVar, NamedTuple
from uuid import UUID

from mtqa_plugin import limits
from mtqa_plugin.formats import notes
from mtqa_plugin.formats.document import NOTE_PREFIX, ReadOptions, WriteOptions, refuse_long_segment
from mtqa_plugin.formats.scores import read_scores
from mtqa_plugin.formats.xml.inline import Content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.splicer import Splicer, escape
from mtqa_plugin.segment import Assessment, Comment, Segment, Skip

SCORES = "x-mtqa-scores"
MAX_NOTES = 10  # MateCat refuses a file in which a unit has more.
# Vendors want a date on each comment. The clock would make two runs on one file differ.
COMMENT_TIME = "2000-01-01T12:00:00"


class Slot(NamedTuple):
    """A segment, and the elements that hold its two sides."""

    segment: Segment
    source: Node | None
    target: Node | None


class Dialect(ABC):
    """Reads, annotates or cleans units during one pass. It also sees the start of each other element."""

    unit_name: ClassVar[str]
    # Other elements that come whole to `read`, `write` and `strip`. They hold no segments.
    tables: ClassVar[tuple[str, ...]] = ()

    def __init__(self, root: Node, path: Path, options: ReadOptions, splicer: Splicer) -> None:
        self.root, self.path, self.options, self.splicer = root, path, options, splicer
        self.number = 0  # Of the present unit, from 1.
        self.removed = 0
        self.outside: set[str] = set()  # The kinds of element met between units.

    @classmethod
    @abstractmethod
    def claims(cls, root: Node) -> bool: ...

    @abstractmethod
    def read(self, unit: Node) -> list[Slot]: ...

    @abstractmethod
    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        """Annotate a unit that holds nothing of ours."""

    @abstractmethod
    def strip(self, unit: Node) -> None:
        """Take out what `write` put in, and count it in `removed`."""

    @abstractmethod
    def read_back(self, unit: Node, slots: Sequence[Slot]) -> list[Assessment]:
        """The notes and scores that `write` put in."""

    def size_limits(self) -> dict[str, int]:
        """The most bytes of a unit and of each table."""
        return dict.fromkeys((self.unit_name, *self.tables), limits.MAX_UNIT_BYTES)

    def prepare(self, assessments: Iterable[Assessment]) -> Iterable[Assessment]:
        """Called with all assessments before anything is written; returns them to be read again."""
        return assessments

    def enter(self, element: Node) -> None:  # noqa: B027
        """An element outside the units begins."""

    def finish(self) -> None:  # noqa: B027
        """All units have been read."""

    def may_hold_ours(self, unit: Node) -> bool:
        return self.splicer.holds(unit, b"mtqa")

    def skip_for(self, unit: Node, source: Content, target: Content) -> Skip | None:
        """The reason to skip a segment with an empty side; None if both have text."""
        refuse_long_segment((source.text, target.text), self.path, unit.line)
        if not source.text or source.text.isspace():
            return "no-source"
        return "not-translated" if not target.text or target.text.isspace() else None

    def comments(self, nodes: Iterable[Node], author_attribute: str = "from") -> tuple[Comment, ...]:
        """What people wrote in these notes, also inside ours."""
        found = []
        for node in nodes:
            if text := notes.split(node.text()).theirs.strip():
                author = node.attributes.get(author_attribute, "")
                found.append(Comment(text, "" if author == notes.AUTHOR else author))
        return tuple(found)

    def strip_notes(self, nodes: Iterable[Node]) -> list[Node]:
        """Take our words out of notes that people share with us, and list those that are all ours."""
        ours = []
        for node in nodes:
            text = node.text()
            parts = notes.split(text)
            if parts.ours and not parts.theirs:
                ours.append(node)
            elif parts.ours:
                self._leave_theirs(node, parts)
            elif not self._is_signed(node) or text.startswith(NOTE_PREFIX) or notes.is_rewritten(text):
                continue  # A person's own, or one of ours that they rewrote.
            elif text.strip():
                self._unsign(node)
            else:
                ours.append(node)
            self.removed += 1
        return ours

    def share_note(self, nodes: Sequence[Node], note: str) -> None:
        """Add our words to a person's note, where a unit has no room for one more."""
        if host := next((node for node in reversed(nodes) if node.text().strip()), None):
            self.splicer.insert(host.close, f" {escape(notes.seal(note))}")

    def _leave_theirs(self, node: Node, parts: notes.CommentParts) -> None:
        splicer = self.splicer
        start = splicer.content_start(node)
        shared = splicer.encode(f" {escape(notes.seal(parts.ours))}")
        if splicer.raw(start, node.close).endswith(shared):
            splicer.replace(node.close - len(shared), node.close)
        else:
            splicer.replace(start, node.close, escape(parts.theirs))
        self._unsign(node)

    def _is_signed(self, node: Node) -> bool:
        return any(node.attributes.get(name) == notes.AUTHOR for name in _SIGNATURES)

    def _unsign(self, node: Node) -> None:
        for name, blank in _SIGNATURES.items():
            if node.attributes.get(name) == notes.AUTHOR:
                self.splicer.replace_attribute(node, name, blank)


# The attributes in which we sign a note, and what stands there once the note is a person's.
_SIGNATURES = {"from": "", "category": "", "user": ' user=""', "creatoruser": ' creatoruser=""'}


def unit_note(assessments: Sequence[Assessment]) -> str:
    return notes.join_notes([assessment.note.strip() for assessment in assessments])


def unit_note_with_risk(assessments: Sequence[Assessment]) -> str:
    """For dialects with no place for scores: each note also gives the probability of any error."""
    return notes.join_notes([_with_risk(assessment) for assessment in assessments])


def _with_risk(assessment: Assessment) -> str:
    note, risk = assessment.note.strip(), assessment.probabilities.get("any")
    return notes.extend(note, f"(p={risk.mean:.2f})") if note and risk else note


def comment_id(position: int, note: str, taken: Container[str | None]) -> str:
    """The same for the same note, unless an earlier one has stayed because a person wrote in it."""
    digest = f"{position} {notes.seal(note)}".encode()
    while True:
        digest = blake2b(digest, digest_size=16).digest()
        if (name := str(UUID(bytes=digest, version=4))) not in taken:
            return name


def restore(slots: Sequence[Slot], note_nodes: Iterable[Node], scores: Iterable[Node]) -> list[Assessment]:
    """The assessments of segments that share a note and a line of scores."""
    if not slots:
        return []
    note = next(filter(None, (notes.split(node.text()).ours for node in note_nodes)), "")
    assessments = [
        Assessment(slot.segment, note=text, flagged=bool(text))
        for slot, text in zip(slots, notes.part_notes(note, len(slots)), strict=True)
    ]
    return read_scores(";".join(node.text() for node in scores), assessments)
