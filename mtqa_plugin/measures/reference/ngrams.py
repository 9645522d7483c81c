"""Counting shared n-grams for many segments at once, by sorting instead of by dictionaries."""

from collections.abc import Sequence
from itertools import chain, count, pairwise, zip_longest

import numpy as np

# A string stands for its characters.
Symbols = Sequence[str]

_SYMBOLS_A_PASS = 30_000  # Few enough to stay in the processor's cache.


def totals(texts: Sequence[Symbols], order: int) -> np.ndarray:
    """How many n-grams each text has, for n from 1 to `order`."""
    return np.maximum(_lengths(texts)[:, None] - np.arange(order), 0)


def matches(hypotheses: Sequence[Symbols], references: Sequence[Sequence[Symbols]], order: int) -> np.ndarray:
    """Each hypothesis's n-grams, counted at most as often as in any one of its references."""
    found = np.zeros((len(hypotheses), order))
    if not hypotheses:
        return found
    # Where a segment has fewer references than others, an empty one stands in.
    columns = [hypotheses, *zip_longest(*references, fillvalue=hypotheses[0][:0])]
    sides, texts = len(columns), list(chain.from_iterable(zip(*columns, strict=True)))
    lengths = _lengths(texts)
    passes = np.cumsum(lengths + 1)[sides - 1 :: sides] // _SYMBOLS_A_PASS
    for first, end in pairwise([0, *np.flatnonzero(np.diff(passes)) + 1, len(hypotheses)]):
        own = slice(first * sides, end * sides)
        found[first:end] = _matches(texts[own], lengths[own], sides, order)
    return found


def _lengths(texts: Sequence[Symbols]) -> np.ndarray:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def _numbers(texts: Sequence[Symbols], size: int) -> np.ndarray:
    """All symbols in one row, equal ones as equal numbers."""
    if isinstance(texts[0], str):
        joined = "".join(map(str, texts))
        return np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    seen: dict[str, int] = {}
    return np.fromiter(map(seen.setdefault, chain.from_iterable(texts), count()), np.int64, size)


def _matches(texts: Sequence[Symbols], lengths: np.ndarray, sides: int, order: int) -> np.ndarray:
    """`texts` holds each segment's hypothesis and then its references, `sides` texts in all."""
    segments = len(texts) // sides
    found = np.zeros((segments, order))
    size = int(lengths.sum())
    symbols = _numbers(texts, size)
    segment_at, side_at = (np.repeat(part, lengths) for part in np.divmod(np.arange(len(texts)), sides))
    has_next = np.ones(size, bool)
    has_next[np.cumsum(lengths)[lengths > 0] - 1] = False
    symbol_bits, place_bits = int(symbols.max(initial=0)).bit_length(), size.bit_length()

    # An n-gram is its last symbol and the number of the (n-1)-gram before it, which implies the segment.
    place, prefix = np.arange(size), segment_at
    for n in range(order):
        if not len(place):
            break
        keys = np.sort((prefix << symbol_bits | symbols[place]) << place_bits | place)
        place, grams = keys & ((1 << place_bits) - 1), keys >> place_bits
        is_first = np.concatenate([[True], grams[1:] != grams[:-1]])
        gram = np.cumsum(is_first) - 1
        kinds = int(gram[-1]) + 1
        counts = np.bincount(side_at[place] * kinds + gram, minlength=sides * kinds).reshape(sides, kinds)
        shared = np.minimum(counts[0], counts[1:].max(axis=0))
        found[:, n] = np.bincount(segment_at[place[np.flatnonzero(is_first)]], shared, segments)
        # Only a shared n-gram can start a longer shared one.
        going_on = np.flatnonzero((shared > 0)[gram] & has_next[place])
        place, prefix = place[going_on] + 1, gram[going_on]
    return found
