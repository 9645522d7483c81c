"""NIST (Doddington 2002), with the values of NLTK."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from mtqa_plugin.measures.reference.corpus import Corpus, Scorer, Scores, ratio
from mtqa_plugin.measures.reference.text import SplitText

_ORDER = 5
# Halves the score of a translation that has two thirds of the reference's length.
_BREVITY = math.log(0.5) / math.log(1.5) ** 2

Gram = tuple[str, ...]


def _grams(tokens: list[str], order: int) -> Iterable[Gram]:
    return zip(*[tokens[start:] for start in range(order)], strict=False)


def frequencies(references: Iterable[SplitText]) -> Counter[Gram]:
    """How often each n-gram occurs; the empty one counts the tokens."""
    counts: Counter[Gram] = Counter()
    for reference in references:
        counts[()] += len(reference.tokens)
        for order in range(1, _ORDER + 1):
            counts.update(_grams(reference.tokens, order))
    return counts


def statistics(corpus: Corpus, counts: Counter[Gram] | None = None) -> np.ndarray:
    """Columns: information shared by order, n-grams by order, and the two lengths.

    Without the `counts` of a whole test set, a segment's own references weigh its n-grams.
    """
    rows = np.zeros((len(corpus.hypotheses), 2 * _ORDER + 2))
    for row, hypothesis, references in zip(rows, *corpus, strict=True):
        known = counts or frequencies(references)
        for order in range(1, _ORDER + 1):
            given = Counter(_grams(hypothesis.tokens, order))
            information, length = max(
                (_information(given & Counter(_grams(reference.tokens, order)), known), len(reference.tokens))
                for reference in references
            )
            row[order - 1], row[_ORDER + order - 1] = information, given.total()
            row[-1] += length
        row[-2] = _ORDER * len(hypothesis.tokens)
    return rows


def _information(shared: Counter[Gram], known: Counter[Gram]) -> float:
    return sum(times * math.log(known[gram[:-1]] / known[gram], 2) for gram, times in shared.items())


def _scores(rows: np.ndarray) -> Scores:
    length_ratio = np.clip(ratio(rows[:, -2], rows[:, -1]), 1e-9, 1)
    information = ratio(rows[:, :_ORDER], rows[:, _ORDER : 2 * _ORDER]).sum(axis=1)
    return {"nist": information * np.exp(_BREVITY * np.log(length_ratio) ** 2)}


SCORER = Scorer(("nist",), statistics, _scores)
