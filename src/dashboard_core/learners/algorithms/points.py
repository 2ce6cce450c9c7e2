"""A points score: a logistic regression rounded to whole points, with the risk fitted again to their total.

It needs a recipe with `paper_bands`. Its `points` are for a unit of each scaled column, and `extent` is the lowest and
highest of their sums in training.
"""

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.errors import InputError
from dashboard_core.learners.base import Hyperparameter, Learned, Learner, Parameters, Training
from dashboard_core.learners.linear import coefficient_sizes, linear_contributions
from dashboard_core.learners.probabilities import softmax
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.learners.unpenalised import TOLERANCE, newton_cost
from dashboard_core.recipes.coding import bends
from dashboard_core.stats.regression import Regression, fit_regression, with_intercept

MOST_POINTS = Hyperparameter("Points for the strongest predictor", 10, 1, 100)
FEWEST_BANDS_TO_CURVE = 4


def fit(training: Training, settings: Settings) -> Learned:
    x, sources = training.x, training.sources
    if training.observed.class_count > 2:
        raise InputError(
            "A points score gives the risk of one event. Choose one class against the rest as the outcome."
        )
    is_indicator = np.array([np.unique(column).size <= 2 for column in x.T])
    if not set(sources) <= set(sources[is_indicator]):
        raise InputError("A points score needs every number in bands. Give its recipe paper_bands = true.")
    effects, steps = _smooth_effects(training, is_indicator), np.ptp(x, axis=0)
    log_odds, widest = np.zeros(x.shape[1]), 0.0
    for source, effect in effects.items():
        own = (sources == source) & is_indicator
        log_odds[own] = np.linalg.lstsq(with_intercept(x[:, own]), effect)[0][1:] * steps[own]
        widest = max(widest, np.ptp(np.append(0, log_odds[own])))
    # Counted from each predictor's lowest level, so that the widest spans exactly the points asked for.
    points = np.zeros(x.shape[1])
    for source in effects:
        own = (sources == source) & is_indicator & (steps > 0)
        levels = np.append(0, log_odds[own])
        whole = np.round((levels - levels.min()) * settings["most_points"] / (widest or 1))
        points[own] = (whole[1:] - whole[0]) / steps[own]
    totals = x @ points
    intercept, slope = _regression(training, totals[:, None] / (totals.std() or 1), 1e-3).coefficients
    parameters = {
        "intercept": intercept,
        "coefficients": np.outer(points, slope / (totals.std() or 1)),
        "means": x.mean(axis=0),
        "points": points,
        "extent": np.array([totals.min(), totals.max()]),
    }
    return Learned(parameters)


def predict(parameters: Parameters, x: Floats) -> Floats:
    """Equal totals must tie exactly, however they were reached, or rounding error would rank them."""
    return softmax((x @ parameters["coefficients"]).round(10) + parameters["intercept"])


def _smooth_effects(training: Training, is_indicator: Flags) -> dict[int, Floats]:
    """Each predictor's part of each row's log odds. A number's bands lie on a line, or a curve of lower AIC."""
    x, sources = training.x, training.sources
    straight = ~is_indicator | ~np.isin(sources, sources[~is_indicator])
    curves = {
        source: bends(means, tuple(np.quantile(distinct, (0.1, 0.5, 0.9))))[0]
        for source, means in zip(sources[~is_indicator], x.T[~is_indicator], strict=True)
        if (distinct := np.unique(means)).size >= FEWEST_BANDS_TO_CURVE
    }
    if curves:
        found = _regression(training, np.column_stack([x[:, straight], *curves.values()]))
        chi_squares = (found.coefficients[:, 1] ** 2 / found.covariance.diagonal())[-len(curves) :]
        curves = {
            source: curves[source] for source, chi_square in zip(curves, chi_squares, strict=True) if chi_square > 2
        }
    design, owners = np.column_stack([x[:, straight], *curves.values()]), np.append(sources[straight], list(curves))
    coefficients = _regression(training, design).coefficients[1:, 1]
    return {source: design[:, owners == source] @ coefficients[owners == source] for source in np.unique(sources)}


def _regression(training: Training, columns: Floats, penalty: float = 1.0) -> Regression:
    """A weak penalty keeps a level with one outcome from taking all the points."""
    observed, penalties = training.observed, np.append(0, np.full(columns.shape[1], penalty))
    return fit_regression(
        with_intercept(columns), observed.labels, observed.sampling, penalty=penalties, tolerance=TOLERANCE
    )


LEARNERS = [
    Learner(
        name="points_score",
        label="Points score",
        description="a score of whole points, rounded from a logistic regression with a weak ridge penalty in which "
        "each band of a number stood at its mean, on a line or, if that lowered the AIC, a spline; the risk of each "
        "total came from a second logistic regression on the total alone",
        order=300,
        family="regression",
        fit=fit,
        predict=predict,
        cost=newton_cost,
        hyperparameters={"most_points": MOST_POINTS},
        column_importance=coefficient_sizes,
        contributions=linear_contributions,
        is_offered=False,
    )
]
