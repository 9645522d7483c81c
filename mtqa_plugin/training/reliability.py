"""Whether a group of metrics measures one thing, and which of them do not belong.

Alpha is Cronbach's. It depends on units, and the standardised one does not. Item-total correlation and the
figures "if deleted" are about the sum of the other metrics; squared multiple R comes from regressing a
metric on them. Mauchly's test, on orthonormal contrasts, is only reported.

A metric is unreliable if it fails four ways: its item-total correlation is below the average correlation,
its R² and its entropy are below their averages, and alpha rises without it. On the paper's Tables 3 and 4
that drops NIST and Comet, as the paper does. The paper gives no formula for entropy, so ours is a reading
whose values cannot be compared with the paper's.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import entr
from scipy.stats import rankdata

from mtqa_plugin.reports.statistics.figures import MetricFigures, ScaleFigures, failed_indicators

GRADES = 5
MIN_METRICS = 3  # With fewer, leaving one out leaves nothing to compare.


def is_unreliable(item: MetricFigures, summary: ScaleFigures) -> bool:
    """The paper's rule: a metric goes only when it fails on all four indicators."""
    return len(failed_indicators(item, summary)) == 4


def analyse(scores: np.ndarray, names: Sequence[str]) -> tuple[ScaleFigures, list[MetricFigures]]:
    """`scores` has a row a segment and a column a metric; all point the same way, and none is constant."""
    count = len(names)
    covariance, correlation = np.cov(scores, rowvar=False), np.corrcoef(scores, rowvar=False)
    means, entropies = scores.mean(axis=0), entropies_if_deleted(scores)
    items = []
    for place, name in enumerate(names):
        others = np.delete(np.arange(count), place)
        rest, links = covariance[np.ix_(others, others)], correlation[others, place]
        items.append(
            MetricFigures(
                name,
                covariance[others, place].sum() / np.sqrt(covariance[place, place] * max(rest.sum(), 1e-300)),
                min(1.0, links @ np.linalg.lstsq(correlation[np.ix_(others, others)], links)[0]),
                _alpha(rest),
                entropies[place],
                means[others].sum(),
                rest.sum(),
            )
        )
    summary = ScaleFigures(
        correlation[np.triu_indices(count, 1)].mean(),
        float(np.mean([item.squared_multiple_r for item in items])),
        _alpha(covariance),
        entropies.mean(),
        _alpha(correlation),
        means.sum(),
        covariance.sum(),
    )
    return summary, items


def entropies_if_deleted(scores: np.ndarray) -> np.ndarray:
    """How much the other metrics disagree about a segment, from 0 to 1, averaged over the segments.

    Each metric grades the segments by the fifth of its ranking that they fall in. The disagreement about
    a segment is the Shannon entropy of its grades, so leaving out a discordant metric lowers it.
    """
    grades = ((rankdata(scores, axis=0) - 0.5) * GRADES / len(scores)).astype(int)
    votes = grades[:, :, None] == np.arange(GRADES)
    total, others = votes.sum(axis=1), scores.shape[1] - 1
    without = [entr((total - votes[:, place]) / others).sum(axis=1).mean() for place in range(others + 1)]
    return np.array(without) / np.log(GRADES)


def _alpha(covariance: np.ndarray) -> float:
    count, total = len(covariance), covariance.sum()
    return float(count / (count - 1) * (1 - np.trace(covariance) / total)) if total > 0 else np.nan
