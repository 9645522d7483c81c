"""The best monotone pairing of two lists of sentences, by dynamic programming in a band."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

# How many source and target sentences a bead takes. The last must be the one that takes no source.
SHAPES = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (1, 0), (0, 1))
LONGEST = 3
HALF_BAND = 300
MAX_HALF_BAND = 4_800


class Bead(NamedTuple):
    source: range
    target: range


@dataclass(frozen=True)
class Weights:
    """The score of a bead (a group of sentences paired with another), in units of log probability."""

    length: float  # Lost for each standard deviation by which the lengths differ.
    merge: float  # Lost for each sentence beyond the first on a side.
    gap: float  # Lost for a sentence without a partner.
    similarity: float = 0.0  # Gained for each unit of cosine above `unrelated`.
    unrelated: float = 0.0


BY_LENGTH = Weights(length=1.0, merge=2.0, gap=2.0)
BY_MEANING = Weights(length=1.0, merge=1.5, gap=1.5, similarity=30.0, unrelated=0.2)
LENGTH_VARIANCE = 6.8  # Per character, from Gale and Church (1993).


class SentenceSums:
    """One text's lengths and vectors. Row k sums the k + 1 sentences that end just before a position."""

    def __init__(self, lengths: Sequence[int], vectors: np.ndarray | None = None):
        self.count = len(lengths)
        self.offsets = np.concatenate([[0.0], np.cumsum(lengths)])
        ends = np.arange(self.count + 1)
        self.lengths = np.stack([self.offsets - self.offsets[np.maximum(ends - k, 0)] for k in (1, 2, 3)])
        self.vectors: np.ndarray | None = None
        self.norms = np.ones_like(self.lengths)
        if vectors is not None:
            self.vectors = np.vstack([np.zeros((LONGEST, vectors.shape[1]), np.float32), vectors])
            total, norms = np.zeros_like(self.vectors[LONGEST - 1 :]), []
            for k in range(LONGEST):
                total += self.vectors[LONGEST - 1 - k : len(self.vectors) - k]
                norms.append(np.linalg.norm(total, axis=1) + 1e-9)
            self.norms = np.stack(norms)


def find_beads(source: SentenceSums, target: SentenceSums, weights: Weights) -> list[Bead]:
    """Beads that cover both texts in order. The band widens while the best path strays towards its edge."""
    ratio = (target.offsets[-1] or 1) / (source.offsets[-1] or 1)
    guide = np.searchsorted(target.offsets, source.offsets * ratio).clip(max=target.count)
    guide[-1] = target.count
    half_band = HALF_BAND
    while True:
        beads = _best_path(source, target, weights, ratio, guide, half_band)
        drift = max((abs(bead.target.stop - guide[bead.source.stop]) for bead in beads), default=0)
        if drift < half_band * 0.6 or half_band >= min(MAX_HALF_BAND, target.count):
            break
        half_band *= 2
    # A missing chapter skews the ratio of the whole texts; that of the paired sentences is sound.
    pairs = [bead for bead in beads if len(bead.source) == len(bead.target)]
    if not pairs:
        return beads
    paired_ratio = sum(target.lengths[0, b.target.stop] for b in pairs) / sum(
        source.lengths[0, b.source.stop] for b in pairs
    )
    if abs(paired_ratio / ratio - 1) < 0.03:
        return beads
    return _best_path(source, target, weights, paired_ratio, guide, half_band)


def _best_path(
    source: SentenceSums,
    target: SentenceSums,
    weights: Weights,
    ratio: float,
    guide: np.ndarray,
    half_band: int,
) -> list[Bead]:
    # Each row's band reaches the next row's guide, so the rows always connect.
    starts = np.maximum(guide - half_band, 0)
    stops = np.minimum(np.append(guide[1:], target.count) + half_band, target.count) + 1
    starts[0] = 0
    # Whole rows in a ring, shifted by LONGEST, so that a step from outside the band finds -inf.
    scores = np.full((LONGEST + 1, LONGEST + target.count + 1), -np.inf)
    choices = []
    for row, (start, stop) in enumerate(zip(starts.tolist(), stops.tolist(), strict=True)):
        options = _gains(source, target, weights, ratio, row, start, stop)
        for option, (taken, given) in zip(options, SHAPES, strict=False):
            option += scores[(row - taken) % len(scores), LONGEST + start - given : LONGEST + stop - given]
        best, choice = options.max(axis=0), options.argmax(axis=0).astype(np.int8)
        if row == 0:
            best[0] = 0.0
        # Target gaps chain within the row; a running maximum settles them all at once.
        ramp = weights.gap * np.arange(stop - start)
        reached = np.maximum.accumulate(best + ramp)
        choice[reached > best + ramp] = len(SHAPES) - 1
        current = scores[row % len(scores)]
        if row >= len(scores):
            current[LONGEST + starts[row - len(scores)] : LONGEST + stops[row - len(scores)]] = -np.inf
        current[LONGEST + start : LONGEST + stop] = reached - ramp
        choices.append(choice)

    beads, row, column = [], source.count, target.count
    while row or column:
        taken, given = SHAPES[choices[row][column - starts[row]]]
        beads.append(Bead(range(row - taken, row), range(column - given, column)))
        row, column = row - taken, column - given
    return beads[::-1]


_TAKEN, _GIVEN = (np.array(SHAPES[:-2]) - 1).T


def _gains(
    source: SentenceSums,
    target: SentenceSums,
    weights: Weights,
    ratio: float,
    row: int,
    start: int,
    stop: int,
) -> np.ndarray:
    """The gain of each shape but the target gap, for beads that end at `row` and each column of the band."""
    # Measured in the characters of the wordier language, so that one variance serves Chinese too.
    ours = source.lengths[_TAKEN, row, None] * max(ratio, 1)
    theirs = target.lengths[_GIVEN, start:stop] * max(1 / ratio, 1)
    deviation = np.abs(ours - theirs) / np.sqrt(LENGTH_VARIANCE * (ours + theirs + 1) / 2)
    gains = np.full((len(SHAPES) - 1, stop - start), -weights.gap)
    gains[:-1] = -weights.length * deviation - weights.merge * (_TAKEN + _GIVEN)[:, None]
    if source.vectors is not None and target.vectors is not None:
        merged = np.cumsum(source.vectors[row : row + LONGEST][::-1], axis=0)
        dots = merged @ target.vectors[start : stop + LONGEST - 1].T
        spans = np.cumsum([dots[:, k : k + stop - start] for k in reversed(range(LONGEST))], axis=0)
        cosines = spans[_GIVEN, _TAKEN] / (source.norms[_TAKEN, row, None] * target.norms[_GIVEN, start:stop])
        gains[:-1] += weights.similarity * (cosines - weights.unrelated)
    return gains
