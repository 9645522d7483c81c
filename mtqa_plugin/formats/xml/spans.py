"""From offsets in a segment's text to offsets in the file."""

import re

from mtqa_plugin.formats.xml.inline import holds_text, read_content
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.splicer import Splicer

# What one character of text can look like in UTF-8 XML.
_CHARACTER = re.compile(rb"&(?:#\w+|amp|lt|gt|quot|apos);|\r\n|[^<&\x80-\xbf][\x80-\xbf]*")


def byte_range(splicer: Splicer, node: Node, start: int | None, end: int | None) -> tuple[int, int] | None:
    """The bytes of a span, if it lies in one run of plain text: with no tag, CDATA or comment in it."""
    if start is None or end is None or not 0 <= start < end or not node.content:
        return None
    offset, position, text = splicer.content_start(node), 0, ""
    for part in (*node.content, None):
        if isinstance(part, str):
            text += part
            continue
        if end <= position + len(text):
            run = splicer.raw(offset, part.start if part else node.close)
            characters = list(_CHARACTER.finditer(run))
            if start < position or len(characters) != len(text) or b"<" in run:
                return None
            if sum(len(character[0]) for character in characters) != len(run):
                return None
            return offset + characters[start - position].start(), offset + characters[
                end - position - 1
            ].end()
        if part is None:
            break
        position += len(text)
        length = _length(part)
        if end <= position + length:
            return byte_range(splicer, part, start - position, end - position) if holds_text(part) else None
        offset, position, text = splicer.end(part), position + length, ""
    return None


def _length(element: Node) -> int:
    holder = Node()
    holder.content = [element]
    return len(read_content(holder).text)
