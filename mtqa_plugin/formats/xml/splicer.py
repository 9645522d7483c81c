"""Copies the bytes of a document, with edits at the offsets of its nodes.

We insert no line breaks, and always right after a tag. So line numbers stay, and whitespace before one
of our elements can only be a CAT tool's indentation, which goes when the element does.
"""

import re
from collections.abc import Sequence
from operator import itemgetter

from mtqa_plugin.formats.xml.node import Node

_TAG = re.compile(rb"""<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_ATTRIBUTE = re.compile(rb"""\s([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
# What we found before filling an empty parent is kept as spaces in our own end tag, where no parser looks.
_WAS_LONE_TAG, _WAS_EMPTY = " >", "  >"


class Splicer:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._data = bytearray()
        self._base = 0
        self._edits: list[tuple[int, int, bytes]] = []

    def feed(self, chunk: bytes) -> None:
        self._data += chunk

    def release(self, offset: int | None = None) -> bytes:
        """The edited bytes up to `offset`, or all that are left."""
        data, base = self._data, self._base
        stop = len(data) if offset is None else offset - base
        pieces: list[bytes | bytearray] = []
        copied = 0
        for start, end, new in sorted(self._edits, key=itemgetter(0, 1)):
            pieces += data[copied : start - base], new
            copied = max(copied, end - base)
        pieces.append(data[copied:stop])
        del data[:stop]
        self._base += stop
        self._edits.clear()
        return b"".join(pieces)

    @property
    def edit_count(self) -> int:
        return len(self._edits)

    def raw(self, start: int, end: int) -> bytes:
        return bytes(self._data[start - self._base : end - self._base])

    def holds(self, node: Node, word: bytes) -> bool:
        return self._data.find(word, node.start - self._base, node.close - self._base) >= 0

    def content_start(self, node: Node) -> int:
        tag = _TAG.match(self._data, node.start - self._base)
        assert tag, "expat has read a start tag here"
        return tag.end() + self._base

    def is_lone_tag(self, node: Node) -> bool:
        return not node.content and self._data[self.content_start(node) - self._base - 2] == ord("/")

    def end(self, node: Node) -> int:
        if self.is_lone_tag(node):
            return self.content_start(node)
        return self._data.index(b">", node.close - self._base) + 1 + self._base

    def encode(self, markup: str) -> bytes:
        """Markup with character references for whatever the file's encoding lacks."""
        if self._encoding.startswith("utf"):
            return markup.encode()
        return _BEYOND_ASCII.sub(lambda character: _spell(character[0], self._encoding), markup).encode()

    def replace(self, start: int, end: int, markup: str = "") -> None:
        self._edits.append((start, end, self.encode(markup)))

    def insert(self, offset: int, markup: str) -> None:
        """Insertions at one offset come out in the order of the calls."""
        self._edits.append((offset, offset, self.encode(markup)))

    def add(self, parent: Node, after: Node | None, markup: str) -> None:
        """Put elements into `parent`, after one of its children or else first."""
        if after is not None:
            self.insert(self.end(after), markup)
            return
        start = self.content_start(parent)
        if self.is_lone_tag(parent):
            self.replace(start - 2, start, f">{markup[:-1]}{_WAS_LONE_TAG}</{parent.tag}>")
        else:
            self.insert(start, markup if parent.children() else markup[:-1] + _WAS_EMPTY)

    def append(self, parent: Node, markup: str) -> None:
        children = parent.children()
        self.add(parent, children[-1] if children else None, markup)

    def remove(self, node: Node) -> None:
        start = node.start - self._base
        while start > 0 and self._data[start - 1] in b" \t\r\n":
            start -= 1
        start += self._base
        is_indentation = b"\n" in self.raw(start, node.start)
        self.replace(start if is_indentation else node.start, self.end(node))

    def take_out(self, parent: Node, ours: Sequence[Node], *, lasting: bool = False) -> bool:
        """Undo `add`. True means that `parent` is ours too, and is left to the caller to take out."""
        if not ours:
            return False
        if len(ours) == len(parent.children()):
            end_tag = self.raw(ours[-1].close, self.end(ours[-1])).decode()
            if not end_tag.endswith(_WAS_LONE_TAG) and not lasting:
                return True
            if end_tag.endswith(_WAS_LONE_TAG) and not end_tag.endswith(_WAS_EMPTY):
                self.replace(self.content_start(parent) - 1, self.end(parent), "/>")
                return False
        for node in ours:
            self.remove(node)
        return False

    def wrap(self, node: Node, start_tag: str, end_tag: str) -> None:
        """Put an element around the content of `node`, which must not be a lone tag."""
        self.insert(self.content_start(node), start_tag)
        self.insert(node.close, end_tag)

    def unwrap(self, node: Node) -> None:
        self.replace(node.start, self.content_start(node))
        if not self.is_lone_tag(node):
            self.replace(node.close, self.end(node))

    def add_attributes(self, node: Node, markup: str) -> None:
        self.insert(node.start + 1 + len(node.tag.encode()), markup)

    def replace_attribute(self, node: Node, name: str, markup: str = "") -> None:
        for attribute in _ATTRIBUTE.finditer(self.raw(node.start, self.content_start(node))):
            if attribute[1].decode() == name:
                self.replace(node.start + attribute.start(), node.start + attribute.end(), markup)


def _spell(character: str, encoding: str) -> str:
    survives = character.encode(encoding, "replace").decode(encoding, "replace") == character
    return character if survives else f"&#{ord(character)};"


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def quoted(text: str) -> str:
    """An attribute's value, with its quotes."""
    return '"' + escape(text).replace('"', "&quot;") + '"'
