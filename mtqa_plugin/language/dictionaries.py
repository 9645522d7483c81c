"""simplemma's dictionaries as hash tables in the cache folder, which open at once and are read in place.

simplemma's own readers either take hundreds of megabytes or decode a block of words for each look-up.
"""

import mmap
from array import array
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import accumulate
from struct import Struct
from threading import Lock
from typing import Any
from zlib import crc32

import simplemma
from simplemma.strategies import DefaultDictionaryFactory

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError

# A table is each bucket's start and checksum, the end of the last bucket, then the buckets.
# A bucket is a zero, then "form \1 lemma \0" for each of its forms.
_BUCKETS = 1 << 17
_HEAD_SIZE = 8 * _BUCKETS + 4
_START_CHECKSUM_END = Struct("3I")


class Dictionary(Mapping[str, str]):
    """Forms and their lemmas. Raises ValueError for a language that simplemma lacks.

    Each look-up checks the bucket that it reads, so a damaged table is rebuilt before it gives an answer.
    """

    def __init__(self, name: str):
        self._name, self._lock = name, Lock()
        self._path = files.cache_folder() / "dictionaries" / f"{name}-{simplemma.__version__}.lemmas"
        self._seed = crc32(self._path.name.encode())
        self._table: mmap.mmap | bytes = b""
        with suppress(OSError, ValueError), self._path.open("rb") as stream:
            self._table = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        self._bucket(_BUCKETS - 1)

    def get(self, form: str, default: Any = None) -> Any:
        key = form.encode(errors="surrogatepass")
        _, found, rest = self._bucket(crc32(key) % _BUCKETS).partition(b"\0%b\1" % key)
        return rest[: rest.index(0)].decode() if found else default

    def __getitem__(self, form: str) -> str:
        if (lemma := self.get(form)) is None:
            raise KeyError(form)
        return lemma

    def __iter__(self) -> Iterator[str]:
        for bucket in map(self._bucket, range(_BUCKETS)):
            yield from (record.partition("\1")[0] for record in bucket.decode().split("\0")[1:-1])

    def __len__(self) -> int:
        return sum(self._bucket(number).count(1) for number in range(_BUCKETS))

    def _bucket(self, number: int) -> bytes:
        if bucket := self._intact_bucket(number):
            return bucket
        with self._lock:
            if not self._intact_bucket(number):
                self._table = self._build()
                # A read-only cache only costs time.
                with suppress(MtqaError), files.write_atomically(self._path) as out:
                    out.write(self._table)
        return self._intact_bucket(number)

    def _intact_bucket(self, number: int) -> bytes:
        """Empty if the bucket is damaged or missing."""
        if len(table := self._table) < _HEAD_SIZE:
            return b""
        start, checksum, end = _START_CHECKSUM_END.unpack_from(table, 8 * number)
        bucket = table[start:end]
        return bucket if crc32(bucket, self._seed ^ number) == checksum else b""

    def _build(self) -> bytes:
        buckets = [bytearray(1) for _ in range(_BUCKETS)]
        for form, lemma in DefaultDictionaryFactory(cache_max_size=0).get_dictionary(self._name).items():
            buckets[crc32(form.encode()) % _BUCKETS] += f"{form}\1{lemma}\0".encode()
        head = array("I", bytes(_HEAD_SIZE))
        head[::2] = array("I", accumulate(map(len, buckets), initial=_HEAD_SIZE))
        head[1::2] = array("I", (crc32(bucket, self._seed ^ number) for number, bucket in enumerate(buckets)))
        return b"".join([head.tobytes(), *buckets])


class Dictionaries:
    """A `DictionaryFactory` for simplemma's strategies. Threads may share it."""

    def __init__(self) -> None:
        self._open, self._lock = cache(Dictionary), Lock()

    def get_dictionary(self, lang: str) -> Dictionary:
        with self._lock:
            return self._open(lang)
