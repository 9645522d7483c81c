"""A segment's text with its inline tags, in the markup of XLIFF 1.2, XLIFF 2.1 or TMX, or without them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from mtqa_plugin.formats.flat import edited
from mtqa_plugin.formats.writers.survey import CONTROLS
from mtqa_plugin.formats.xml.splicer import escape
from mtqa_plugin.language.placeholders import placeholder_spans
from mtqa_plugin.language.tag_breaks import tag_breaks
from mtqa_plugin.segment import Segment, Tag


class Placed(NamedTuple):
    """A tag as it is to be written."""

    tag: Tag
    id: int  # The same for a tag in source and target, and for both ends of a pair.
    partner: Tag | None  # The other end, if that is in this segment.
    nests: bool  # Whether the pair can be one element.


def text_xml(text: str) -> str:
    if text.isprintable():
        return escape(text)
    return escape(CONTROLS.sub("", text)).replace("\r", "&#13;")


def text_xliff2(text: str) -> str:
    marked = CONTROLS.sub(lambda control: f'<cp hex="{ord(control[0]):04X}"/>', escape(text))
    return marked.replace("\r", "&#13;")


def without_tags(segment: Segment) -> Segment:
    """For formats without tags. One that parted words leaves a space, and one for `%s` leaves that."""
    if not (segment.source_tags or segment.target_tags):
        return segment
    return replace(
        segment,
        source=_flattened(segment.source, segment.source_tags, segment.source_language),
        target=_flattened(segment.target, segment.target_tags, segment.target_language),
    )


def _flattened(text: str, tags: Sequence[Tag], language: str) -> str:
    insertions: dict[int, str] = {}
    for tag in tags:
        if tag.code[:1] != "<" and placeholder_spans(tag.code) == [(0, len(tag.code))]:
            insertions[tag.position] = insertions.get(tag.position, "") + tag.code
    insertions = dict.fromkeys(tag_breaks(text, tags, language), " ") | insertions
    return edited(text, ((at, at, inserted) for at, inserted in sorted(insertions.items())))


def both_sides(
    segment: Segment, tag_xml: Callable[[Placed], str], plain: Callable[[str], str] = text_xml
) -> tuple[str, str]:
    if not (segment.source_tags or segment.target_tags):
        return plain(segment.source), plain(segment.target)
    ids: dict[tuple[str, str, int], int] = {}

    def side(text: str, tags: Sequence[Tag]) -> str:
        pieces, done = [], 0
        for placed in _place(tags, ids):
            pieces += [plain(text[done : placed.tag.position]), tag_xml(placed)]
            done = placed.tag.position
        return "".join([*pieces, plain(text[done:])])

    return side(segment.source, segment.source_tags), side(segment.target, segment.target_tags)


def _place(tags: Sequence[Tag], ids: dict[tuple[str, str, int], int]) -> list[Placed]:
    placed: list[Placed] = []
    unclosed: list[int] = []
    seen: Counter[tuple[str, str]] = Counter()
    for tag in tags:
        opener = next((i for i in reversed(unclosed) if tag.kind == "close" and tags[i].key == tag.key), None)
        if opener is None:
            seen[tag.kind, tag.key] += 1
            number = ids.setdefault((tag.kind, tag.key, seen[tag.kind, tag.key]), len(ids) + 1)
            unclosed += [len(placed)] if tag.kind == "open" else []
            placed.append(Placed(tag, number, None, False))
        else:
            nests = opener == unclosed[-1]
            unclosed.remove(opener)
            placed[opener] = placed[opener]._replace(partner=tag, nests=nests)
            placed.append(Placed(tag, placed[opener].id, tags[opener], nests))
    return placed


def tag_xliff1(placed: Placed) -> str:
    tag, number, partner, nests = placed
    code, opens = text_xml(tag.code), tag.kind == "open"
    if tag.kind == "empty":
        return f'<ph id="{number}">{code}</ph>' if code else f'<x id="{number}"/>'
    if nests and partner and not (tag.code or partner.code):
        return f'<g id="{number}">' if opens else "</g>"
    name = "bpt" if opens else "ept"
    return f'<{name} id="{number}">{code}</{name}>'


def tag_tmx(placed: Placed) -> str:
    tag, number, partner, _ = placed
    code, opens = text_xml(tag.code), tag.kind == "open"
    if tag.kind == "empty":
        return f'<ph x="{number}">{code}</ph>'
    if not partner:
        return f'<it pos="{"begin" if opens else "end"}" x="{number}">{code}</it>'
    return f'<bpt i="{number}" x="{number}">{code}</bpt>' if opens else f'<ept i="{number}">{code}</ept>'


def tag_xliff2(data: dict[str, str], placed: Placed) -> str:
    """`data` gathers the unit's native code, with the id that its tags refer to it by."""

    def refer(attribute: str, tag: Tag) -> str:
        return f' {attribute}="{data.setdefault(tag.code, f"d{len(data) + 1}")}"' if tag.code else ""

    tag, number, partner, nests = placed
    if tag.kind == "empty":
        return f'<ph id="{number}"{refer("dataRef", tag)}/>'
    if nests and partner:
        start = f'<pc id="{number}"{refer("dataRefStart", tag)}{refer("dataRefEnd", partner)}>'
        return start if tag.kind == "open" else "</pc>"
    name = "sc" if tag.kind == "open" else "ec"
    identity = f'startRef="{number}"' if partner and name == "ec" else f'id="{number}"'
    isolated = "" if partner else ' isolated="yes"'
    return f"<{name} {identity}{isolated}{refer('dataRef', tag)}/>"
