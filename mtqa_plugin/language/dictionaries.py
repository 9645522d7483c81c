"""simplemma's dictionaries as hash tables in the cache folder, which open at once and are read in place.

simplemma's own readers either take hundreds of megabytes or decode a block of words for each look-up.
"""

import mmap
from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from threading import Lock
from typing import Any
from zlib import crc32

import simplemma
from simplemma.strategies.dictionaries import dictionary_factory, frontcode

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError

# A table is where each bucket starts and the last one ends, then the buckets.
# A bucket is a zero, then "form \1 lemma \0" for each of its forms.
_BUCKETS = 1 << 17
_HEAD_SIZE = 4 * (_BUCKETS + 1)


class Dictionary(Mapping[str, str]):
    """Forms and their lemmas."""

    def __init__(self, table: mmap.mmap | bytearray):
        self._table = table
        self._starts = array("I", table[:_HEAD_SIZE])
        if len(self._starts) <= _BUCKETS or self._starts[-1] != len(table):
            raise ValueError("the table is damaged")

    def get(self, form: str, default: Any = None) -> Any:
        key, table = form.encode(errors="surrogatepass"), self._table
        bucket = crc32(key) % _BUCKETS
        found = table.find(b"\0%b\1" % key, self._starts[bucket], self._starts[bucket + 1])
        if found < 0:
            return default
        start = found + len(key) + 2
        return table[start : table.find(b"\0", start)].decode()

    def __getitem__(self, form: str) -> str:
        if (lemma := self.get(form)) is None:
            raise KeyError(form)
        return lemma

    def __iter__(self) -> Iterator[str]:
        records = self._table[_HEAD_SIZE:].decode().split("\0")
        return (record.partition("\1")[0] for record in records if record)

    def __len__(self) -> int:
        return self._table[_HEAD_SIZE:].count(b"\1")


class Dictionaries:
    def __init__(self) -> None:
        self._loaded: dict[str, Dictionary] = {}
        self._lock = Lock()

    def get_dictionary(self, lang: str) -> Dictionary:
        if lang not in self._loaded:
            with self._lock:
                if lang not in self._loaded:
                    self._loaded[lang] = _open(lang)
        return self._loaded[lang]


def _open(name: str) -> Dictionary:
    path = files.cache_folder() / "dictionaries" / f"{name}-{simplemma.__version__}.table"
    with suppress(OSError, ValueError), path.open("rb") as stream:
        return Dictionary(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    table = _build(name)
    with suppress(MtqaError), files.write_atomically(path) as out:  # A read-only cache only costs time.
        out.write(table)
    return Dictionary(table)


def _build(name: str) -> bytearray:
    packed = dictionary_factory._read_decompressed(name)
    is_reversed, _, position = frontcode._read_header(packed)
    buckets = [bytearray(1) for _ in range(_BUCKETS)]
    for _, form, lemma in frontcode._iter_records(packed, position):
        if is_reversed:
            form, lemma = form[::-1], lemma[::-1]
        buckets[crc32(form) % _BUCKETS] += b"%b\1%b\0" % (form, lemma)
    starts = array("I", accumulate(map(len, buckets), initial=_HEAD_SIZE))
    return bytearray().join([starts.tobytes(), *buckets])
