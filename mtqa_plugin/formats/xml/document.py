"""An XLIFF or TMX file as a Document: each pass streams it through the scanner and the splicer."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import FORMATS
from mtqa_plugin.formats.document import Document, ReadOptions, Source, WriteOptions, file_changed
from mtqa_plugin.formats.traces import TraceFinder
from mtqa_plugin.formats.xml.dialect import Dialect
from mtqa_plugin.formats.xml.encoding import encoding_of, from_utf8, read_chunks, to_utf8
from mtqa_plugin.formats.xml.mqxliff import Mqxliff
from mtqa_plugin.formats.xml.mxliff import Mxliff
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.properties import PLURALS, Properties, holds_plurals
from mtqa_plugin.formats.xml.scanner import Scanner
from mtqa_plugin.formats.xml.sdlxliff import Sdlxliff
from mtqa_plugin.formats.xml.splicer import Splicer
from mtqa_plugin.formats.xml.tmx import Tmx
from mtqa_plugin.formats.xml.xliff1 import Xliff1
from mtqa_plugin.formats.xml.xliff2 import Xliff2
from mtqa_plugin.segment import Assessment, Segment

# The first that claims the root element reads the file.
DIALECTS: tuple[type[Dialect], ...] = (Tmx, Xliff2, Sdlxliff, Mqxliff, Mxliff, Xliff1)
_TERMBASES = ("martif", "tbx", "TBX", "mtf")
_REJECTED = re.compile(rb"<!-- rejected: [a-z-]{1,30} -->(?=<tu\b)")
_LONGER_THAN_A_REJECTION = 64


class Step(NamedTuple):
    """A chunk of the file, and the units that ended in it."""

    chunk: bytes
    units: Iterator[Node]
    settled: int | None  # The offset before which no later unit can ask for an edit; None at the end.


class XmlDocument(Document):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._path, self._options = source, source.path, options
        with closing(read_chunks(source)) as chunks:
            head = next(chunks, b"")
        self._encoding = encoding_of(head, self._path)
        if not head.decode(self._encoding, "replace").lstrip("\ufeff \t\r\n").startswith("<"):
            raise self._unknown("this is not XML" if head else "the file is empty")
        self._root = self._read_root()
        dialect = next((dialect for dialect in DIALECTS if dialect.claims(self._root)), None)
        if dialect is None and self._root.name in _TERMBASES:
            raise MtqaError("this is a termbase, not a translation; give it with -t", self._path)
        if dialect is None:
            raise self._unknown(f"<{self._root.tag}> starts neither XLIFF nor TMX")
        self._dialect = dialect
        self.format_name = "tmx" if dialect is Tmx else ""

    def segments(self) -> Iterator[Segment]:
        return chain.from_iterable(self.units())

    def assessments(self) -> Iterator[Assessment]:
        dialect = self._new_dialect()
        properties = Properties(dialect.outside) if self._options.properties else None
        for unit in self._units(dialect):
            slots = dialect.read(unit)
            assessments = dialect.read_back(unit, slots)
            yield from properties.attach(unit, slots, assessments) if properties else assessments
        dialect.finish()

    def annotate(self, out: BinaryIO, assessments: Iterable[Assessment], options: WriteOptions) -> None:
        dialect = self._new_dialect()
        pending = iter(dialect.prepare(assessments))

        def write(unit: Node) -> None:
            slots = dialect.read(unit)
            own = list(islice(pending, len(slots)))
            if len(own) < len(slots):
                raise file_changed(self._path)
            dialect.write(unit, slots, own, options)

        # Annotating the cleaned bytes is what makes a second run equal to the first.
        chunks = self._cleaned(self._new_dialect()) if self._names_mtqa() else self._chunks()
        out.writelines(from_utf8(self._edited(dialect, chunks, write), self._encoding))
        if next(pending, None) is not None:
            raise file_changed(self._path)

    def clean(self, out: BinaryIO) -> int:
        dialect = self._new_dialect()
        leftovers = TraceFinder()
        out.writelines(from_utf8(map(leftovers.watch, self._cleaned(dialect)), self._encoding))
        self.rewritten = list(leftovers.lines)
        return dialect.removed + len(self.rewritten)

    def units(self) -> Iterator[list[Segment]]:
        """The segments of each unit."""
        dialect = self._new_dialect()
        for unit in self._units(dialect):
            yield [slot.segment for slot in dialect.read(unit)]
        dialect.finish()

    def write_some_units(self, out: BinaryIO, labels: Iterable[str | None]) -> None:
        """Copy the file. Each of `units()` has a label: None drops it, a reason becomes a comment before it.

        The reasons of an earlier split are dropped.
        """
        dialect, pending = self._new_dialect(), iter(labels)
        splicer = dialect.splicer

        def choose(unit: Node) -> None:
            if (label := next(pending, None)) is None:
                splicer.remove(unit)
            elif label:
                splicer.insert(unit.start, f"<!-- rejected: {label} -->")

        chunks = _without_reasons(self._chunks())
        out.writelines(from_utf8(self._edited(dialect, chunks, choose), self._encoding))

    def write_chosen_languages(self, out: BinaryIO) -> None:
        """Copy a TMX with only the two sides of each of its segments."""
        dialect = self._new_dialect()
        assert isinstance(dialect, Tmx)
        out.writelines(from_utf8(self._edited(dialect, self._chunks(), dialect.narrow), self._encoding))

    def _new_dialect(self) -> Dialect:
        return self._dialect(self._root, self._path, self._options, Splicer(self._encoding))

    def _chunks(self) -> Iterator[bytes]:
        return to_utf8(read_chunks(self._source), self._encoding, self._path)

    def _read_root(self) -> Node:
        scanner = Scanner(self._path, {})
        for chunk in self._chunks():
            # In small steps, so that the root comes before any fault further down.
            for start in range(0, len(chunk), 4096):
                if nodes := scanner.feed(chunk[start : start + 4096]):
                    return nodes[0]
        return scanner.feed(b"", final=True)[0]

    def _names_mtqa(self) -> bool:
        tail = b""
        for chunk in self._chunks():
            if b"mtqa" in tail + chunk:
                return True
            tail = chunk[-3:]
        return False

    def _scan(self, dialect: Dialect, chunks: Iterable[bytes]) -> Iterator[Step]:
        scanner = Scanner(self._path, dialect.size_limits())
        for chunk in chain(filter(None, chunks), [b""]):
            units = _route(dialect, scanner.feed(chunk, final=not chunk))
            yield Step(chunk, units, scanner.settled if chunk else None)

    def _units(self, dialect: Dialect) -> Iterator[Node]:
        return (unit for step in self._scan(dialect, self._chunks()) for unit in step.units)

    def _edited(
        self, dialect: Dialect, chunks: Iterable[bytes], edit: Callable[[Node], None]
    ) -> Iterator[bytes]:
        for step in self._scan(dialect, chunks):
            dialect.splicer.feed(step.chunk)
            for unit in step.units:
                edit(unit)
            yield dialect.splicer.release(step.settled)

    def _cleaned(self, dialect: Dialect) -> Iterator[bytes]:
        def strip(unit: Node) -> None:
            if dialect.may_hold_ours(unit):
                dialect.strip(unit)

        return self._edited(dialect, self._chunks(), strip)

    def _unknown(self, fault: str) -> MtqaError:
        return MtqaError(f"unknown format: {fault}; mtqa reads {', '.join(FORMATS)}", self._path)


def _without_reasons(chunks: Iterable[bytes]) -> Iterator[bytes]:
    data = b""
    for chunk in filter(None, chunks):
        yield data[:-_LONGER_THAN_A_REJECTION]
        data = _REJECTED.sub(b"", data[-_LONGER_THAN_A_REJECTION:] + chunk)
    yield data


def _route(dialect: Dialect, nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.name == dialect.unit_name:
            dialect.number += 1
            yield node
        elif node.name in dialect.tables:
            yield node
        else:
            dialect.outside.add(PLURALS if holds_plurals(node) else node.name)
            dialect.enter(node)
