"""Errors by kind, from an alignment of lemmas, after Popović and Ney (2011).

A shared lemma in another form is an inflection error, and in another place an order error. Between aligned
words, leftovers on both sides pair up as lexical errors, and the rest are extra or missing. A form that the
lemmatiser gets wrong counts as lexical.
"""

from collections import defaultdict, deque
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from mtqa_plugin.measures.reference.corpus import Corpus, Scorer, spell, sums
from mtqa_plugin.measures.reference.text import SplitText

_KINDS = ("inflection", "order", "missing", "extra", "lexical")
_NAMES = tuple(f"{kind}-errors" for kind in _KINDS)


class WordError(NamedTuple):
    kind: str
    given: int | None  # The word's place in the hypothesis.
    wanted: int | None  # The word's place in the reference.


def find_errors(hypothesis: SplitText, reference: SplitText) -> list[WordError]:
    """A word that both moved and changed its form is two errors."""
    blocks = LCSseq.editops(*spell(hypothesis.lemmas, reference.lemmas)).as_matching_blocks()
    in_order: dict[int, int] = {}
    gaps = []
    i = j = 0
    for block in blocks:
        gaps.append((range(i, block.a), range(j, block.b)))
        i, j = block.a + block.size, block.b + block.size
        in_order.update(zip(range(block.a, i), range(block.b, j), strict=True))

    moved = _pair_moved(hypothesis, reference, in_order)
    errors = [WordError("order", i, j) for i, j in moved.items()]
    errors += [
        WordError("inflection", i, j)
        for i, j in (in_order | moved).items()
        if hypothesis.words[i] != reference.words[j]
    ]
    found = set(moved.values())
    for given_gap, wanted_gap in gaps:
        given, wanted = [i for i in given_gap if i not in moved], [j for j in wanted_gap if j not in found]
        errors += [WordError("lexical", i, j) for i, j in zip(given, wanted, strict=False)]
        errors += [WordError("extra", i, None) for i in given[len(wanted) :]]
        errors += [WordError("missing", None, j) for j in wanted[len(given) :]]
    return errors


def _pair_moved(hypothesis: SplitText, reference: SplitText, in_order: dict[int, int]) -> dict[int, int]:
    """Pair the words that are left over: equal forms first, then equal lemmas."""
    moved: dict[int, int] = {}
    for given, wanted in ((hypothesis.words, reference.words), (hypothesis.lemmas, reference.lemmas)):
        taken = {*in_order.values(), *moved.values()}
        free: dict[str, deque[int]] = defaultdict(deque)
        for j, word in enumerate(wanted):
            if j not in taken:
                free[word].append(j)
        for i, word in enumerate(given):
            if i not in in_order and i not in moved and free.get(word):
                moved[i] = free[word].popleft()
    return moved


def _statistics(corpus: Corpus) -> np.ndarray:
    found = ([error.kind for error in find_errors(*pair)] for pair in corpus.pairs())
    rows = np.array([[kinds.count(kind) for kind in _KINDS] for kinds in found], float)
    rows = rows.reshape(-1, len(_KINDS))
    return corpus.best(rows, -rows.sum(axis=1))


SCORER = Scorer(_NAMES, _statistics, sums(_NAMES))
