"""How well scores put segments with errors above those without."""

import numpy as np


class Ranking:
    """Scores sorted once, so that the AUC of each resample takes one pass."""

    def __init__(self, cases: np.ndarray, scores: np.ndarray) -> None:
        self.cases = cases > 0
        self.levels = np.unique(scores, return_inverse=True)[1]

    def auc(self, counts: np.ndarray | float = 1.0) -> float:
        """The chance that a case outranks a sound segment, a tie counting half; NaN without both."""
        cases = np.bincount(self.levels, self.cases * counts)
        sound = np.bincount(self.levels, ~self.cases * counts)
        pairs = cases.sum() * sound.sum()
        return float(cases @ (np.cumsum(sound) - sound / 2) / pairs) if pairs else np.nan


def auc(cases: np.ndarray, scores: np.ndarray) -> float:
    return Ranking(cases, scores).auc()


def somers_d(cases: np.ndarray, scores: np.ndarray) -> float:
    return 2 * auc(cases, scores) - 1
