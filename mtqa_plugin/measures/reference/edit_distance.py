"""Word edit distance with the alignment that TER's search for shifts starts from.

Sentences are strings of one character a word. A table has a row for each prefix of the hypothesis
and a column for each prefix of the reference.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

_BEAM = 25
_OUTSIDE = 10**8


class Alignment(NamedTuple):
    cost: int
    after: list[int]  # How many hypothesis words are used up with each reference prefix.
    wrong_given: int  # A bit for each hypothesis word that does not match.
    wrong_wanted: int  # The same for the reference.


def places_of(sentence: str) -> dict[str, int]:
    """For each word, a bit for every place where it stands."""
    places: dict[str, int] = {}
    for place, word in enumerate(sentence):
        places[word] = places.get(word, 0) | 1 << place
    return places


class Aligner:
    """Aligns reorderings of one hypothesis with a reference, within sacrebleu's beam.

    `weights` are the costs of supplying each reference word, by insertion or by substitution.
    """

    def __init__(self, length: int, reference: str, weights: Sequence[int] | None = None) -> None:
        self.reference, self.weights = reference, weights
        self._places = places_of(reference)
        self._slope = len(reference) / length
        self._beam = math.ceil(self._slope / 2 + _BEAM) if self._slope / 2 > _BEAM else _BEAM

    def align(self, hypothesis: str) -> Alignment:
        return self.align_quickly(hypothesis) or self._align_by_table(hypothesis)

    def align_quickly(self, hypothesis: str) -> Alignment | None:
        """By Myers's bit vectors. None where weights or the beam call for the whole table."""
        if self.weights:
            return None
        reference, places = self.reference, self._places
        rising = everywhere = (1 << len(reference)) - 1
        falling = 0
        rows = []
        for word in hypothesis:
            equal = places.get(word, 0) | falling
            as_diagonal = (((equal & rising) + rising) ^ rising) | equal
            above_less = falling | ~(as_diagonal | rising)
            rows.append((as_diagonal, above_less))
            above_less = above_less << 1 | 1
            rising = ((as_diagonal & rising) << 1 | ~(as_diagonal | above_less)) & everywhere
            falling = as_diagonal & above_less & everywhere

        i, j = len(hypothesis), len(reference)
        slope, beam, has_edges = self._slope, self._beam, j >= _BEAM
        after, cost, wrong_given, wrong_wanted = [0] * (j + 1), 0, 0, 0
        while i and j:
            if has_edges and not -beam <= j - int(i * slope) < beam:
                return None
            if hypothesis[i - 1] == reference[j - 1]:
                after[j] = i
                i, j = i - 1, j - 1
                continue
            cost += 1
            as_diagonal, above_less = rows[i - 1]
            bit = 1 << (j - 1)
            if as_diagonal & above_less & bit:
                i -= 1
                wrong_given |= 1 << i
                continue
            after[j] = i
            j -= 1
            wrong_wanted |= bit
            if not as_diagonal & bit:
                i -= 1
                wrong_given |= 1 << i
        if int(i * slope) > beam:
            return None
        return Alignment(cost + i + j, after, wrong_given | ((1 << i) - 1), wrong_wanted | ((1 << j) - 1))

    def costs(self, hypotheses: Sequence[str]) -> list[int]:
        _, last = deque(self._bands(hypotheses), maxlen=1)[0]
        return last[:, -1].tolist()

    def _bands(self, hypotheses: Sequence[str]) -> Iterator[tuple[int, np.ndarray]]:
        """The tables of several hypotheses side by side: where each row's beam starts, and its cells."""
        wanted = _numbers(self.reference)
        weights = np.array(self.weights or [1] * len(wanted), np.int32)
        inserted = np.concatenate([[0], np.cumsum(weights)]).astype(np.int32)
        row = np.tile(inserted, (len(hypotheses), 1))
        yield 0, row.copy()
        filled = slice(None)
        for i, words in enumerate(_numbers("".join(hypotheses)).reshape(len(hypotheses), -1).T, 1):
            centre = int(i * self._slope)
            start, end = max(centre - self._beam, 0), min(centre + self._beam, len(inserted))
            before = slice(max(start - 1, 0), end - 1)
            band = row[:, start:end] + 1
            changed = row[:, before] + weights[before] * (words[:, None] != wanted[before])
            with_diagonal = band[:, before.start + 1 - start :]
            np.minimum(with_diagonal, changed, out=with_diagonal)
            band = np.minimum.accumulate(band - inserted[start:end], axis=1) + inserted[start:end]
            row[:, filled] = _OUTSIDE
            filled = slice(start, end)
            row[:, filled] = band
            yield start, band

    def _align_by_table(self, hypothesis: str) -> Alignment:
        table = [(start, band[0].tolist()) for start, band in self._bands([hypothesis])]

        def cell(i: int, j: int) -> int:
            start, band = table[i]
            return band[j - start] if 0 <= j - start < len(band) else _OUTSIDE

        i, j = len(hypothesis), len(self.reference)
        after, wrong_given, wrong_wanted = [0] * (j + 1), (1 << i) - 1, (1 << j) - 1
        while i and j:
            differs = hypothesis[i - 1] != self.reference[j - 1]
            change = differs * (self.weights[j - 1] if self.weights else 1)
            if cell(i, j) == cell(i - 1, j - 1) + change:
                after[j] = i
                i, j = i - 1, j - 1
                if not differs:
                    wrong_given, wrong_wanted = wrong_given ^ 1 << i, wrong_wanted ^ 1 << j
            elif cell(i, j) == cell(i - 1, j) + 1:
                i -= 1
            else:
                after[j] = i
                j -= 1
        return Alignment(table[-1][1][-1], after, wrong_given, wrong_wanted)


def _numbers(sentence: str) -> np.ndarray:
    return np.fromiter(map(ord, sentence), np.int32, len(sentence))
