"""Separates the text of a source or target from its inline tags, in XLIFF 1, XLIFF 2 and TMX alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.segment import SUBFLOW, Tag

_PAIRS = {"g", "pc", "hi"}
_OPENING = {"bpt", "bx", "sc"}
_CLOSING = {"ept", "ex", "ec"}
_CODES = {"ph", "it", "ut", "x", *_OPENING, *_CLOSING}
_LINKS = {"rid", "i"}
_DELETED = {"x-sdl-deleted", "x-sdl-feedback-deleted"}
_CHANGE_ATTRIBUTES = (":tctype", ":trackChanges")  # Of memoQ and translate5.
_NO_DATA: Mapping[str, str] = {}


class Content(NamedTuple):
    text: str = ""
    tags: tuple[Tag, ...] = ()
    protected: tuple[tuple[int, int], ...] = ()

    def is_all_protected(self) -> bool:
        if not self.protected:
            return False
        edges = [0, *(edge for span in self.protected for edge in span), len(self.text)]
        return not any(
            self.text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)
        )


class Protection:
    """The markers that switch translating off and on. In XLIFF 2 they reach across segments."""

    def __init__(self, protected: bool = False) -> None:
        self._open: dict[object, bool] = {None: protected}

    def __bool__(self) -> bool:
        return next(reversed(self._open.values()))

    def begin(self, key: object, marker: Node) -> None:
        translate = (
            "no" if marker.attributes.get("mtype") == "protected" else marker.attributes.get("translate")
        )
        if translate:
            self._open[key] = translate == "no"

    def end(self, key: object) -> None:
        self._open.pop(key, None)


def read_content(
    node: Node | None, data: Mapping[str, str] = _NO_DATA, protection: Protection | None = None
) -> Content:
    """`data` holds the native code that tags refer to by id."""
    if node is None:
        return Content()
    if len(node.content) == 1 and type(node.content[0]) is str and not protection:
        return Content(node.content[0])
    reader = _Reader(data, Protection() if protection is None else protection)
    reader.read(node)
    return Content("".join(reader.pieces), tuple(reader.tags), tuple(reader.protected))


def keyed_like(source: Sequence[Tag], target: tuple[Tag, ...]) -> tuple[Tag, ...]:
    """Some tools number the tags of each side anew. Give a target tag the key of its code in the source."""
    if not source or not target:
        return target
    in_source, in_target = ({tag[1:] for tag in tags} for tags in (source, target))
    spare: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for tag in reversed(source):
        if tag.code and tag.kind != "close" and tag[1:] not in in_target:
            spare[tag.kind, tag.code].append(tag.key)
    moved = {
        index: keys.pop()
        for index, tag in enumerate(target)
        if tag[1:] not in in_source and (keys := spare.get((tag.kind, tag.code)))
    }
    if not moved:
        return target
    taken, pairs, keyed = set(moved.values()), {}, []
    for index, tag in enumerate(target):
        key = moved.get(index) or (f"{tag.key}'" if tag.key in taken else tag.key)
        if tag.kind == "open":
            pairs[tag.key] = key
        keyed.append(tag._replace(key=pairs.get(tag.key, tag.key) if tag.kind == "close" else key))
    return tuple(keyed)


def holds_text(element: Node) -> bool:
    """Whether the content of an inline element is part of the sentence."""
    return element.name not in _CODES and not is_deleted(element)


def is_deleted(marker: Node) -> bool:
    """Whether this is a tracked deletion, whose text is still in the file."""
    if marker.name != "mrk":
        return False
    return marker.attributes.get("mtype") in _DELETED or any(
        value == "del" and name.endswith(_CHANGE_ATTRIBUTES) for name, value in marker.attributes.items()
    )


class _Reader:
    def __init__(self, data: Mapping[str, str], protection: Protection) -> None:
        self.pieces: list[str] = []
        self.tags: list[Tag] = []
        self.protected: list[tuple[int, int]] = []
        self._data, self._protection = data, protection
        self._length = 0
        self._open_keys: dict[tuple[str | None, str], str] = {}

    def read(self, node: Node) -> None:
        for part in node.content:
            if isinstance(part, str):
                self._add_text(part)
            elif not is_deleted(part):
                self._read_element(part)

    def _read_element(self, node: Node) -> None:
        name, attributes = node.name, node.attributes
        if name == "mrk":
            self._protection.begin(node, node)
            self.read(node)
            self._protection.end(node)
        elif name == "sm":
            self._protection.begin(attributes.get("id", ""), node)
        elif name == "em":
            self._protection.end(attributes.get("startRef", ""))
        elif name == "cp":
            self._add_text(_character(attributes.get("hex", "")))
        elif name in _PAIRS or (name not in _CODES and node.content):
            key = _key(node)
            # Trados writes half a pair as a whole element, and says which end it lacks.
            lacks = [name.partition(":")[2] for name, value in attributes.items() if value == "false"]
            if "start" not in lacks:
                self._add_tag("open", key, self._data.get(attributes.get("dataRefStart", ""), ""))
            self.read(node)
            if "end" not in lacks:
                self._add_tag("close", key, self._data.get(attributes.get("dataRefEnd", ""), ""))
        else:
            self._read_code(node)

    def _read_code(self, node: Node) -> None:
        attributes, key, code = node.attributes, _key(node), ""
        for part in node.content:
            if isinstance(part, str) or part.name != "sub":
                code += part if isinstance(part, str) else part.text()
                continue
            # A footnote or an image's description is translated too, so it is text between two tags.
            self._add_tag("open", key + SUBFLOW, code)
            self.read(part)
            self._add_tag("close", key + SUBFLOW, "")
            code = ""
        code = code or self._data.get(attributes.get("dataRef", "")) or attributes.get("equiv-text", "")
        # The two ends name each other by rid or i if they have one, which may equal another tag's id.
        pair = (
            (attributes.get("rid") or attributes.get("i"), "") if attributes.keys() & _LINKS else (None, key)
        )
        if node.name in _OPENING:
            self._open_keys[pair] = key
            self._add_tag("open", key, code)
        elif node.name in _CLOSING:
            self._add_tag("close", self._open_keys.get(pair, key), code)
        else:
            self._add_tag("empty", key, code)

    def _add_text(self, text: str) -> None:
        start = self._length
        self.pieces.append(text)
        self._length += len(text)
        if self._protection:
            if self.protected and self.protected[-1][1] == start:
                start = self.protected.pop()[0]
            self.protected.append((start, self._length))

    def _add_tag(self, kind: Literal["open", "close", "empty"], key: str, code: str) -> None:
        self.tags.append(Tag(self._length, kind, key, code))


def _key(node: Node) -> str:
    attributes = node.attributes
    if attributes.get("xid", "").startswith("lockTU"):
        return "locked"  # Trados numbers each copy of locked words anew.
    for name in ("copyOf", "startRef", "id", "x", "i"):
        if name in attributes:
            return attributes[name]
    code = "".join(part for part in node.content if isinstance(part, str)) if node.name in _CODES else ""
    return code or attributes.get("type") or node.name


def _character(code: str) -> str:
    try:
        return chr(int(code, 16)).encode().decode()
    except (ValueError, OverflowError):
        return "\N{REPLACEMENT CHARACTER}"
