"""One logistic regression, with row weights and a normal prior that keeps separated data finite."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, expit
from statsmodels.discrete.discrete_model import Logit

NEGLIGIBLE_DEVIANCE = 2.0


def simplest_good_enough(losses: np.ndarray) -> int:
    """The first of the held-out deviances, simplest model first, that is nearly as low as the lowest."""
    return int(np.argmax(losses <= losses.min() + NEGLIGIBLE_DEVIANCE))


def deviances(labels: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Minus twice each row's log-likelihood."""
    return 2 * (np.maximum(logits, 0) + np.log1p(np.exp(-abs(logits))) - labels * logits)


class Estimate(NamedTuple):
    columns: tuple[int, ...]
    coefficients: np.ndarray
    covariance: np.ndarray
    logits: np.ndarray
    deviance: float

    @property
    def wald(self) -> np.ndarray:
        return self.coefficients**2 / np.diag(self.covariance)

    @property
    def p_values(self) -> np.ndarray:
        return chdtrc(1, self.wald)


@dataclass(frozen=True)
class Regression:
    """Rows to fit, over any choice of the design's columns."""

    design: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    prior_mean: np.ndarray  # For each column.
    prior_precision: np.ndarray

    def reweighted(self, factors: np.ndarray) -> "Regression":
        """A fold or a bootstrap sample: each row counted `factors` times."""
        rows = factors > 0
        design = np.asfortranarray(self.design[rows])  # Choosing columns is the commonest step.
        return replace(self, design=design, labels=self.labels[rows], weights=(self.weights * factors)[rows])

    def only(self, columns: Sequence[int]) -> "Regression":
        kept = list(columns)
        return Regression(
            self.design[:, kept], self.labels, self.weights, self.prior_mean[kept], self.prior_precision[kept]
        )

    def fit(self, columns: Sequence[int], near: Estimate | None = None) -> Estimate:
        """The most probable coefficients, searched for from those of `near`."""
        columns = list(columns)
        known = dict(zip(near.columns, near.coefficients, strict=True)) if near else {}
        likelihood = _WeightedLogit(self, columns)
        start = np.array([known.get(column, 0.0) for column in columns])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Convergence is checked below.
            options = {"disp": False, "callback": lambda _: None, "start_params": start}
            result = likelihood.fit(method="newton", tol=1e-5, maxiter=30, **options)
            if not result.mle_retvals["converged"]:
                # Plain Newton steps can overshoot on heavy-tailed predictors; a trust region cannot.
                result = likelihood.fit(method="minimize", min_method="trust-exact", maxiter=500, **options)
        logits = likelihood.exog @ result.params
        deviance = float(self.weights @ deviances(self.labels, logits))
        covariance = np.linalg.inv(-likelihood.hessian(result.params))
        return Estimate(tuple(columns), result.params, covariance, logits, deviance)

    def logits(self, estimate: Estimate) -> np.ndarray:
        return self.design[:, list(estimate.columns)] @ estimate.coefficients


class _WeightedLogit(Logit):
    """statsmodels' Logit takes neither weights nor a normal prior, so its likelihood is extended by both."""

    def __init__(self, regression: Regression, columns: list[int]) -> None:
        super().__init__(regression.labels, regression.design[:, columns], check_rank=False, hasconst=False)
        self.weights = regression.weights
        self.mean, self.precision = regression.prior_mean[columns], regression.prior_precision[columns]

    def loglike(self, params: np.ndarray) -> float:
        deviance = self.weights @ deviances(self.endog, self.exog @ params)
        return -float(deviance + self.precision @ (params - self.mean) ** 2) / 2

    def score(self, params: np.ndarray) -> np.ndarray:
        residuals = self.weights * (self.endog - expit(self.exog @ params))
        return residuals @ self.exog - self.precision * (params - self.mean)

    def hessian(self, params: np.ndarray) -> np.ndarray:
        fitted = expit(self.exog @ params)
        scaled = self.exog * np.sqrt(self.weights * fitted * (1 - fitted))[:, None]
        return -(scaled.T @ scaled) - np.diag(self.precision)
