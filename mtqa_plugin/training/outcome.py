"""The parts of fitting one outcome that a new and an adapted model share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mtqa_plugin.model.model import Equation, logistic
from mtqa_plugin.segment import OUTCOMES
from mtqa_plugin.training.data import FitOptions, TrainingData
from mtqa_plugin.training.logistic import Estimate, Regression
from mtqa_plugin.training.ranking import somers_d
from mtqa_plugin.training.resampling import bootstrap_samples, folds

INTERCEPT_SD = 10.0
MIN_DOCUMENTS = 3


@dataclass
class Outcome:
    """The rows that are labelled for one outcome, and the results of fitting it."""

    name: str
    data: TrainingData
    options: FitOptions
    equation: Equation | None = None
    held_out: np.ndarray | None = None  # Log-odds of `rows`.
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def rows(self) -> np.ndarray:
        return self.data.known(self.name)

    @cached_property
    def labels(self) -> np.ndarray:
        return self.data.labels[self.rows, OUTCOMES.index(self.name)].astype(float)

    @property
    def rarer(self) -> int:
        """The number of cases or of sound rows, whichever is smaller."""
        return int(min((self.labels > 0).sum(), (self.labels < 1).sum()))

    @cached_property
    def sets(self) -> list[str]:
        """The sets that are labelled for the outcome; first the one whose intercept the model keeps."""
        names, counts = np.unique(self.data.set_names[self.rows], return_counts=True)
        wanted = self.own(self.options.intercept_set, "")
        return sorted(names[np.argsort(-counts, kind="stable")].tolist(), key=lambda name: name != wanted)

    @cached_property
    def folds(self) -> list[np.ndarray]:
        # Dealt over all rows, so that every outcome holds out the same documents together.
        dealt = folds(self.data.documents, self.options.folds, self.options.seed)
        # Where all rows that know the outcome fall into one fold, it cannot hold them out.
        return [held[self.rows] & ~held[self.rows].all() for held in dealt]

    def own(self, option: Any, default: Any) -> Any:
        """An option that is given either for all outcomes or by outcome."""
        value = option.get(self.name) if isinstance(option, Mapping) else option
        return default if value is None else value

    def obstacle(self) -> str:
        """Why these rows cannot support a fit, if they cannot."""
        if not len(self.rows):
            return "the labels cannot express it"
        cases, least = self.labels > 0, self.options.min_cases
        if self.rarer < least:
            return f"{cases.sum()} of {len(cases)} segments have it; a fit needs {least} with and without"
        documents = self.data.documents[self.rows]
        if (
            not any(held.any() for held in self.folds)
            or min(len(np.unique(documents[part])) for part in (cases, self.labels < 1)) < MIN_DOCUMENTS
        ):
            return f"a fit needs segments with it and without it from {MIN_DOCUMENTS} documents or more"
        return ""

    def regression(self, columns: np.ndarray, prior_sd: np.ndarray | float) -> Regression:
        """A design of the intercept, each other set's distance from it, and then `columns`."""
        names = self.data.set_names[self.rows]
        design = np.column_stack([np.ones(len(names)), *(names == name for name in self.sets[1:]), columns])
        weights = self.data.row_weights[self.rows]
        spread = np.full(design.shape[1], INTERCEPT_SD)
        spread[design.shape[1] - columns.shape[1] :] = prior_sd
        return Regression(
            np.asfortranarray(design),
            self.labels,
            weights / weights.mean(),
            np.zeros(len(spread)),
            spread**-2.0,
        )

    def length_alone(self) -> np.ndarray:
        """Held-out probabilities from the number of words."""
        regression = self.regression(np.log1p(self.data.words[self.rows])[:, None], INTERCEPT_SD)
        return logistic(self.cross_validate([regression] * len(self.folds))[0])

    def cross_validate(self, regressions: Sequence[Regression]) -> tuple[np.ndarray, list[np.ndarray]]:
        """Held-out log-odds and each fold's coefficients, from one regression a fold over all its columns."""
        logits, coefficients = np.zeros(len(self.rows)), []
        for regression, held in zip(regressions, self.folds, strict=True):
            estimate = regression.reweighted(~held).fit(range(regression.design.shape[1]))
            logits[held] = regression.logits(estimate)[held]
            coefficients.append(estimate.coefficients)
        return logits, coefficients

    def bootstrap(self, regression: Regression, estimate: Estimate) -> np.ndarray:
        """A row of coefficients for each bootstrap sample. Records how each does on its held-out quarter."""
        chosen = regression.only(estimate.columns)
        start = estimate._replace(columns=tuple(range(len(estimate.columns))))
        units = np.arange(len(self.rows)) if self.options.paper else self.data.documents[self.rows]
        coefficients, self.tables["bootstrap"] = [], []
        samples = bootstrap_samples(units, self.options.replications, self.options.seed)
        for number, (counts, held) in enumerate(samples, 1):
            fit = chosen.reweighted(counts).fit(start.columns, start)
            logits, drawn = chosen.logits(fit), counts > 0
            coefficients.append(fit.coefficients)
            self.tables["bootstrap"].append(
                {
                    "replication": number,
                    "held_out_segments": held.sum(),
                    "somers_d_training": somers_d(self.labels[drawn], logits[drawn]),
                    "somers_d_held_out": somers_d(self.labels[held], logits[held]),
                }
            )
        return np.array(coefficients)

    def set_equation(self, predictors: Sequence[str], coefficients: np.ndarray) -> None:
        equation = Equation(tuple(predictors), np.round(coefficients, 5))
        self.equation = replace(equation, intercept_set=self.sets[0]) if self.sets else equation
        self.tables["coefficients"] = [
            {"predictor": name, "mean": column.mean(), "standard_error": column.std(ddof=1)}
            for name, column in zip(["(intercept)", *predictors], coefficients.T, strict=True)
        ]
