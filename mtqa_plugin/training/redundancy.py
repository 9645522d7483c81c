"""Finding metrics that rank segments as another metric does."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert
from scipy.special import chdtrc
from scipy.stats import kendalltau


class Sphericity(NamedTuple):
    mauchly_w: float
    chi_square: float
    df: int
    p: float


def gammas(scores: np.ndarray) -> np.ndarray:
    """Goodman and Kruskal's gamma for each pair of columns, none of which is constant."""
    ranks = [np.unique(column, return_inverse=True)[1] for column in scores.T]
    pairs = len(scores) * (len(scores) - 1) / 2
    untied = [pairs - _tied_pairs(column) for column in ranks]
    result = np.eye(len(ranks))
    for a, b in combinations(range(len(ranks)), 2):
        # Kendall's tau-b has the same numerator, and scipy counts it without visiting every pair.
        surplus = kendalltau(ranks[a], ranks[b]).statistic * np.sqrt(untied[a] * untied[b])
        ordered_by_both = untied[a] + untied[b] - pairs + _tied_pairs(ranks[a] * len(scores) + ranks[b])
        result[a, b] = result[b, a] = np.clip(surplus / ordered_by_both, -1, 1)
    return result


def redundant(scores: np.ndarray, gamma: np.ndarray, limit: float) -> dict[int, int]:
    """Each column that orders the segments as another does, with that other, which has fewer ties."""
    kept: list[int] = []
    twins = {}
    for column in sorted(range(len(gamma)), key=lambda column: _tied_pairs(scores[:, column])):
        twin = next((other for other in kept if abs(gamma[column, other]) >= limit), None)
        if twin is None:
            kept.append(column)
        else:
            twins[column] = twin
    return twins


def mauchly(scores: np.ndarray) -> Sphericity:
    """Whether the differences between any two metrics vary equally. Undefined for collinear metrics."""
    rows, size = len(scores), scores.shape[1] - 1
    freedom = size * (size + 1) // 2 - 1
    spreads = np.linalg.eigvalsh(np.cov(scores @ helmert(size + 1).T, rowvar=False))
    if spreads[0] <= 1e-12 * spreads[-1]:
        return Sphericity(np.nan, np.nan, freedom, np.nan)
    log_w = np.log(spreads / spreads.mean()).sum()
    statistic = -(rows - 1 - (2 * size**2 + size + 2) / (6 * size)) * log_w
    return Sphericity(float(np.exp(log_w)), float(statistic), freedom, float(chdtrc(freedom, statistic)))


def _tied_pairs(values: np.ndarray) -> float:
    counts = np.unique(values, return_counts=True)[1]
    return float((counts * (counts - 1) / 2).sum())
