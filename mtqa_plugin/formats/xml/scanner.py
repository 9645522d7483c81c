"""Streams XML through expat, and builds a small tree with byte offsets for each unit."""

import struct
from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats.xml.node import Node

_KNOWN_NAMESPACES = (
    "urn:oasis:names:tc:xliff:document:",
    "urn:oasis:names:tc:xliff:metadata:",
    "urn:oasis:names:tc:xliff:matches:",
    "http://www.lisa.org/tmx",
    "http://www.w3.org/2005/11/its",
    "http://sdl.com/FileTypes/SdlXliff/",
    "http://www.memsource.com/mxlf/",
    "MQXliff",
    "AcrossXliff",
)
_MAX_OFFSET = 2 ** (8 * struct.calcsize("l") - 1) - 1  # expat counts in a C long: 32 bits on Windows.
_HINTS = {
    expat.errors.XML_ERROR_INVALID_TOKEN: 'a stray "<" or "&", a control character or a wrong encoding',
    expat.errors.XML_ERROR_BAD_CHAR_REF: "a control character such as &#x1F;, which XML does not allow",
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: "an HTML name such as &nbsp;, which XML does not know",
    expat.errors.XML_ERROR_MISPLACED_XML_PI: '"<?xml" must be the very start, with no blank before it',
    expat.errors.XML_ERROR_NO_ELEMENTS: "the file ends too early",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: "the file ends too early",
}


def malformed(error: expat.ExpatError, path: Path) -> MtqaError:
    reason = expat.ErrorString(error.code)
    message = f"malformed XML at column {error.offset + 1}: {_HINTS.get(reason, reason)}"
    return MtqaError(message, path, error.lineno)


class Scanner:
    """Takes UTF-8 in chunks. Namespaces are not enforced: real exports use undeclared prefixes."""

    def __init__(self, path: Path, units: Mapping[str, int]) -> None:
        """`units` names the elements to build whole, each with the most bytes that it may have."""
        self._path, self._units = path, units
        self._found: list[Node] = []
        self._outside: list[Node] = []  # The open ancestors of units.
        self._inside: list[Node] = []  # The open unit and its open descendants.
        self._names: dict[str, str] = {}
        self._past_root_tag = False
        self._fed = self._parsed = 0
        parser = self._parser = expat.ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.EntityDeclHandler = self._declare_entity
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"the entity &{name}; is not defined")
        parser.ExternalEntityRefHandler = lambda *_: self._refuse("external entities are never loaded")
        self._start_inside, self._end_inside, self._text_inside = self._unit_handlers()
        self._leave_unit()

    def feed(self, chunk: bytes, final: bool = False) -> list[Node]:
        """The units that ended, and the elements outside units that began, in document order."""
        try:
            self._parser.Parse(chunk, final)
        except expat.ExpatError as error:
            raise malformed(error, self._path) from error
        self._fed += len(chunk)
        # expat may put off a long token, and then has no index to give.
        self._parsed = max(self._parsed, self._parser.CurrentByteIndex)
        if self._fed > _MAX_OFFSET:
            self._refuse("on this system the XML parser stops at 2 GB; split the file")
        limit = self._units[self._inside[0].name] if self._inside else limits.MAX_UNIT_BYTES
        if self._fed - self.settled > limit or self._fed - self._parsed > limits.MAX_UNIT_BYTES:
            self._refuse(f"a unit or a tag here is larger than {limit // limits.MEBIBYTE} MB")
        found, self._found = self._found, []
        return found

    @property
    def settled(self) -> int:
        """The offset before which no later node can ask for an edit."""
        if self._inside:
            return self._inside[0].start
        # A table may have to go right after the root's start tag, which shows only at its first child.
        return self._parsed if self._past_root_tag else 0

    def _start_outside(self, tag: str, attributes: dict[str, str]) -> None:
        node = Node()
        node.tag, node.attributes, node.content = tag, attributes, []
        node.name = self._names.get(tag) or self._learn_name(node)
        node.start, node.line = self._parser.CurrentByteIndex, self._parser.CurrentLineNumber
        node.parent = self._outside[-1] if self._outside else None
        self._past_root_tag = node.parent is not None
        if len(self._outside) >= limits.MAX_DEPTH:
            self._refuse_depth()
        if node.name in self._units and node.parent is not None:
            self._inside.append(node)
            self._parser.StartElementHandler = self._start_inside
            self._parser.EndElementHandler = self._end_inside
            self._parser.CharacterDataHandler = self._text_inside
        else:
            self._outside.append(node)
            self._found.append(node)

    def _leave_unit(self) -> None:
        self._parser.CharacterDataHandler = None
        self._parser.StartElementHandler = self._start_outside
        self._parser.EndElementHandler = self._end_outside

    def _end_outside(self, _: str) -> None:
        self._outside.pop()

    def _unit_handlers(self) -> tuple:
        """Closures, because these three run for nearly every token of the file."""
        inside, outside, names, parser = self._inside, self._outside, self._names, self._parser
        max_depth = limits.MAX_DEPTH

        def start(tag: str, attributes: dict[str, str]) -> None:
            node = Node()
            node.tag, node.attributes, node.content = tag, attributes, []
            node.name = names.get(tag) or self._learn_name(node)
            node.start = parser.CurrentByteIndex
            inside[-1].content.append(node)
            inside.append(node)
            if len(outside) + len(inside) > max_depth:
                self._refuse_depth()

        def end(_: str) -> None:
            node = inside.pop()
            node.close = parser.CurrentByteIndex
            if not inside:
                self._found.append(node)
                self._leave_unit()

        def text(data: str) -> None:
            inside[-1].content.append(data)

        return start, end, text

    def _learn_name(self, node: Node) -> str:
        prefix, _, name = node.tag.rpartition(":")
        if prefix:
            scope = (node, *reversed(self._inside), *reversed(self._outside))
            declared = (element.attributes.get(f"xmlns:{prefix}") for element in scope)
            if not next(filter(None, declared), "").startswith(_KNOWN_NAMESPACES):
                name = node.tag
        self._names[node.tag] = name
        return name

    def _declare_entity(self, name: str, _: bool, value: str | None, *__: object) -> None:
        """Short plain text is harmless. Markup would have no offsets, and nesting is how bombs grow."""
        if value and (len(value) > limits.MAX_ENTITY_CHARACTERS or "<" in value or "&" in value):
            self._refuse(f'the entity "{name}" is refused: only short, plain text is allowed in one')

    def _refuse_depth(self) -> NoReturn:
        self._refuse(f"elements are nested more than {limits.MAX_DEPTH} deep")

    def _refuse(self, message: str) -> NoReturn:
        raise MtqaError(message, self._path, self._parser.CurrentLineNumber)
