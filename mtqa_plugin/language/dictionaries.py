"""simplemma's dictionaries, opened at once after their first use.

The packed form takes a tenth of the memory of the plain one. Indexing it is what takes time, so the indexed
dictionary is kept in the cache folder.
"""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from threading import Lock
from typing import Any

import simplemma
from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY
from simplemma.strategies.dictionaries.stream_dictionary_factory import StreamMap

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError


class Dictionary(Mapping[str, str]):
    """Forms and their lemmas. Recent look-ups are remembered, as several callers ask for the same word."""

    def __init__(self, packed: Mapping[str, str]):
        self._packed = packed
        self.get = lru_cache(maxsize=20_000)(packed.get)  # type: ignore[method-assign, assignment]

    def __getitem__(self, form: str) -> str:
        return self._packed[form]

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)


class Dictionaries:
    def __init__(self) -> None:
        self._loaded: dict[str, Dictionary] = {}
        self._lock = Lock()

    def get_dictionary(self, lang: str) -> Dictionary:
        if lang not in self._loaded:
            with self._lock:
                if lang not in self._loaded:
                    self._loaded[lang] = Dictionary(_open(lang))
        return self._loaded[lang]


class _DictionaryUnpickler(pickle.Unpickler):
    """Builds a dictionary and nothing else, whatever the file holds."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != (StreamMap.__module__, StreamMap.__name__):
            raise pickle.UnpicklingError(f"{module}.{name} is not a dictionary")
        return StreamMap


def _open(name: str) -> Mapping[str, str]:
    path = files.cache_folder() / "dictionaries" / f"{name}-{simplemma.__version__}.pickle"
    with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError), path.open("rb") as stream:
        if isinstance(stored := _DictionaryUnpickler(stream).load(), StreamMap):
            return stored
    packed = LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(name)
    with suppress(MtqaError), files.write_atomically(path) as out:  # A read-only cache only costs time.
        pickle.dump(packed, out)
    return packed
