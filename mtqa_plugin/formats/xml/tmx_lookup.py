"""Looking sources up in a TMX file of any size."""

import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import version_of
from mtqa_plugin.formats import open_document
from mtqa_plugin.formats.document import ReadOptions, Source
from mtqa_plugin.formats.xml.encoding import encoding_of, read_chunks
from mtqa_plugin.formats.xml.node import Node
from mtqa_plugin.formats.xml.scanner import Scanner
from mtqa_plugin.formats.xml.splicer import Splicer
from mtqa_plugin.formats.xml.tmx import Tmx
from mtqa_plugin.formats.xml.tmx_index import LETTERS_SHIFT, index_of, keys_of
from mtqa_plugin.language.codes import locale_of, normalise, same_language, script_of
from mtqa_plugin.segment import Segment

_MOST_SAME, _MOST_ALIKE = 200, 3  # Of the units for one text, only the last so many are read.
_REMEMBERED = 1024


class TmxMemory:
    """A TMX file with its index. It holds no open file, so threads can share it."""

    def __init__(self, path: Path, cache: bool = True) -> None:
        if path.exists() and not path.is_file():
            raise MtqaError("a memory must be a file", path)
        if path.exists() and path.suffix.lower() in (".sdltm", ".mtm", ".tmw"):
            raise MtqaError("a memory must be a TMX file; export it from its tool", path)
        if open_document(path).format_name != "tmx":
            raise MtqaError("a memory must be a TMX file; `mtqa convert` makes one", path)
        self.path, source = path, Source.of(path)
        with closing(read_chunks(source)) as chunks:
            head = next(chunks)
        self.encoding, self.seed = encoding_of(head, path), zlib.crc32(head)
        self.version = version_of(path)
        self.index = index_of(source, self.encoding, self.seed, cache)

    def __len__(self) -> int:
        return len(self.index.edges) - 1

    def has_language(self, code: str) -> bool:
        return any(_serves(label, code) for label in self.index.languages.tolist())

    @contextmanager
    def opened(self) -> Iterator["Lookup"]:
        with self.path.open("rb") as stream:
            yield Lookup(self, stream)
        if version_of(self.path) != self.version:
            raise MtqaError("the memory changed while mtqa was reading it; run again", self.path)


@lru_cache(maxsize=256)
def _serves(stored: str, wanted: str) -> bool:
    """A memory in `pt` serves `pt-BR`, but one in `pt-PT` does not, nor one in another script."""
    if not same_language(stored, wanted) or script_of(stored) not in ("", script_of(wanted)):
        return False
    return (
        "-" not in normalise(stored) or "-" not in normalise(wanted) or locale_of(stored) == locale_of(wanted)
    )


class Lookup:
    """One thread's reading of a memory. A unit may share only a checksum, so callers compare its text."""

    def __init__(self, memory: TmxMemory, stream: BinaryIO) -> None:
        self._memory, self._stream = memory, stream
        self._scanner = Scanner(memory.path, {Tmx.unit_name: limits.MAX_UNIT_BYTES})
        self._start = self._parse(0) if len(memory) else []
        self._dialect = lru_cache(64)(self._new_dialect)
        self._read = lru_cache(_REMEMBERED)(self._read_units)

    def alike(self, segment: Segment) -> list[Segment]:
        """The units in the segment's languages that may have its source, or else its source's letters."""
        keys, key = self._memory.index.keys, keys_of(segment.source.replace("\0", ""), self._memory.seed)[0]
        least = key >> LETTERS_SHIFT << LETTERS_SHIFT
        bounds = np.array([least, key, key + 1, least | (1 << LETTERS_SHIFT) - 1], np.uint64)
        first, same, past_same, past = keys.searchsorted(bounds).tolist()
        if first == past:
            return []
        languages = segment.source_language, segment.target_language
        found = self._read(max(same, past_same - _MOST_SAME), past_same, *languages)
        return found or self._read(max(first, past - _MOST_ALIKE), past, *languages)

    def _read_units(self, start: int, end: int, source_language: str, target_language: str) -> list[Segment]:
        """The one that was changed last comes first, then the later in the file."""
        numbers = sorted(set(self._memory.index.units[start:end].tolist()), reverse=True)
        units = [(self._parse(number) if number else self._start)[-1] for number in numbers]
        dialect = self._dialect(source_language, target_language)
        slots = (slot for unit in sorted(units, key=_changed, reverse=True) for slot in dialect.read(unit))
        found = (slot.segment for slot in slots if not slot.segment.skip)
        return [each for each in found if _serves(each.target_language, target_language)]

    def _new_dialect(self, source_language: str, target_language: str) -> Tmx:
        options = ReadOptions(source_language, target_language)
        return Tmx(self._start[0], self._memory.path, options, Splicer(self._memory.encoding))

    def _parse(self, number: int) -> list[Node]:
        start, end = self._memory.index.edges[number : number + 2].tolist()
        self._stream.seek(start)
        return self._scanner.feed(self._stream.read(end - start).decode(self._memory.encoding).encode())


def _changed(unit: Node) -> str:
    dated = (node.attributes for node in (unit, *unit.children("tuv")))
    return max(each.get("changedate") or each.get("creationdate", "") for each in dated)
