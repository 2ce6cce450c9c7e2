"""Unpenalised logistic regression, multinomial for classes."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Learned, Learner, Training
from dashboard_core.learners.linear import (
    CURVES,
    coefficient_sizes,
    linear_contributions,
    predict_linear,
)
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.learners.unpenalised import TOLERANCE, affordable_curves, fit_finite, newton_cost, too_wide
from dashboard_core.stats.regression import Regression, fit_regression, with_intercept


def fit(training: Training, settings: Settings) -> Learned:
    x, observed, class_count = training.x, training.observed, training.observed.class_count

    def fit_columns(columns: Floats, penalty: Floats) -> tuple[Regression, Floats]:
        design, penalty = with_intercept(columns), np.append(0.0, penalty)
        estimates = fit_regression(
            design, observed.labels, observed.sampling, class_count, penalty=penalty, tolerance=TOLERANCE
        )
        return estimates, np.abs(estimates.inverse_information.diagonal()).reshape(class_count - 1, -1).max(axis=0)[1:]

    finite = fit_finite(x, x.shape[1] >= len(x) - 1, fit_columns)
    table = np.zeros((x.shape[1] + 1, class_count))
    table[np.append(True, finite.used)] = finite.estimates.coefficients
    fitted, sound = (np.tile(np.append(True, flags), class_count - 1) for flags in (finite.used, finite.sound))
    covariance = np.full((fitted.size, fitted.size), np.nan)
    covariance[np.ix_(sound, sound)] = finite.estimates.covariance[np.ix_(sound[fitted], sound[fitted])]
    parameters = {"intercept": table[0], "coefficients": table[1:], "covariance": covariance, "means": x.mean(axis=0)}
    notes = finite.notes(training, "odds ratios", "training rows", "go with one outcome only")
    return Learned(parameters, notes, method=finite.method(training, "logistic", "rows", "outcome"))


LEARNERS = [
    Learner(
        name="logistic",
        label="Logistic regression",
        description="unpenalised logistic regression, fitted by maximum likelihood",
        order=10,
        family="regression",
        fit=fit,
        predict=predict_linear,
        cost=newton_cost,
        too_wide=too_wide,
        hyperparameters={"curves": CURVES},
        ladders=affordable_curves,
        column_importance=coefficient_sizes,
        contributions=linear_contributions,
    )
]
