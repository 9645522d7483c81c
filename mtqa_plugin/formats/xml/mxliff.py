"""Phrase's XLIFF. A unit is one segment, and inline tags are written as text: `{1}`, `{2>`, `<2}`."""

import re
from collections.abc import Sequence
from typing import Literal

from mtqa_plugin.formats.document import WriteOptions
from mtqa_plugin.formats.xml.dialect import Slot, unit_note_with_risk
from mtqa_plugin.formats.xml.inline import Content, read_content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.xliff1 import NodePair, Status, Xliff1
from mtqa_plugin.segment import Assessment, Origin, Skip, State, Tag

_NAMESPACE = "http://www.memsource.com/mxlf/2.0"
_TAG = re.compile(r"\{(\d+|j)\}|\{(\d+|[biu_^]{1,4})>|<(\d+|[biu_^]{1,4})\}")
_KINDS: tuple[Literal["empty", "open", "close"], ...] = ("empty", "open", "close")
_ORIGINS: dict[str, Origin] = {"mt": "machine", "tm": "memory", "nt": "source"}


class Mxliff(Xliff1):
    @classmethod
    def claims(cls, root: Node) -> bool:
        return root.name == "xliff" and root.prefix_for(_NAMESPACE) is not None

    def content(self, node: Node | None) -> Content:
        content = read_content(node)
        marks = list(_TAG.finditer(content.text))
        if not marks:
            return content
        tags, removed, earlier = [], 0, list(reversed(content.tags))
        for mark in marks:
            while earlier and earlier[-1].position <= mark.start():
                tag = earlier.pop()
                tags.append(tag._replace(position=max(0, tag.position - removed)))
            group = mark.lastindex or 1
            tags.append(Tag(mark.start() - removed, _KINDS[group - 1], mark[group]))
            removed += len(mark[0])
        tags += [tag._replace(position=max(0, tag.position - removed)) for tag in reversed(earlier)]
        return Content(_TAG.sub("", content.text), tuple(tags))

    def statuses(self, unit: Node, pairs: Sequence[NodePair]) -> list[Status]:
        m, attributes = self.root.prefix_for(_NAMESPACE), unit.attributes
        raw_mt = self.machine_translations(unit).get("")
        origin = _ORIGINS.get(attributes.get(f"{m}trans-origin", ""), "unknown")
        state: State = "draft"
        if attributes.get(f"{m}confirmed", "0") not in ("0", "false"):
            # Pre-translation can confirm its own output, and then leaves the segment marked as not edited.
            unedited = raw_mt in (None, self.content(unit.child("target")).text)
            unread = origin == "machine" and unedited and attributes.get(f"{m}level-edited") != "true"
            state = "translated" if unread else "confirmed"
        skip: Skip | None = "do-not-translate" if unit.inherited("translate") == "no" else None
        if attributes.get(f"{m}locked") == "true":
            skip = "locked"
        comments = self.comments(unit.children("note")) + self.comments(unit.children("comment"))
        return [Status(state, origin, skip, raw_mt, comments)] * len(pairs)

    def write(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment], options: WriteOptions
    ) -> None:
        self.write_note(unit, unit_note_with_risk(assessments))

    def strip(self, unit: Node) -> None:
        self.splicer.take_out(unit, self.strip_notes(unit.children("comment")), lasting=True)
        super().strip(unit)
