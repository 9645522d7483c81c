"""memoQ's XLIFF. A unit is one segment, and comments are `mq:comment` elements."""

import re
from collections.abc import Sequence
from html import unescape

from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.formats.notes import AUTHOR, seal
from mtqa_plugin.formats.xml.dialect import COMMENT_TIME, Slot, comment_id, restore, unit_note_with_risk
from mtqa_plugin.formats.xml.inline import Content, read_content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.size_limits import count_in
from mtqa_plugin.formats.xml.splicer import escape
from mtqa_plugin.formats.xml.xliff1 import NodePair, Status, Xliff1
from mtqa_plugin.segment import Assessment, Limit, Origin, Skip, State

_NAMESPACE = "MQXliff"
_CONFIRMED = ("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread")
_ORIGINAL_TEXT = re.compile(r'<mq:(?:rxt|ch)\b.*?\sval="([^"]*)"', re.DOTALL)


class Mqxliff(Xliff1):
    @classmethod
    def claims(cls, root: Node) -> bool:
        return root.name == "xliff" and root.prefix_for(_NAMESPACE) is not None

    def content(self, node: Node | None) -> Content:
        content = read_content(node)
        if not content.tags:
            return content
        return content._replace(tags=tuple(tag._replace(code=_native(tag.code)) for tag in content.tags))

    def limits(self, unit: Node) -> list[Limit]:
        most = count_in(unit.attributes.get(f"{self.root.prefix_for(_NAMESPACE)}maxlengthchars"))
        return [Limit(most)] if most else super().limits(unit)

    def statuses(self, unit: Node, pairs: Sequence[NodePair]) -> list[Status]:
        mq, attributes = self.root.prefix_for(_NAMESPACE), unit.attributes
        status = attributes.get(f"{mq}status", "")
        state: State = "confirmed" if status in _CONFIRMED else "draft" if status else "unknown"
        if status == "NotStarted":
            state = "new"
        skip: Skip | None = "do-not-translate" if unit.inherited("translate") == "no" else None
        if attributes.get(f"{mq}locked") in ("locked", "true"):
            skip = "locked"
        live = [comment for comment in _comments(unit) if comment.attributes.get("deleted") != "true"]
        comments = self.comments(live, "creatoruser") + self.comments(unit.children("note"))
        match = unit.child("insertedmatch")
        origin = _origin(match, status)
        raw_mt = self.content(match.child("target")).text if match and origin == "machine" else None
        return [Status(state, origin, skip, raw_mt or None, comments)] * len(pairs)

    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        if not (note := unit_note_with_risk(assessments)):
            return
        comments = unit.child("comments")
        mq = comments.prefix if comments else self.root.prefix_for(_NAMESPACE)
        name = comment_id(self.number, note, [comment.attributes.get("id") for comment in _comments(unit)])
        markup = (
            f'<{mq}comment id="{name}" creatoruser="{AUTHOR}" '
            f'time="{COMMENT_TIME}Z" deleted="false" category="0" appliesto="Target" origin="User">'
            f"{escape(seal(note))}</{mq}comment>"
        )
        if comments:
            self.splicer.append(comments, markup)
        else:
            self.splicer.append(unit, f"<{mq}comments>{markup}</{mq}comments>")

    def strip(self, unit: Node) -> None:
        """memoQ copies comments into plain notes, and into the earlier versions of a segment."""
        for holder in (unit, *unit.descendants()):
            ours = []
            for box in holder.children("comments"):
                if self.splicer.take_out(box, self.strip_notes(box.children())):
                    ours.append(box)
            self.splicer.take_out(holder, ours, lasting=True)
        super().strip(unit)

    def read_back(self, unit: Node, slots: Sequence[Slot]) -> list[Assessment]:
        return restore(slots, _comments(unit), ())


def _comments(unit: Node) -> list[Node]:
    return [comment for box in unit.children("comments") for comment in box.children("comment")]


def _native(code: str) -> str:
    original = _ORIGINAL_TEXT.match(code)
    return unescape(original[1]) if original else "" if code == "{}" else code


def _origin(match: Node | None, status: str) -> Origin:
    if status == "MachineTranslated" or (match and match.attributes.get("source", "").startswith("MT /")):
        return "machine"
    if match:
        return "memory"
    return "human" if status in (*_CONFIRMED, "PartiallyEdited") else "unknown"
