"""Choosing an outcome's predictors: forward stepwise, best subsets, backward removal.

- Stepwise: the candidate with the largest Wald statistic enters if its p is under the threshold, and a
  predictor whose p has risen above it leaves. Only the three best by score test are fitted at each step
  (all, for the paper's method). Constant and collinear candidates are passed over.
- Subsets: the likeliest of each size among the survivors, exhaustively by the Wald approximation to the
  likelihood ratio up to 10 predictors, and by backward elimination above that. Each is then refitted.
- Removal, for the paper's method: by marginal test with 1 degree of freedom, first what Somers' D misses
  least.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import chdtrc, expit

from mtqa_plugin.training.logistic import Estimate, Regression
from mtqa_plugin.training.ranking import somers_d

SIGNIFICANCE = 0.05
TOLERANCE = 1e-3  # A candidate needs this share of its variance unexplained by the chosen predictors.
EXHAUSTIVE = 10  # Up to this many predictors, every subset is tried.
SEPARATED = 15  # Log-odds that a typical segment reaches only when the estimates are running away.


class Separation(Exception):
    """The predictors tell the labels apart perfectly, so maximum likelihood has no answer."""


@dataclass
class Search:
    """The choice among one regression's columns. Its methods record their work in the three tables."""

    regression: Regression
    names: Sequence[str]  # Of the columns.
    fixed: tuple[int, ...]  # Intercepts and forced predictors.
    candidates: Sequence[int]
    rising: Collection[int]  # Columns that may only raise the risk.
    most: int  # How many candidates the number of cases can support.
    shortlist: int = 3  # The candidates of a step, best by score test, that are fitted for their Wald test.
    stop_at_separation: bool = False
    steps: list[dict[str, Any]] = field(default_factory=list)
    subsets: list[dict[str, Any]] = field(default_factory=list)
    removals: list[dict[str, Any]] = field(default_factory=list)

    def best_by_size(self, thresholds: Sequence[float]) -> list[Estimate]:
        """The likeliest subset of each size, from 0 up, of all that stepwise selection finds."""
        found = [self._stepwise(threshold) for threshold in thresholds]
        pool = sorted({column for estimate in found for column in self._chosen(estimate)})
        best = [self._fit(pool, found[-1])]
        while len(kept := self._chosen(best[-1])) > EXHAUSTIVE:
            weakest = kept[int(np.argmin(best[-1].wald[len(self.fixed) :]))]
            best.append(self._without(best[-1], weakest))
        whole = best[-1]
        for size in reversed(range(len(kept))):
            best.append(self._fit(self._likeliest(whole, size), best[-1]))
        return best[::-1]

    def smallest_adequate(self, best: list[Estimate]) -> int:
        """The smallest size that a likelihood-ratio test cannot tell from the largest."""
        return next(
            size
            for size, estimate in enumerate(best)
            if estimate is best[-1] or _likelihood_ratio(estimate, best[-1])[1] >= SIGNIFICANCE
        )

    def describe(self, best: list[Estimate], chosen: int) -> None:
        labels, weights = self.regression.labels, self.regression.weights
        for size, estimate in enumerate(best):
            fitted = expit(np.clip(estimate.logits, -30, 30))
            pearson = weights @ ((labels - fitted) ** 2 / (fitted * (1 - fitted)))
            freedom = weights.sum() - len(estimate.columns)
            gain, gain_p = _likelihood_ratio(best[0], estimate)
            self.subsets.append(
                {
                    "size": size,
                    "chosen": "yes" if size == chosen else "",
                    "predictors": " ".join(self.names[column] for column in self._chosen(estimate)),
                    "likelihood_ratio": gain,
                    "p": gain_p,
                    "p_against_largest": _likelihood_ratio(estimate, best[-1])[1],
                    "pearson_chi_square": pearson,
                    "pearson_p": chdtrc(freedom, pearson),
                    "somers_d": somers_d(labels, estimate.logits),
                }
            )

    def remove_backward(self, estimate: Estimate, threshold: float) -> Estimate:
        """Drop predictors whose marginal test fails, first the one that Somers' D misses least."""
        while True:
            trials = []
            for column in self._chosen(estimate):
                smaller = self._without(estimate, column)
                statistic, p = _likelihood_ratio(smaller, estimate)
                row: dict[str, Any] = {"predictor": self.names[column], "chi_square": statistic, "p": p}
                row["somers_d_without"] = somers_d(self.regression.labels, smaller.logits)
                trials.append((row, smaller, p >= threshold or self._falls(estimate, column)))
            failed = [trial for trial in trials if trial[2]]
            if not failed:
                self.removals += [row | {"action": "kept"} for row, *_ in trials]
                return estimate
            row, estimate, _ = max(failed, key=lambda trial: trial[0]["somers_d_without"])
            self.removals.append(row | {"action": "removed"})

    def _stepwise(self, threshold: float) -> Estimate:
        estimate = self._fit([], None)
        visited = {frozenset(estimate.columns)}
        while len(chosen := self._chosen(estimate)) < self.most:
            trials = [self._fit([*chosen, column], estimate) for column in self._shortlist(estimate)]
            # A subset that was met before would start a cycle of entries and removals.
            trials = [trial for trial in trials if frozenset(trial.columns) not in visited]
            best = max(trials, key=lambda trial: trial.wald[-1], default=None)
            if best is None or best.p_values[-1] >= threshold:
                break
            visited.add(frozenset(best.columns))
            self._record(threshold, "entered", best, len(best.columns) - 1)
            estimate = self._remove_weakened(best, threshold)
        return estimate

    def _remove_weakened(self, estimate: Estimate, threshold: float) -> Estimate:
        while chosen := self._chosen(estimate):
            p_values = estimate.p_values[len(self.fixed) :] + [self._falls(estimate, c) for c in chosen]
            weakest = int(np.argmax(p_values))
            if p_values[weakest] <= threshold:
                break
            self._record(threshold, "removed", estimate, len(self.fixed) + weakest)
            estimate = self._without(estimate, chosen[weakest])
        return estimate

    def _shortlist(self, estimate: Estimate) -> list[int]:
        """The strongest candidates by score test, which needs no fit; collinear ones are passed over."""
        regression = self.regression
        outside = np.array(
            [column for column in self.candidates if column not in estimate.columns], dtype=int
        )
        fitted = expit(estimate.logits)
        root = np.sqrt(regression.weights * fitted * (1 - fitted))[:, None]
        inside, others = regression.design[:, list(estimate.columns)] * root, regression.design[:, outside]
        scores = (regression.weights * (regression.labels - fitted)) @ others
        others *= root
        shared, total = inside.T @ others, np.einsum("ij,ij->j", others, others)
        own = total - (shared * (np.linalg.pinv(inside.T @ inside, hermitian=True) @ shared)).sum(axis=0)
        usable = (own > TOLERANCE * total) & ((scores > 0) | ~np.isin(outside, list(self.rising)))
        # Rounded, so that of two copies of a measure the first wins on every processor.
        strength = np.round(scores[usable] ** 2 / own[usable], 6)
        return outside[usable][np.argsort(-strength, kind="stable")[: self.shortlist]].tolist()

    def _likeliest(self, whole: Estimate, size: int) -> list[int]:
        """By the Wald statistic of what is left out, which approximates its likelihood ratio."""
        places = range(len(self.fixed), len(whole.columns))
        left_out = np.array(list(combinations(places, len(places) - size)))
        slopes = whole.coefficients[left_out][..., None]
        covariances = whole.covariance[left_out[:, :, None], left_out[:, None, :]]
        lost = (slopes * np.linalg.solve(covariances, slopes)).sum(axis=(1, 2))
        return [whole.columns[place] for place in places if place not in left_out[np.argmin(lost)]]

    def _fit(self, chosen: Sequence[int], near: Estimate | None) -> Estimate:
        estimate = self.regression.fit([*self.fixed, *chosen], near)
        if self.stop_at_separation and np.median(abs(estimate.logits)) > SEPARATED:
            raise Separation
        return estimate

    def _without(self, estimate: Estimate, column: int) -> Estimate:
        return self._fit([other for other in self._chosen(estimate) if other != column], estimate)

    def _chosen(self, estimate: Estimate) -> tuple[int, ...]:
        return estimate.columns[len(self.fixed) :]

    def _falls(self, estimate: Estimate, column: int) -> bool:
        return column in self.rising and estimate.coefficients[estimate.columns.index(column)] < 0

    def _record(self, threshold: float, action: str, estimate: Estimate, place: int) -> None:
        self.steps.append(
            {
                "threshold": threshold,
                "step": 1 + sum(step["threshold"] == threshold for step in self.steps),
                "action": action,
                "predictor": self.names[estimate.columns[place]],
                "wald": estimate.wald[place],
                "p": estimate.p_values[place],
            }
        )


def _likelihood_ratio(smaller: Estimate, larger: Estimate) -> tuple[float, float]:
    statistic = max(smaller.deviance - larger.deviance, 0.0)
    return statistic, float(chdtrc(len(larger.columns) - len(smaller.columns), statistic))
