"""Which segments the model flags: by a threshold, or within a budget of words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mtqa_plugin.engine.scorer import Score
from mtqa_plugin.segment import OUTCOMES


class BudgetItem(NamedTuple):
    """What a budget needs to know of a scored segment."""

    language: str
    words: int
    risk: float  # Per word.
    certain: bool  # It has a finding, and so is read whatever its risk.
    open_to_guess: bool


def over_threshold(score: Score, thresholds: Mapping[str, float] | None) -> list[str]:
    """The outcomes that flag the segment. A user's threshold for any error replaces the model's own."""
    own = [outcome for outcome, over in zip(OUTCOMES, score.over_threshold, strict=True) if over]
    if not thresholds:
        return own
    given = [o for o, limit in thresholds.items() if score.probabilities[OUTCOMES.index(o)][0] >= limit]
    return given if "any" in thresholds else given + [outcome for outcome in own if outcome not in thresholds]


class Budget:
    """The segments with most risk per word, up to a share of each language's words, findings counted in.

    Risks are rounded, so their histogram is small however long the document is.
    """

    def __init__(self, share: float, items: Iterable[BudgetItem]):
        left: dict[str, float] = defaultdict(float)
        by_risk: dict[str, Counter[float]] = defaultdict(Counter)
        for item in items:
            left[item.language] += share * item.words
            if item.certain:
                left[item.language] -= item.words
            elif item.open_to_guess:
                by_risk[item.language][item.risk] += item.words
        self._lowest: dict[str, float] = {}
        self._left_at_lowest: dict[str, float] = {}
        for language, words in left.items():
            self._lowest[language] = 0.0
            for risk in sorted(by_risk[language], reverse=True):
                if by_risk[language][risk] > words + 1e-6:
                    self._lowest[language] = risk
                    break
                words -= by_risk[language][risk] if risk else 0
            self._left_at_lowest[language] = words + 1e-6

    def admits(self, item: BudgetItem) -> bool:
        """Ask once for each item, in document order: of equal risks, the earlier segment is taken."""
        lowest = self._lowest[item.language]
        if item.risk != lowest or item.certain or not item.open_to_guess:
            return item.open_to_guess and item.risk > lowest
        self._left_at_lowest[item.language] -= item.words
        return self._left_at_lowest[item.language] >= 0
