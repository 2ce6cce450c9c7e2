"""Unpenalised Cox regression, cause-specific where there are competing events."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Learned, Learner, Training
from dashboard_core.learners.hazards import CAUSES, Causes, linear_hazard_contributions, linear_log_hazards, predictor
from dashboard_core.learners.linear import CURVES
from dashboard_core.learners.tuning.trial import Settings
from dashboard_core.learners.unpenalised import TOLERANCE, Finite, affordable_curves, fit_finite, newton_cost, too_wide
from dashboard_core.stats.cox import CoxRegression, RiskSets, fit_cox


def finite_cox(x: Floats, risk_sets: RiskSets) -> Finite[CoxRegression]:
    def fit_columns(columns: Floats, penalty: Floats) -> tuple[CoxRegression, Floats]:
        estimates = fit_cox(columns, risk_sets, penalty=penalty, tolerance=TOLERANCE)
        return estimates, estimates.inverse_information.diagonal()

    return fit_finite(x, x.shape[1] > risk_sets.events.size, fit_columns)


def fit(training: Training, settings: Settings) -> Learned:
    causes, width = Causes.of(training), training.x.shape[1]
    fits = [finite_cox(training.x, each) for each in causes.risk_sets]
    coefficients, covariance = np.zeros((width, len(fits))), np.full((len(fits), width, width), np.nan)
    notes: list[str] = []
    methods = []
    for index, (cause, each) in enumerate(zip(CAUSES, fits, strict=False)):
        coefficients[each.used, index] = each.estimates.coefficients
        sound = each.sound[each.used]
        covariance[index][np.ix_(each.sound, each.sound)] = each.estimates.covariance[np.ix_(sound, sound)]
        notes += each.notes(
            training, "hazard ratios", f"{cause}s in training", f"go with no {cause}, or only the first,"
        )
        methods.append(each.method(training, "Cox", f"{cause}s", cause))
    parameters = {"coefficients": coefficients, "covariance": covariance, "means": training.x.mean(axis=0)}
    likelihoods = [each.estimates.likelihood for each in fits]
    means, variances = zip(*(each.baseline_error(training.x) for each in likelihoods), strict=True)
    parameters |= causes.baseline(likelihoods) | {
        "baseline_variance": np.array(variances),
        "baseline_means": np.array(means),
    }
    return Learned(parameters, tuple(dict.fromkeys(notes)), method="; and ".join(filter(None, methods)))


LEARNERS = [
    Learner(
        name="cox",
        label="Cox regression",
        description="unpenalised Cox regression, with Efron's method for ties",
        order=5,
        family="regression",
        fit=fit,
        predict=predictor(linear_log_hazards),
        cost=newton_cost,
        too_wide=too_wide,
        hyperparameters={"curves": CURVES},
        ladders=affordable_curves,
        contributions=linear_hazard_contributions,
        contribution_scale="log hazard",
        log_hazards=linear_log_hazards,
    )
]
