"""Intervals and significance by paired bootstrap resampling of segments (Koehn 2004).

The same resamples serve every system and measure. An interval holds the middle 95% of the resampled scores.
Nothing corrects for the number of comparisons, or for segments that come from one document.
"""

from collections.abc import Sequence

import numpy as np

from mtqa_plugin.scoring.counting import Counted

_DRAWS_AT_ONCE = 1_000_000
_ROUNDING = 1e-9


def resample(counted: Sequence[Counted], resamples: int, seed: int) -> dict[str, np.ndarray]:
    """Each measure's scores by system and resample. All systems and measures get the same segments."""
    systems, segments, _ = counted[0].statistics.shape
    random, at_once = np.random.default_rng(seed), _DRAWS_AT_ONCE // segments + 1
    totals: list[list[np.ndarray]] = [[] for _ in counted]
    for done in range(0, resamples, at_once):
        draws = random.integers(segments, size=(min(at_once, resamples - done), segments))
        times_drawn = np.array([np.bincount(drawn, minlength=segments) for drawn in draws], float)
        for own, (statistics, *_) in zip(totals, counted, strict=True):
            own.append(times_drawn @ statistics)
    samples: dict[str, np.ndarray] = {}
    for own, each in zip(totals, counted, strict=True):
        rows = np.concatenate(own, axis=1).reshape(systems * resamples, -1)
        samples |= {name: values.reshape(systems, resamples) for name, values in each.scores(rows).items()}
    return samples


def percentile_interval(samples: np.ndarray) -> tuple[float, float] | None:
    """The middle 95% of the resamples in which the measure has a value."""
    ordered = np.sort(samples[~np.isnan(samples)])
    cut = len(ordered) // 40
    return (float(ordered[cut]), float(ordered[-1 - cut])) if len(ordered) else None


def p_value(observed: float, differences: np.ndarray) -> float:
    """How often, were the systems equal, resampling alone would give a difference as large, either way."""
    differences = differences[~np.isnan(differences)]
    as_large = np.abs(differences - observed) >= abs(observed) - _ROUNDING
    return float((as_large.sum() + 1) / (len(differences) + 1))
