"""What XLIFF and TMX units hold besides the fields of a segment, for a conversion to keep or to list."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mtqa_plugin.formats.properties import (
    GROUPS,
    HEADER,
    PO_FORM,
    PO_HEADER,
    RESOURCE_NAME,
    Property,
    with_properties,
)
from mtqa_plugin.formats.xml.dialect import SCORES, Slot
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.segment import Assessment

# What the readers put into a segment's own fields.
_READ_ATTRIBUTES = {"id", "tuid", "mid", "mtype", "translate", "approved", "state", "state-qualifier"}
_READ_ATTRIBUTES |= {"lang", "srclang"}
_READ_ELEMENTS = {"source", "seg-source", "target", "segment", "tuv", "seg", "note", "notes", "originalData"}
_HOLDERS = {"context-group", "prop-group", "metadata", "metaGroup"}
PLURALS = "x-gettext-plurals"
_FRAME = {"xliff", "file", "body", "tmx", "header", PLURALS}
_VENDOR = "a CAT tool's own markup"


class Properties:
    """One pass over one file. `outside` fills with the kinds of element that stand between units."""

    def __init__(self, outside: set[str]) -> None:
        self._outside = outside
        self._waiting: dict[str, str | None] = {}  # What stood between units goes with the next segment.
        self._plurals: Node | None = None
        self._form = 0

    def attach(
        self, unit: Node, slots: Sequence[Slot], assessments: Sequence[Assessment]
    ) -> Iterator[Assessment]:
        for kind in sorted(self._outside - _FRAME):
            self._waiting[GROUPS if kind == "group" else HEADER] = None
        self._outside.clear()
        for slot, assessment in zip(slots, assessments, strict=True):
            segment = slot.segment
            if unit.attributes.get("restype") == "x-gettext-domain-header":
                self._waiting[PO_HEADER] = segment.target or segment.source
                continue
            found = [*self._waiting.items(), *_attributes(unit), *_children(unit, bool(segment.raw_mt))]
            self._waiting.clear()
            for side, node in (("source", slot.source), ("target", slot.target)):
                if node:
                    found += _attributes(node, f"{side}-")
                    found += _children(node, False) if node.name == "tuv" else ()
            if unit.parent and holds_plurals(unit.parent):
                self._plurals, self._form = unit.parent, self._form + 1 if unit.parent is self._plurals else 0
                found.append((PO_FORM, str(self._form)))
            yield replace(assessment, segment=with_properties(segment, found)) if found else assessment


def holds_plurals(group: Node) -> bool:
    return group.attributes.get("restype") == PLURALS


def _attributes(node: Node, prefix: str = "") -> Iterator[Property]:
    for name, value in node.attributes.items():
        if name not in _READ_ATTRIBUTES and not name.startswith(("xml", "its:")):
            own = RESOURCE_NAME if name == "name" else name
            yield (_VENDOR, None) if ":" in name else (prefix + own, value)


def _children(node: Node, has_raw_mt: bool) -> Iterator[Property]:
    for child in node.children():
        attributes = child.attributes
        if child.name in _HOLDERS:
            yield from _children(child, False)
        elif child.name in ("prop", "context", "meta"):
            name = attributes.get("type") or attributes.get("context-type") or attributes.get("prop-type")
            if name != SCORES:
                yield name or child.name, child.text()
        elif child.name in ("alt-trans", "matches"):
            offers = child.children("match") or node.children(child.name)
            if len(offers) > has_raw_mt:
                yield "alternative translations", None
        elif child.name not in _READ_ELEMENTS:
            yield _VENDOR if ":" in child.tag else f"<{child.name}>", None
