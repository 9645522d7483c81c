"""What all measures share: their input, their shape and a little arithmetic."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from mtqa_plugin.measures.reference.text import SplitText

Scores = dict[str, np.ndarray]


class Corpus(NamedTuple):
    hypotheses: Sequence[SplitText]
    references: Sequence[Sequence[SplitText]]  # One or more for each hypothesis.

    def pairs(self) -> list[tuple[SplitText, SplitText]]:
        """Each hypothesis with each of its references."""
        return [(h, reference) for h, references in zip(*self, strict=True) for reference in references]

    def best(self, rows: np.ndarray, merit: np.ndarray) -> np.ndarray:
        """From a row for each pair, the row of each segment's first reference of the highest merit."""
        if len(rows) == len(self.hypotheses):
            return rows
        bounds = pairwise(accumulate(map(len, self.references), initial=0))
        return rows[[start + merit[start:end].argmax() for start, end in bounds]]


class Scorer(NamedTuple):
    """Measures that come from the same statistics."""

    names: tuple[str, ...]
    statistics: Callable[[Corpus], np.ndarray]  # A row a segment.
    scores: Callable[[np.ndarray], Scores]  # From rows, each a segment's or a sum of several.
    segment_scores: Callable[[np.ndarray], Scores] | None = None  # Where one segment is scored otherwise.

    def per_segment(self, statistics: np.ndarray) -> Scores:
        return (self.segment_scores or self.scores)(statistics)


def averaged(
    name: str, score: Callable[[SplitText, SplitText], float], best: Callable[..., float] = max
) -> Scorer:
    """A measure whose corpus score is the mean of its segment scores."""

    def statistics(corpus: Corpus) -> np.ndarray:
        values = [best(score(h, r) for r in references) for h, references in zip(*corpus, strict=True)]
        return with_count(np.array(values, dtype=float))

    return Scorer((name,), statistics, means([name]))


def with_count(values: np.ndarray) -> np.ndarray:
    """Add a column of ones, so that a sum of rows knows how many it holds."""
    return np.column_stack([values, np.ones(len(values))])


def means(names: Sequence[str]) -> Callable[[np.ndarray], Scores]:
    return lambda rows: dict(zip(names, ratio(rows[:, :-1], rows[:, -1:]).T, strict=True))


def sums(names: Sequence[str]) -> Callable[[np.ndarray], Scores]:
    return lambda rows: dict(zip(names, rows.T, strict=True))


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part / whole`, and 0 where the whole is 0."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole != 0)


def error_rate(edits: np.ndarray, length: np.ndarray) -> np.ndarray:
    """Edits for each reference word; against an empty reference, 1 if there is any."""
    return np.where(length > 0, ratio(edits, length), edits > 0)


def f_score(precision: np.ndarray, recall: np.ndarray, beta: float = 1) -> np.ndarray:
    return ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def spell(hypothesis: Iterable[str], reference: Iterable[str]) -> tuple[str, str]:
    """Two word lists as strings of one character a word, which slice and compare much faster."""
    letters: dict[str, str] = {}
    first, second = (
        "".join([letters.get(word) or letters.setdefault(word, chr(len(letters))) for word in words])
        for words in (hypothesis, reference)
    )
    return first, second
