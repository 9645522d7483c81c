"""How much a string looks like a word of a language, by its runs of up to five letters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

import numpy as np

from mtqa_plugin import files
from mtqa_plugin.errors import MtqaError

_ORDER = 5
_FITTING_RUN = 4
_SLOT_BITS = 21
_SMOOTHING = 12.0  # How many sightings of a run outweigh what its shorter end predicts.
_GAP = " " * (_ORDER - 1)
_MIXER = np.uint32(2654435761)


class LetterModel:
    """Counts of letter runs in a hash table, which is made once from `words` and kept under `name`."""

    def __init__(self, name: str, words: Callable[[], Iterable[str]]):
        path = files.cache_folder() / "dictionaries" / f"{name}.letters"
        try:
            self._counts = np.asarray(np.memmap(path, np.float32, "r", shape=1 << _SLOT_BITS))
        except (OSError, ValueError):
            runs = _slots(_letters(words()))
            self._counts = np.asarray(
                sum(np.bincount(each, minlength=1 << _SLOT_BITS) for each in runs), "f4"
            )
            # A read-only cache only costs time.
            with suppress(MtqaError), files.write_atomically(path) as out:
                out.write(self._counts.tobytes())

    def scores(self, words: Sequence[str]) -> np.ndarray:
        """The natural logarithm of each word's probability."""
        letters = _letters(words)
        counts = [self._counts[slots] for slots in _slots(letters)]
        chance = (counts[0][1:] + 1) / (3 * counts[0][0] + 1)  # The gaps are about a third of all letters.
        for shorter, longer in pairwise(counts):
            chance = (np.minimum(longer[1:], shorter[:-1]) + _SMOOTHING * chance) / (
                shorter[:-1] + _SMOOTHING
            )
        totals = np.cumsum(np.log(chance), dtype=np.float64)
        lengths = np.fromiter(map(len, words), int, len(words))
        ends = np.cumsum(lengths + len(_GAP)) - 1  # The first space after each word, in `totals`.
        return totals[ends] - totals[ends - lengths - 1]

    def fitting(self, word: str, alphabet: str) -> Iterator[tuple[int, str, bool]]:
        """Each place and letter that makes only known runs, and whether it replaces the letter there."""
        side = _FITTING_RUN - 1
        padded = np.frombuffer(f"{_GAP[:side]}{word}{_GAP}".encode("utf-32-le"), np.uint32)
        places = np.arange(len(word) + 1)[:, None, None] + np.arange(side)
        windows = np.empty((2, len(word) + 1, len(alphabet), 2 * side + 1), np.uint32)
        windows[..., :side] = padded[places]
        windows[..., side] = np.frombuffer(alphabet.encode("utf-32-le"), np.uint32)
        windows[0, ..., side + 1 :], windows[1, ..., side + 1 :] = (
            padded[places + side],
            padded[places + side + 1],
        )
        slots = next(islice(_slots(windows.ravel()), side, None)).reshape(windows.shape)
        for replaces, at, letter in np.argwhere(self._counts[slots[..., side:]].all(axis=-1)).tolist():
            yield at, alphabet[letter], bool(replaces)


def _letters(words: Iterable[str]) -> np.ndarray:
    return np.frombuffer(f"{_GAP}{_GAP.join(words)} ".encode("utf-32-le"), np.uint32)


def _slots(letters: np.ndarray) -> Iterator[np.ndarray]:
    """For each length of run, the slot of the run that ends at each letter."""
    hashes = np.zeros_like(letters)
    for _ in range(_ORDER):
        hashes = (np.concatenate([hashes[:1], hashes[:-1]]) + letters) * _MIXER
        hashes ^= hashes >> 15
        yield hashes * _MIXER >> 32 - _SLOT_BITS
