"""A small logistic regression, for questions with a handful of terms."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from dashboard_core.arrays import Flags, Floats
from dashboard_core.stats.estimate import Estimate, wald

MAX_STEPS = 60
MAX_HALVINGS = 40
TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class LogisticFit:
    """Where there is no single finite answer (separation, collinear columns), `converged` is false and all is NaN."""

    coefficients: Floats
    covariance: Floats
    converged: bool

    def estimate(self, term: int, *, test: bool = False) -> Estimate:
        """One coefficient with its Wald interval."""
        if not self.converged:
            return Estimate(note="Not estimable: the logistic regression has no finite answer.")
        return wald(self.coefficients[term], np.sqrt(self.covariance[term, term]), test=test)


def fit_logistic(event: Flags, design: Floats, offset: Floats | float = 0.0) -> LogisticFit:
    """Maximum likelihood by Newton's method. `design` is people by terms; give it a column of ones for an intercept."""
    terms = design.shape[1]
    coefficients = np.zeros(terms)
    scores = np.zeros(len(design)) + offset
    loss = _loss(event, scores)
    for _ in range(MAX_STEPS):
        fitted = expit(scores)
        covariance = _inverse((design.T * (fitted * (1 - fitted))) @ design)
        if covariance is None:
            break
        step = covariance @ (design.T @ (event - fitted))
        change = design @ step
        if np.abs(change).max() < TOLERANCE:
            return LogisticFit(coefficients + step, covariance, converged=True)
        # Far from the answer a full step can overshoot, as it does for risks near 0 or 1.
        for _ in range(MAX_HALVINGS):
            if (tried := _loss(event, scores + change)) <= loss * (1 + 1e-12):
                break
            step, change = step / 2, change / 2
        coefficients, scores, loss = coefficients + step, scores + change, tried
    return LogisticFit(np.full(terms, np.nan), np.full((terms, terms), np.nan), converged=False)


def _loss(event: Flags, scores: Floats) -> float:
    against = np.where(event, -scores, scores)
    return float(np.maximum(against, 0).sum() + np.log1p(np.exp(-np.abs(scores))).sum())


def _inverse(information: Floats) -> Floats | None:
    """Nothing if the terms are collinear, or if the fit has become certain of everyone who informs a term."""
    scale = np.sqrt(information.diagonal())
    if not (scale > 1e-7).all():
        return None
    scales = np.outer(scale, scale)
    if np.linalg.cond(information / scales) > 1e12:
        return None
    return np.linalg.inv(information / scales) / scales
