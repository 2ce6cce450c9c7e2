"""Weighted logistic regression for two or more classes, by Newton's method with step halving."""

import math
from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints, cross_products
from dashboard_core.stats.estimate import Influence
from dashboard_core.stats.sampling import Sampling

MOST_STEPS = 60
MOST_HALVINGS = 40
# Too small to move an estimate, but it keeps the equations solvable where no estimate exists.
TINY_PENALTY = 1e-9
# For a term of size 1, only an estimate that is running off to infinity has a standard error this large.
RUNAWAY_ERROR = 200


@dataclass(frozen=True, eq=False)
class Regression:
    """`coefficients` are terms by classes, with the first class at zero. Covariances run over the terms of each later
    class, class by class. `residuals` are weighted, and are later classes by rows.
    """

    coefficients: Floats
    inverse_information: Floats
    design: Floats
    residuals: Floats
    sampling: Sampling

    @property
    def is_finite(self) -> bool:
        """False under separation, or where terms are collinear."""
        variances = np.abs(self.inverse_information.diagonal()).reshape(len(self.residuals), -1)
        return bool((variances * mean_squares(self.design) < RUNAWAY_ERROR**2).all())

    @property
    def covariance(self) -> Floats:
        """The usual one for equal, independent rows, and otherwise the sandwich."""
        if self.sampling.is_plain:
            return self.inverse_information
        influences = self._scores() @ self.inverse_information
        return influences.T @ influences

    def influence(self, term: int) -> Influence:
        """One coefficient of a binary outcome."""
        if not self.is_finite:
            return Influence(note="Not estimable: the logistic regression has no finite answer.")
        found = Influence(float(self.coefficients[term, 1]), self._scores() @ self.inverse_information[term])
        return found.with_se(math.sqrt(self.inverse_information[term, term])) if self.sampling.is_plain else found

    def _scores(self) -> Floats:
        people = self.sampling.people
        scores = np.hstack([self.sampling.influence(self.design * each[:, None]) for each in self.residuals])
        return scores * math.sqrt(people / max(people - 1, 1))


def fit_regression(
    design: Floats,
    labels: Ints | Flags,
    sampling: Sampling,
    class_count: int = 2,
    *,
    offset: Floats | None = None,
    penalty: Floats | float = 0.0,
    tied: Floats | None = None,
    tolerance: float = 1e-14,
) -> Regression:
    """`design` is rows by terms, and any intercept is its first column. `offset` is later classes by rows.

    `penalty` is the precision of a normal prior on each term. With `tied`, the coefficients are `tied` times fewer
    free ones.
    """
    weight, terms = sampling.weight, design.shape[1]
    truth = weight * (labels == np.arange(1, class_count)[:, None])
    precision = penalty + TINY_PENALTY * mean_squares(design)
    coefficients = np.zeros((class_count - 1, terms))
    if offset is None and tied is None and (design[:, 0] == 1).all():
        totals = np.bincount(labels, weight, class_count) + TINY_PENALTY
        coefficients[:, 0] = np.log(totals[1:] / totals[0])

    def assess(coefficients: Floats) -> tuple[Floats, float]:
        log_odds = coefficients @ design.T + (0 if offset is None else offset)
        top = log_odds.max(axis=0, initial=0)
        odds = np.exp(log_odds - top)
        total = odds.sum(axis=0) + np.exp(-top)
        loss = weight @ (np.log(total) + top) - np.vdot(truth, log_odds)
        return odds / total, loss + (precision * coefficients**2).sum() / 2

    probabilities, loss = assess(coefficients)
    for _ in range(MOST_STEPS):
        information = information_of(design, weight, probabilities) + np.diag(np.tile(precision, class_count - 1))
        residuals = truth - weight * probabilities
        gradient = (residuals @ design - precision * coefficients).ravel()
        if tied is None:
            step = np.linalg.solve(information, gradient)
        else:
            step = tied @ np.linalg.solve(tied.T @ information @ tied, gradient @ tied)
        change = step.reshape(coefficients.shape)
        if step @ gradient < tolerance:
            coefficients = coefficients + change
            break
        # Far from the answer a full step can overshoot, as it does for risks near 0 or 1.
        for size in 0.5 ** np.arange(MOST_HALVINGS):
            probabilities, new_loss = assess(coefficients + size * change)
            if new_loss <= loss + 1e-12 * weight.size:
                break
        coefficients, loss = coefficients + size * change, new_loss
    table = np.column_stack([np.zeros(terms), coefficients.T])
    return Regression(table, np.linalg.inv(information), design, residuals, sampling)


def with_intercept(*columns: Floats) -> Floats:
    return np.column_stack([np.ones(len(columns[0])), *columns])


def fit_recalibration(
    log_probabilities: Floats, labels: Ints, sampling: Sampling, with_slope: bool
) -> tuple[float, Floats]:
    """The slope, or 1, and the shifts of softmax(slope * log probabilities + shifts). All classes share the slope."""
    log_odds = log_probabilities[:, 1:] - log_probabilities[:, :1]
    later = log_odds.shape[1]
    places = np.eye(later * (later + 1)).reshape(later, later + 1, -1)
    shifts, slope = places[:, 0], places[:, 1:].trace()
    tied = np.vstack([shifts, slope])[: later + with_slope].T
    fitted = fit_regression(with_intercept(log_odds), labels, sampling, later + 1, offset=log_odds.T, tied=tied)
    return 1 + float(fitted.coefficients[1, 1]), fitted.coefficients[0]


def mean_squares(design: Floats) -> Floats:
    squares = np.einsum("ij,ij->j", design, design) / len(design)
    return np.where(squares > 0, squares, 1)


def information_of(design: Floats, weight: Floats, probabilities: Floats) -> Floats:
    count, width = len(probabilities), design.shape[1]
    blocks = np.empty((count, width, count, width))
    for first, second in zip(*np.triu_indices(count), strict=True):
        one, other = probabilities[first], probabilities[second]
        products = cross_products(design, weight * one * (1 - one if first == second else other))
        blocks[first, :, second] = blocks[second, :, first] = products * (1 if first == second else -1)
    return blocks.reshape(count * width, -1)
