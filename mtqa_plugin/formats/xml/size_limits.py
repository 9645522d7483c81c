"""The length limits of XLIFF 1.2, memoQ and XLIFF 2's size module. Inline tags take no room."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mtqa_plugin.formats.sizes import BYTES, CHARACTERS, LINES, size_of
from mtqa_plugin.formats.xml.dialect import Slot
from mtqa_plugin.formats.xml.inline import read_content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.segment import Limit

_XLIFF_1 = frozenset({"maxwidth", "minwidth", "maxbytes", "minbytes", "maxheight"})
_WIDTH_UNITS = {"char": CHARACTERS, "glyph": CHARACTERS, "col": CHARACTERS, "byte": BYTES}
_SIZE_MODULE = "urn:oasis:names:tc:xliff:sizerestriction:2.0"
_PROFILES = {
    "xliff:codepoints": CHARACTERS,
    "xliff:utf8": BYTES,
    "xliff:utf16": "utf-16-le",
    "xliff:utf32": "utf-32-le",
}
_RANGE = re.compile(r"(?:(\d{1,9}),)?(?:(\d{1,9})|\*)")


def count_in(value: str | None) -> int:
    """Tools write 0, -1 or nothing for no limit."""
    return int(value) if value and value.strip().isdecimal() and len(value) < 10 else 0


def states_limits(element: Node) -> bool:
    return not _XLIFF_1.isdisjoint(element.attributes)


def xliff1_limits(unit: Node) -> Iterator[Limit]:
    """What a group states is the default for each of its units."""
    most, least, most_bytes, least_bytes, height = (
        count_in(unit.inherited(name))
        for name in ("maxwidth", "minwidth", "maxbytes", "minbytes", "maxheight")
    )
    size_unit = (unit.inherited("size-unit") or "").strip().lower()
    if size_unit in _WIDTH_UNITS and (most or least):
        yield Limit(most or None, _WIDTH_UNITS[size_unit], least)
    elif most and not size_unit:
        # The standard then means pixels, and many tools characters. A text over this breaks both.
        yield Limit(most)
    if most_bytes or least_bytes:
        yield Limit(most_bytes or None, BYTES, least_bytes)
    if height and size_unit == "row":
        yield Limit(height, LINES)


def measured(limits: Iterable[Limit], text: str) -> list[Limit]:
    return [limit._replace(size=size_of(text, limit.unit)) for limit in limits]


def with_limits(slots: list[Slot], limits: Sequence[Limit]) -> list[Slot]:
    """A unit's limits go to its last segment that is checked. Half a translation cannot be too short."""
    checked = [at for at, slot in enumerate(slots) if not slot.segment.skip]
    if limits and checked:
        if any(slot.segment.skip == "not-translated" for slot in slots):
            limits = [limit._replace(least=0) for limit in limits]
        slot = slots[checked[-1]]
        segment = replace(slot.segment, limits=(*slot.segment.limits, *limits))
        slots[checked[-1]] = slot._replace(segment=segment)
    return slots


class SizeModule:
    """XLIFF 2's restrictions, during one pass. That of a group or file is on all its units together."""

    def __init__(self) -> None:
        self._prefix = ""
        self._units: dict[str, str | None] = {}  # By attribute; None under a profile that we cannot know.
        self._used: Counter[tuple[int, str]] = Counter()

    def enter(self, element: Node) -> None:
        self._prefix = element.prefix_for(_SIZE_MODULE) or self._prefix
        if element.name == "file" or element.name.endswith(":profiles"):
            general = element.attributes.get("generalProfile") or "xliff:codepoints"
            storage = element.attributes.get("storageProfile") or "xliff:utf8"
            self._units = {
                "sizeRestriction": _PROFILES.get(general),
                "storageRestriction": _PROFILES.get(storage),
            }

    def limited(self, unit: Node, slots: list[Slot]) -> list[Slot]:
        self._prefix = unit.prefix_for(_SIZE_MODULE) or self._prefix
        if not self._prefix:
            return slots
        slots = [with_limits([slot], list(self._of_spans(slot)))[0] for slot in slots]
        return with_limits(slots, list(self._of_unit(unit)))

    def _of_unit(self, unit: Node) -> Iterator[Limit]:
        yield from (self._measured(limit, _targets(unit)) for limit in self._stated(unit))
        group = unit.parent
        while group:
            for limit in self._stated(group):
                before = self._used[group.start, limit.unit]
                size = before + (self._measured(limit, _targets(unit)).size or 0)
                self._used[group.start, limit.unit] = size
                if limit.most is not None and before <= limit.most < size:
                    yield Limit(limit.most, limit.unit, size=size)
            group = group.parent

    def _of_spans(self, slot: Slot) -> Iterator[Limit]:
        """A span's restriction may stand in the source alone."""
        if slot.source and slot.target:
            in_source = {span.attributes.get("id"): span for span in slot.source.descendants()}
            for span in slot.target.descendants():
                if span.name in ("pc", "mrk"):
                    stated = self._stated(span) or self._stated(
                        in_source.get(span.attributes.get("id"), span)
                    )
                    yield from (self._measured(limit, [span]) for limit in stated)

    def _stated(self, node: Node) -> list[Limit]:
        return [
            Limit(count_in(stated[2]) or None, unit, count_in(stated[1]))
            for name, unit in self._units.items()
            if unit and (stated := _RANGE.fullmatch(node.attributes.get(self._prefix + name, "").strip()))
        ]

    def _measured(self, limit: Limit, nodes: Sequence[Node]) -> Limit:
        """Here a tag may say how much room it takes."""
        room = self._prefix + ("sizeInfo" if limit.unit == CHARACTERS else "equivStorage")
        of_tags = sum(count_in(tag.attributes.get(room)) for node in nodes for tag in node.descendants())
        text = "".join(read_content(node).text for node in nodes)
        return limit._replace(size=size_of(text, limit.unit) + of_tags)


def _targets(unit: Node) -> list[Node]:
    """What stands between segments is kept from the source, unless it has a target."""
    between = (part.child("target") or part.child("source") for part in unit.children("ignorable"))
    return list(filter(None, [*(part.child("target") for part in unit.children("segment")), *between]))
