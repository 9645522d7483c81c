"""Trados's XLIFF. A unit is a paragraph; a comment is a marker in it and an entry in a table at the top."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mtqa_plugin import limits
from mtqa_plugin.formats.document import ReadOptions, WriteOptions
from mtqa_plugin.formats.notes import AUTHOR, seal
from mtqa_plugin.formats.scores import write_scores
from mtqa_plugin.formats.xml.dialect import COMMENT_TIME, SCORES, Slot, comment_id, restore
from mtqa_plugin.formats.xml.inline import read_content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.splicer import Splicer, escape
from mtqa_plugin.formats.xml.xliff1 import NodePair, Status, Xliff1, segment_markers
from mtqa_plugin.segment import Assessment, Origin, Skip, State

_NAMESPACE = "http://sdl.com/FileTypes/SdlXliff/1.0"
_STATES: dict[str, State] = {
    "": "new",
    "Draft": "draft",
    "RejectedTranslation": "draft",
    "RejectedSignOff": "draft",
    "Translated": "translated",
    "ApprovedTranslation": "confirmed",
    "ApprovedSignOff": "confirmed",
}
_ORIGINS: dict[str, Origin] = {
    "mt": "machine",
    "nmt": "machine",
    "amt": "machine",
    "adaptive-mt": "machine",
    "automatic-translation": "machine",
    "tm": "memory",
    "auto-aligned": "memory",
    "document-match": "memory",
    "interactive": "human",
    "source": "source",
}


class Sdlxliff(Xliff1):
    tables = ("doc-info",)

    def __init__(self, root: Node, path: Path, options: ReadOptions, splicer: Splicer) -> None:
        super().__init__(root, path, options, splicer)
        self._sdl = root.prefix_for(_NAMESPACE)
        self._table: dict[str, list[Node]] = {}  # The comments of the file, by the id that markers name.
        self._stripped: set[str] = set()
        self._unwritten: list[tuple[int, str, str]] = []  # Position, severity and note of our comments.
        self._ids: dict[int, str] = {}
        self._written = 0

    @classmethod
    def claims(cls, root: Node) -> bool:
        """Other tools declare the namespace in plain XLIFF, so it must be in use too."""
        return root.name == "xliff" and f"{root.prefix_for(_NAMESPACE)}version" in root.attributes

    def read(self, unit: Node) -> list[Slot]:
        if unit.name == self.unit_name:
            return super().read(unit)
        for definition in _definitions(unit):
            comments = [node for node in definition.descendants() if node.name == "Comment"]
            self._table[definition.attributes.get("id", "")] = comments
        return []

    def pairs(self, unit: Node) -> list[NodePair]:
        sources, targets = (
            segment_markers(unit.child("seg-source"))[0],
            segment_markers(unit.child("target"))[0],
        )
        if sources:
            return [NodePair(mid, marker, targets.get(mid)) for mid, marker in sources.items()]
        # Without markers it is the document's structure, or a paragraph that is yet to be segmented.
        source = unit.child("source")
        is_text = unit.inherited("translate") != "no" and read_content(source).text.strip()
        return [NodePair("", source, unit.child("target"))] if is_text else []

    def identify(self, unit: Node, pair: NodePair, count: int) -> str:
        """The number that Trados shows; the space in a split segment's "2 a" is written as _x0020_."""
        return pair.mid.replace("_x0020_", " ") or super().identify(unit, pair, count)

    def statuses(self, unit: Node, pairs: Sequence[NodePair]) -> list[Status]:
        details, notes = _details(unit), self.comments(unit.children("note"))
        for reference in unit.children("cmt"):
            notes += self.comments(self._table.get(reference.attributes.get("id", ""), ()), "user")
        statuses = []
        for pair in pairs:
            detail = details.get(pair.mid.replace("_x0020_", " "))
            attributes = detail.attributes if detail else {}
            state, origin = _STATES.get(attributes.get("conf", ""), "unknown"), _origin(detail)
            # Pre-translation sets Translated too, so it shows a person's approval only on their own text.
            if state == "translated" and origin == "human":
                state = "confirmed"
            skip: Skip | None = "do-not-translate" if unit.inherited("translate") == "no" else None
            if attributes.get("locked") == "true":
                skip = "locked"
            comments = self.comments(self._comments_on(pair.source, pair.target), "user")
            statuses.append(Status(state, origin, skip, None, notes + comments))
        return statuses

    def _comments_on(self, *sides: Node | None) -> list[Node]:
        if not self._table:
            return []
        markers = (marker for side in sides if side for marker in side.descendants())
        ids = dict.fromkeys(marker.attributes.get(f"{self._sdl}cid", "") for marker in markers)
        return [comment for name in ids for comment in self._table.get(name, ())]

    def size_limits(self) -> dict[str, int]:
        return super().size_limits() | {"doc-info": limits.MAX_COMMENT_TABLE_BYTES}

    def prepare(self, assessments: Iterable[Assessment]) -> Iterable[Assessment]:
        """The table comes before the units, so all notes must be known at the start."""
        everything = list(assessments) if isinstance(assessments, Iterator) else assessments
        self._unwritten = [
            (number, _severity(assessment), assessment.note)
            for number, assessment in enumerate(everything)
            if _has_comment(assessment)
        ]
        return everything

    def enter(self, element: Node) -> None:
        super().enter(element)
        if self._unwritten and element.parent is not None:
            table = (
                f'<doc-info xmlns="{_NAMESPACE}"><cmt-defs>{self._take_definitions("")}</cmt-defs></doc-info>'
            )
            self.splicer.insert(self.splicer.content_start(element.parent), table)

    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        if unit.name == "doc-info":
            self._write_table(unit)
            return
        details = _details(unit)
        for slot, assessment in zip(slots, assessments, strict=True):
            side = slot.target if slot.target and slot.target.content else slot.source
            if side and side.content and self._written in self._ids:
                cid = f'{self._sdl}cid="{self._ids[self._written]}"'
                self.splicer.wrap(
                    side, f'<{side.prefix}mrk mtype="x-sdl-comment" {cid}>', f"</{side.prefix}mrk>"
                )
            detail = details.get(slot.segment.id)
            # Trados keeps these values as part of a segment's origin, so a segment must have one.
            if detail and "origin" in detail.attributes and (scores := write_scores([assessment])):
                self.splicer.append(
                    detail, f'<{detail.prefix}value key="{SCORES}">{scores}</{detail.prefix}value>'
                )
            self._written += 1

    def _write_table(self, info: Node) -> None:
        if not self._unwritten:
            return
        if table := info.child("cmt-defs"):
            self.splicer.append(table, self._take_definitions(table.prefix))
        else:
            markup = f"<{info.prefix}cmt-defs>{self._take_definitions(info.prefix)}</{info.prefix}cmt-defs>"
            self.splicer.add(info, info.child("rep-defs"), markup)

    def _take_definitions(self, p: str) -> str:
        unwritten, self._unwritten = self._unwritten, []
        self._ids = {number: comment_id(number, note, self._table) for number, _, note in unwritten}
        return "".join(
            f'<{p}cmt-def id="{self._ids[number]}"><{p}Comments><{p}Comment severity="{severity}" '
            f'user="{AUTHOR}" date="{COMMENT_TIME}.0000000+00:00" version="1.0">{escape(seal(note))}'
            f"</{p}Comment></{p}Comments></{p}cmt-def>"
            for number, severity, note in unwritten
        )

    def may_hold_ours(self, unit: Node) -> bool:
        return bool(self._stripped) or super().may_hold_ours(unit)

    def strip(self, unit: Node) -> None:
        if unit.name == "doc-info":
            self._strip_table(unit)
            return
        for node in unit.descendants():
            if node.name == "mrk" and node.attributes.get(f"{self._sdl}cid") in self._stripped:
                self.splicer.unwrap(node)
            elif node.name == "cmt" and node.attributes.get("id") in self._stripped:
                self.splicer.remove(node)
            elif scores := _scores_in(node):  # Editing moves them down into sdl:prev-origin.
                self.removed += len(scores)
                self.splicer.take_out(node, scores, lasting=True)
        super().strip(unit)

    def _strip_table(self, info: Node) -> None:
        take_out, tables = self.splicer.take_out, []
        for table in info.children("cmt-defs"):
            ours = []
            for definition in table.children():
                boxes = [b for b in definition.children() if take_out(b, self.strip_notes(b.children()))]
                if take_out(definition, boxes):
                    ours.append(definition)
                    self._stripped.add(definition.attributes.get("id", ""))
            if take_out(table, ours):
                tables.append(table)
        if take_out(info, tables):
            self.splicer.remove(info)

    def read_back(self, unit: Node, slots: Sequence[Slot]) -> list[Assessment]:
        details, assessments = _details(unit), []
        for slot in slots:
            detail = details.get(slot.segment.id)
            scores = _scores_in(detail) if detail else []
            assessments += restore([slot], self._comments_on(slot.source, slot.target), scores)
        return assessments


def _definitions(info: Node) -> list[Node]:
    return [definition for table in info.children("cmt-defs") for definition in table.children()]


def _details(unit: Node) -> dict[str, Node]:
    table = unit.child("seg-defs")
    return (
        {seg.attributes.get("id", "").replace("_x0020_", " "): seg for seg in table.children()}
        if table
        else {}
    )


def _scores_in(node: Node) -> list[Node]:
    return [value for value in node.children("value") if value.attributes.get("key") == SCORES]


def _origin(detail: Node | None) -> Origin:
    return _ORIGINS.get(detail.attributes.get("origin", ""), "unknown") if detail else "unknown"


def _has_comment(assessment: Assessment) -> bool:
    """Whether a comment is written: its marker needs text to enclose."""
    segment = assessment.segment
    return bool(assessment.note.strip() and (segment.source or segment.target))


def _severity(assessment: Assessment) -> str:
    """Trados shows these as information, warning and error. A guess is only information."""
    severities = {finding.severity for finding in assessment.findings}
    return "High" if "critical" in severities else "Medium" if "major" in severities else "Low"
