"""Lists that move to a temporary file as they grow, which keeps memory flat between passes."""

import copyreg
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import IO, Any, Generic, TypeVar, overload

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.segment import Assessment, Finding, Segment

T = TypeVar("T")

ITEMS_IN_MEMORY = 4096
BLOCK_ITEMS = 256


def _pickle_by_arguments(kind: type) -> None:
    """A frozen dataclass's own pickling goes field by field in Python, several times slower."""
    arguments = attrgetter(*(field.name for field in fields(kind)))
    copyreg.pickle(kind, lambda value: (kind, arguments(value)))


for _kind in (Segment, Finding, Assessment):
    _pickle_by_arguments(_kind)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


class Store:
    """Keeps many lists: the first few thousand items in memory, the rest in one temporary file."""

    def __init__(self, in_memory: int | None = None) -> None:
        self._room = in_memory or ITEMS_IN_MEMORY
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def keep(self, items: Iterable[T]) -> "Stored[T]":
        blocks: list[list[T] | int] = []
        count = 0
        for block in batched(items, BLOCK_ITEMS):
            count += len(block)
            self._room -= len(block)
            blocks.append(block if self._room >= 0 else self._write(block))
        return Stored(self, blocks, count)

    def read(self, offset: int) -> list[Any]:
        assert self._file
        with self._lock:
            self._file.seek(offset)
            return pickle.load(self._file)

    def _write(self, block: list[Any]) -> int:
        try:
            with self._lock:
                if self._file is None:
                    self._file = tempfile.TemporaryFile()  # noqa: SIM115
                    weakref.finalize(self, _discard, self._file)
                offset = self._file.seek(0, 2)
                pickle.dump(block, self._file, pickle.HIGHEST_PROTOCOL)
                self._file.flush()
        except OSError as error:
            message = f"cannot write a temporary file: {error.strerror}; TMPDIR chooses another folder"
            raise MtqaError(message, tempfile.gettempdir()) from error
        return offset


def _discard(file: IO[bytes]) -> None:
    # Closing the raw file skips the flush, which would fail once more on a full disk.
    getattr(file, "raw", file).close()


class Stored(Generic[T]):
    """Items in order, which can be counted, indexed and read any number of times."""

    def __init__(self, store: Store, blocks: list[list[T] | int], count: int):
        self._store, self._blocks, self._count = store, blocks, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        for block in self._blocks:
            yield from self._load(block)

    def __reduce__(self) -> tuple[type[list], tuple[list[T]]]:
        """A result that is sent to another process cannot take the temporary file along."""
        return list, (list(self),)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            load = lru_cache(maxsize=1)(lambda block: self._load(self._blocks[block]))
            return [load(place // BLOCK_ITEMS)[place % BLOCK_ITEMS] for place in range(self._count)[index]]
        block, place = divmod(range(self._count)[index], BLOCK_ITEMS)
        return self._load(self._blocks[block])[place]

    def _load(self, block: list[T] | int) -> list[T]:
        return self._store.read(block) if isinstance(block, int) else block
