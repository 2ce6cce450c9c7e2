"""What the regression models share: their parameters, and maximum likelihood for two or more classes."""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.learners.base import Parameters
from dashboard_core.learners.probabilities import softmax
from dashboard_core.stats.classes import log_loss

MOST_STEPS = 30
# Too small to move an estimate, but it keeps the equations solvable where no estimate exists.
TINY_PENALTY = 1e-9


def predict_linear(parameters: Parameters, x: Floats) -> Floats:
    return softmax(x @ parameters["coefficients"] + parameters["intercept"])


def _effects(parameters: Parameters) -> Floats:
    """Classes by columns: the event's log odds, or each class against the average class."""
    coefficients = parameters["coefficients"].T
    return coefficients[1:] if len(coefficients) == 2 else coefficients - coefficients.mean(axis=0)


def coefficient_sizes(parameters: Parameters) -> Floats:
    return np.abs(_effects(parameters)).mean(axis=0)


def linear_contributions(parameters: Parameters, x: Floats) -> Floats:
    return (x - parameters["means"])[:, None, :] * _effects(parameters)


@dataclass(frozen=True, eq=False)
class Estimates:
    """`table` is the intercept and then each column, by class, with the first class at zero."""

    table: Floats
    covariance: Floats


def maximise_likelihood(x: Floats, labels: Ints, class_count: int, penalty: Floats | float = 0.0) -> Estimates:
    """Newton's method with step halving. `penalty` is the precision of a normal prior on each column's coefficients."""
    design, truth = np.column_stack([np.ones(len(x)), x]), np.eye(class_count)[labels]
    precision = np.append(0, np.broadcast_to(penalty, x.shape[1])) + TINY_PENALTY
    table = np.zeros((design.shape[1], class_count))
    table[0] = np.log(truth.mean(axis=0) / truth[:, 0].mean())

    def assess(table: Floats) -> tuple[Floats, float]:
        probabilities = softmax(design @ table)
        return probabilities, len(x) * log_loss(labels, probabilities) + precision @ (table**2).sum(axis=1) / 2

    probabilities, loss = assess(table)
    for _ in range(MOST_STEPS):
        information = _information(design, probabilities[:, 1:]) + np.diag(np.tile(precision, class_count - 1))
        gradient = (design.T @ (truth - probabilities) - precision[:, None] * table)[:, 1:].T.ravel()
        step = np.linalg.solve(information, gradient)
        change = np.column_stack([np.zeros(len(table)), step.reshape(class_count - 1, -1).T])
        if step @ gradient < 1e-8:
            table = table + change
            break
        for size in 0.5 ** np.arange(MOST_STEPS):
            probabilities, new_loss = assess(table + size * change)
            if new_loss <= loss:
                break
        table, loss = table + size * change, new_loss
    return Estimates(table, np.linalg.inv(information))


def independent_columns(x: Floats) -> Flags:
    """The columns that the intercept and the columns before them do not already explain."""
    centred = x - x.mean(axis=0)
    products = centred.T @ centred
    scale = np.diag(products) + 1e-12
    unexplained = np.diag(np.linalg.cholesky(products + np.diag(scale * 1e-11))) ** 2
    return (unexplained > 1e-7 * scale) & (scale > 1e-9)


def _information(design: Floats, probabilities: Floats) -> Floats:
    count, width = probabilities.shape[1], design.shape[1]
    blocks = np.empty((count, width, count, width))
    for first, second in zip(*np.triu_indices(count), strict=True):
        one, other = probabilities[:, first], probabilities[:, second]
        weighted = design * np.sqrt(one * (1 - one) if first == second else one * other)[:, None]
        blocks[first, :, second] = blocks[second, :, first] = (weighted.T @ weighted) * (1 if first == second else -1)
    return blocks.reshape(count * width, -1)
