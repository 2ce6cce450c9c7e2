"""The interval of one person's risk from a regression, by the delta method."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from dashboard_core.arrays import Floats
from dashboard_core.learners.estimates import covariances_of
from dashboard_core.learners.model import Model
from dashboard_core.learners.probabilities import SMALLEST
from dashboard_core.stats.estimate import Z_95


def scores_of(model: Model, matrix: Floats) -> Floats:
    """A regression's log odds of the event, or its log hazard of each cause."""
    scores = matrix @ model.parameters["coefficients"]
    return scores if model.has_hazards else np.diff(scores + model.parameters["intercept"])


def risks_at(model: Model, scores: Floats) -> Floats:
    """The risk of the event at each row of such scores."""
    passing = np.eye(model.parameters["coefficients"].shape[1])[-scores.shape[1] :]
    parameters = model.parameters | {"coefficients": passing, "intercept": np.zeros(2)}
    return replace(model, parameters=parameters).predict_from(scores)[:, 1]


def covariances(model: Model) -> list[Floats]:
    """Of the intercept and coefficients of the log odds, or of each cause's log hazard. Empty if there are none.

    A Cox model's intercept is the log of its baseline hazard at the horizon.
    """
    parameters = model.parameters
    if _is_of_another_kind(model) or not parameters.keys() >= {
        "covariance",
        *["baseline_variance"] * model.has_hazards,
    }:
        return []
    matrices = covariances_of(model)
    coefficients = parameters["coefficients"].T[-len(matrices) :]
    # A column that others explain has no coefficient, and needs no variance.
    if (np.isnan(matrices.diagonal(axis1=1, axis2=2)[:, -coefficients.shape[1] :]) & (coefficients != 0)).any():
        return []
    if not model.has_hazards:
        return [np.nan_to_num(matrices[0])]
    found = []
    for matrix, means, own in zip(matrices, parameters["baseline_means"], parameters["baseline_variance"], strict=True):
        moves = np.vstack([-means, np.eye(means.size)])
        found.append(moves @ np.nan_to_num(matrix) @ moves.T)
        found[-1][0, 0] += own
    return found


def _is_of_another_kind(model: Model) -> bool:
    """The error of a recalibration, or of undoing oversampling, is not known."""
    return len(model.classes) > 2 or bool(model.adjustments)


def no_interval(model: Model) -> str:
    """The reason, if there is none."""
    if covariances(model):
        return ""
    if "covariance" in model.parameters and not _is_of_another_kind(model):
        return "There is no interval, since some of this model's coefficients have no standard error."
    return "There is no interval, since this kind of model has no standard error for a risk."


def risk_interval(model: Model, columns: Floats) -> tuple[float, float] | None:
    """From one row of the model's matrix, on the scale of log odds or of log cumulative hazard."""
    if not (matrices := covariances(model)):
        return None
    errors = np.diag([np.sqrt(max(np.append(1, columns) @ each @ np.append(1, columns), 0)) for each in matrices])
    shifts = np.vstack([errors, -errors, np.zeros(len(errors))])
    risks = risks_at(model, scores_of(model, columns[None]) + shifts).clip(SMALLEST, 1 - SMALLEST)
    values = np.log(-np.log1p(-risks)) if model.has_hazards else logit(risks)
    ends = values[-1] + np.array([-Z_95, Z_95]) * np.linalg.norm(np.subtract(*np.split(values[:-1], 2)) / 2)
    lower, upper = -np.expm1(-np.exp(ends)) if model.has_hazards else expit(ends)
    return float(lower), float(upper)
