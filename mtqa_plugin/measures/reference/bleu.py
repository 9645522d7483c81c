"""BLEU (Papineni et al. 2002), with the values of sacrebleu.

`bleu-1` to `bleu-4` are unsmoothed, and their `-smooth` forms add one. One segment's BLEU uses only the
orders that it is long enough for, as `sentence_bleu` does.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mtqa_plugin.measures.reference import ngrams
from mtqa_plugin.measures.reference.corpus import Corpus, Scorer, Scores, ratio

ORDER = 4


def count(hypotheses: Sequence[list[str]], references: Sequence[Sequence[list[str]]]) -> np.ndarray:
    """Columns: matches by order, the hypothesis's n-grams by order, the closest reference length."""
    closest = [
        len(own[0])
        if len(own) == 1
        else min([(abs(len(reference) - len(hypothesis)), len(reference)) for reference in own])[1]
        for hypothesis, own in zip(hypotheses, references, strict=True)
    ]
    found = ngrams.matches(hypotheses, references, ORDER)
    return np.column_stack([found, ngrams.totals(hypotheses, ORDER), closest])


def unsmoothed(rows: np.ndarray, order: int) -> np.ndarray:
    return _combine(rows, ratio(rows[:, :order], rows[:, ORDER : ORDER + order]), order)


def add_one(rows: np.ndarray, order: int) -> np.ndarray:
    """Smoothed as by Lin and Och (2004), who leave single words alone."""
    extra = np.arange(order) > 0
    return _combine(rows, ratio(rows[:, :order] + extra, rows[:, ORDER : ORDER + order] + extra), order)


def _standard(rows: np.ndarray, effective_order: bool) -> np.ndarray:
    """The first order without a match gets half of one, the next a quarter, and so on."""
    found, total = rows[:, :ORDER], rows[:, ORDER : 2 * ORDER]
    precisions = ratio(np.where(found > 0, found, 0.5 ** np.cumsum(found == 0, axis=1)), total)
    if not effective_order:
        return _combine(rows, precisions, ORDER)
    return _combine(rows, np.where(total > 0, precisions, 1), np.maximum((total > 0).sum(axis=1), 1))


def _combine(rows: np.ndarray, precisions: np.ndarray, orders: int | np.ndarray) -> np.ndarray:
    brevity = np.exp(np.minimum(1 - ratio(rows[:, -1], rows[:, ORDER]), 0))
    return (rows[:, 0] > 0) * brevity * precisions.prod(axis=1) ** (1 / orders)


def _statistics(corpus: Corpus) -> np.ndarray:
    references = [[reference.tokens for reference in own] for own in corpus.references]
    return count([hypothesis.tokens for hypothesis in corpus.hypotheses], references)


_VARIANTS = {
    **{f"bleu-{n}": partial(unsmoothed, order=n) for n in range(1, ORDER + 1)},
    **{f"bleu-{n}-smooth": partial(add_one, order=n) for n in range(2, ORDER + 1)},
}


def _scores(rows: np.ndarray, effective_order: bool = False) -> Scores:
    variants = {name: variant(rows) for name, variant in _VARIANTS.items()}
    return {"bleu": _standard(rows, effective_order), **variants}


SCORER = Scorer(("bleu", *_VARIANTS), _statistics, _scores, partial(_scores, effective_order=True))
