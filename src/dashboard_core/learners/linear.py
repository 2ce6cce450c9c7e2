"""What the regression models share."""

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.learners.base import Parameters
from dashboard_core.learners.probabilities import softmax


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


def independent_columns(x: Floats) -> Flags:
    """The columns that the intercept and the columns before them do not already explain."""
    centred = x - x.mean(axis=0)
    products = centred.T @ centred
    scale = np.diag(products) + 1e-12
    unexplained = np.diag(np.linalg.cholesky(products + np.diag(scale * 1e-11))) ** 2
    return (unexplained > 1e-7 * scale) & (scale > 1e-9)
