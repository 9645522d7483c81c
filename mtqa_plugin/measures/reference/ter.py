"""TER (Snover et al. 2006), with the values of sacrebleu, and with weighted words for TERm."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from mtqa_plugin.measures.reference.corpus import Corpus, Scorer, error_rate, spell
from mtqa_plugin.measures.reference.edit_distance import Aligner, Alignment
from mtqa_plugin.measures.reference.text import SplitText

# Tercom's limits, and sacrebleu's bound on the search. The values depend on all three.
_LONGEST_SHIFT, _FARTHEST_SHIFT, _MOST_TRIALS = 10, 50, 1000

# Minus its length, its start and its destination: of two equally good shifts the lesser wins.
Shift = tuple[int, int, int]


def count_edits(hypothesis: SplitText, reference: SplitText, weights: Sequence[int] | None = None) -> int:
    """Edits and shifts, where `weights` are the costs of getting each reference word wrong."""
    given, wanted = spell(map(str.lower, hypothesis.pieces), map(str.lower, reference.pieces))
    if given == wanted:
        return 0
    if not given or not wanted:
        return len(given) + (sum(weights) if weights else len(wanted))
    aligner = Aligner(len(given), wanted, weights)
    alignment = aligner.align(given)
    shifts = trials = 0
    while candidates := _shifts(given, wanted, alignment, _MOST_TRIALS - trials):
        trials += len(candidates)
        better = trials < _MOST_TRIALS and _best_shift(given, candidates, aligner, alignment.cost)
        if not better:
            break
        given, alignment = better
        shifts += 1
    return shifts + alignment.cost


def _shifts(given: str, wanted: str, alignment: Alignment, enough: int) -> list[Shift]:
    """Moves of a phrase that is wrong where it stands to a place where the reference lacks it."""
    _, after, wrong_given, wrong_wanted = alignment
    shifts: list[Shift] = []
    for start, word in enumerate(given):
        wrong_here = wrong_given >> start
        if not wrong_here:
            break
        last = start + _FARTHEST_SHIFT + 1
        place = wanted.find(word, start - _FARTHEST_SHIFT if start > _FARTHEST_SHIFT else 0, last)
        while place >= 0:
            # A phrase may not reach the word that its place in the reference is aligned with.
            reach = after[place + 1] - start - 1
            if reach:
                wrong_there = wrong_wanted >> place
                longest = min(len(given) - start, len(wanted) - place, _LONGEST_SHIFT)
                for length in range(1, (reach if 0 < reach < longest else longest) + 1):
                    if given[start + length - 1] != wanted[place + length - 1]:
                        break
                    phrase = (1 << length) - 1
                    if wrong_here & phrase and wrong_there & phrase:
                        shifts += [(-length, start, to) for to in set(after[place : place + length + 1])]
            place = wanted.find(word, place + 1, last)
        if len(shifts) >= enough:
            break
    return shifts


def _apply(given: str, shift: Shift) -> str:
    length, start, to = -shift[0], shift[1], shift[2]
    rest = given[:start] + given[start + length :]
    if to > start + length:
        to -= length
    return rest[:to] + given[start : start + length] + rest[to:]


def _best_shift(given: str, shifts: list[Shift], aligner: Aligner, cost: int) -> tuple[str, Alignment] | None:
    """The reordering that costs least, if it costs less than `cost`."""
    # The plain distance is a lower bound of the cost, and nearly always equal to it.
    bounded = [
        (bound, shift, moved)
        for shift in set(shifts)
        if (bound := Levenshtein.distance(moved := _apply(given, shift), aligner.reference)) < cost
    ]
    if not bounded:
        return None
    best = min(bounded)[2]
    if alignment := aligner.align_quickly(best):
        return best, alignment
    costs = aligner.costs([moved for _, _, moved in bounded])
    least, _, best = min((real, shift, moved) for real, (_, shift, moved) in zip(costs, bounded, strict=True))
    return (best, aligner.align(best)) if least < cost else None


def _statistics(corpus: Corpus) -> np.ndarray:
    """The fewest edits to any reference, and the references' mean length."""
    rows = [
        (min([count_edits(hypothesis, r) for r in own]), sum([len(r.pieces) for r in own]) / len(own))
        for hypothesis, own in zip(*corpus, strict=True)
    ]
    return np.array(rows, float).reshape(-1, 2)


SCORER = Scorer(("ter",), _statistics, lambda rows: {"ter": error_rate(rows[:, 0], rows[:, 1])})
