"""chrF and chrF++ (Popović 2015, 2017), with the values of sacrebleu."""

import re
import string
from collections.abc import Callable, Sequence

import numpy as np

from mtqa_plugin.measures.reference import ngrams
from mtqa_plugin.measures.reference.corpus import Corpus, Scorer, Scores, f_score, ratio
from mtqa_plugin.measures.reference.text import SplitText

_LETTER_ORDER, _WORD_ORDER, _BETA = 6, 2, 2
_MARKS = re.escape(string.punctuation)
# One mark comes off a word: its last character, or else its first.
_LOOSE_MARK = re.compile(rf"([{_MARKS}](?:(?!\S)|(?<!\S.)(?=\S*[^\s{_MARKS}](?!\S))))")


def _letters(text: SplitText) -> str:
    return "".join(text.raw.split())


def _words(text: SplitText) -> list[str]:
    return " ".join(_LOOSE_MARK.split(text.raw)).split()


def _count(
    pairs: Sequence[tuple[SplitText, SplitText]], split: Callable[[SplitText], ngrams.Symbols], order: int
) -> np.ndarray:
    """For each pair and order: the n-grams that are shared, the hypothesis's and the reference's."""
    hypotheses, references = [split(pair[0]) for pair in pairs], [split(pair[1]) for pair in pairs]
    found = ngrams.matches(hypotheses, [(reference,) for reference in references], order)
    wanted = ngrams.totals(references, order)
    return np.stack([found, ngrams.totals(hypotheses, order) * (wanted > 0), wanted], axis=2)


def _score(rows: np.ndarray) -> np.ndarray:
    found, given, wanted = rows[:, 0::3], rows[:, 1::3], rows[:, 2::3]
    orders = ((given > 0) & (wanted > 0)).sum(axis=1)
    precision, recall = (ratio(ratio(found, total).sum(axis=1), orders) for total in (given, wanted))
    return f_score(precision, recall, _BETA)


def _statistics(corpus: Corpus) -> np.ndarray:
    """chrF's columns, then those of chrF++, since the two may choose different references."""
    pairs = corpus.pairs()
    letters = _count(pairs, _letters, _LETTER_ORDER).reshape(-1, 3 * _LETTER_ORDER)
    both = np.hstack([letters, _count(pairs, _words, _WORD_ORDER).reshape(-1, 3 * _WORD_ORDER)])
    return np.hstack([corpus.best(rows, _score(rows)) for rows in (letters, both)])


def _scores(rows: np.ndarray) -> Scores:
    return {"chrf": _score(rows[:, : 3 * _LETTER_ORDER]), "chrf++": _score(rows[:, 3 * _LETTER_ORDER :])}


SCORER = Scorer(("chrf", "chrf++"), _statistics, _scores)
