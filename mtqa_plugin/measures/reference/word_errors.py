"""WER, WIL and WIP with the values of jiwer; PER (Tillmann et al. 1997); CDER (Leusch et al. 2006)."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Levenshtein

from mtqa_plugin.measures.reference.corpus import Corpus, Scorer, Scores, error_rate, ratio, spell
from mtqa_plugin.measures.reference.edit_distance import places_of

_RATES = ("wer", "per", "cder")


def cover_distance(hypothesis: str, reference: str) -> int:
    """The fewest edits and jumps that read off the reference from the hypothesis, start to end.

    A jump costs 1, so no place costs more than 1 above the cheapest: it is enough to know the
    cheapest places, which are the bits of one number.
    """
    places, end = places_of(hypothesis), 1 << len(hypothesis)
    cost, cheapest = 0, 1
    for word in reference:
        before = places.get(word, 0)
        if cheapest & before:
            cheapest = (cheapest & before) << 1
        else:
            cost += 1
            cheapest = (cheapest | (cheapest | before) << 1) & (2 * end - 1)
    return cost + (not cheapest & end)


def _count(hypothesis: str, reference: str) -> tuple[int, ...]:
    edits = Levenshtein.editops(reference, hypothesis).as_list()
    hits = len(reference) - sum(edit[0] != "insert" for edit in edits)
    unordered = max(len(hypothesis), len(reference)) - (Counter(hypothesis) & Counter(reference)).total()
    jumping = cover_distance(hypothesis, reference)
    return len(edits), unordered, jumping, hits, len(hypothesis), len(reference)


def _statistics(corpus: Corpus) -> np.ndarray:
    """Edits and length for each rate, then hits and both lengths; each from its best reference."""
    rows = np.array([_count(*spell(h.pieces, r.pieces)) for h, r in corpus.pairs()], float).reshape(-1, 6)
    rates = [corpus.best(rows[:, [n, -1]], -error_rate(rows[:, n], rows[:, -1])) for n in range(len(_RATES))]
    return np.hstack([*rates, corpus.best(rows[:, -3:], _preserved(rows))])


def _preserved(rows: np.ndarray) -> np.ndarray:
    hits, given, wanted = rows[:, -3:].T
    return np.where(given + wanted > 0, ratio(hits**2, given * wanted), 1)


def _scores(rows: np.ndarray) -> Scores:
    rates = {name: error_rate(rows[:, 2 * n], rows[:, 2 * n + 1]) for n, name in enumerate(_RATES)}
    return {**rates, "wip": _preserved(rows), "wil": 1 - _preserved(rows)}


SCORER = Scorer((*_RATES, "wip", "wil"), _statistics, _scores)
