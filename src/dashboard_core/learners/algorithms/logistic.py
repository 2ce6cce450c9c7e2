"""Unpenalised logistic regression, multinomial for classes."""

import numpy as np

from dashboard_core.arrays import Flags
from dashboard_core.learners.base import Learned, Learner, Training
from dashboard_core.learners.linear import coefficient_sizes, independent_columns, linear_contributions, predict_linear
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.phrases import quoted
from dashboard_core.stats.regression import RUNAWAY_ERROR, fit_regression, with_intercept

MOST_NAMED = 5
PENALISED = "logistic regression with a weak ridge penalty (a standard normal prior for a scaled term) on {}"
SEPARATED = "the terms of {} that separated the outcome, and no penalty on the rest"


def fit(training: Training, settings: Settings) -> Learned:
    x, observed, class_count = training.x, training.observed, training.observed.class_count
    too_wide = x.shape[1] >= len(x) - 1
    used = np.ones(x.shape[1], dtype=bool) if too_wide else independent_columns(x)
    design, held_back = with_intercept(x[:, used]), np.full(used.sum(), too_wide)
    for _ in range(3):
        penalty = np.append(0.0, held_back)
        estimates = fit_regression(
            design, observed.labels, observed.sampling, class_count, penalty=penalty, tolerance=1e-8
        )
        variances = np.diag(estimates.inverse_information).reshape(class_count - 1, -1)[:, 1:]
        runaway = ~held_back & (np.abs(variances).max(axis=0) > RUNAWAY_ERROR**2)
        if not runaway.any():
            break
        held_back |= runaway
    separated = np.zeros_like(used)
    separated[used] = held_back
    table = np.zeros((x.shape[1] + 1, class_count))
    table[np.append(True, used)] = estimates.coefficients
    fitted, sound = (np.tile(np.append(True, flags), class_count - 1) for flags in (used, used & ~separated))
    covariance = np.full((fitted.size, fitted.size), np.nan)
    covariance[np.ix_(sound, sound)] = estimates.covariance[np.ix_(sound[fitted], sound[fitted])]
    parameters = {"intercept": table[0], "coefficients": table[1:], "covariance": covariance, "means": x.mean(axis=0)}
    which = (
        "every term, there being more terms than rows" if too_wide else SEPARATED.format(_named(training, separated))
    )
    method = PENALISED.format(which) if separated.any() else ""
    return Learned(parameters, _notes(training, ~used, separated, too_wide), method)


def _named(training: Training, columns: Flags) -> str:
    return quoted([training.predictors[source] for source in np.unique(training.sources[columns])], MOST_NAMED)


def _notes(training: Training, repeated: Flags, separated: Flags, too_wide: bool) -> tuple[str, ...]:
    remedy = "A weak penalty keeps those estimates finite, and their odds ratios have no interval."
    if too_wide:
        return (f"There are more terms than training rows, so no unpenalised estimate exists. {remedy} Prefer ridge.",)
    notes = []
    if separated.any():
        notes.append(
            f"Separation: some values of {_named(training, separated)} go with one outcome only in training. {remedy}"
        )
    if repeated.any():
        notes.append(f"Terms of {_named(training, repeated)} repeat what other terms already say, and were left out.")
    return tuple(notes)


LEARNERS = [
    Learner(
        name="logistic",
        label="Logistic regression",
        description="unpenalised logistic regression, fitted by maximum likelihood",
        order=10,
        family="regression",
        fit=fit,
        predict=predict_linear,
        cost=0.005,
        column_importance=coefficient_sizes,
        contributions=linear_contributions,
    )
]
