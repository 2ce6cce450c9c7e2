"""A fitted regression's estimates: reading them, fitting them again, pooling them and shrinking them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.learners.base import Training
from dashboard_core.learners.hazards import Causes
from dashboard_core.learners.model import Model
from dashboard_core.learners.probabilities import log_probabilities
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.cox import PartialLikelihood, fit_cox
from dashboard_core.stats.regression import fit_recalibration

INTERCEPT = -1


def has_covariance(model: Model) -> bool:
    """Whether it is a regression with no penalty, or with one only on terms that separate the outcome."""
    if (covariance := model.parameters.get("covariance")) is None:
        return False
    variances = np.diagonal(covariance, axis1=-2, axis2=-1)
    return bool(np.isfinite(variances[..., columns_of(model) != INTERCEPT]).any())


def estimates_of(model: Model) -> Floats:
    """In the order of the covariance: a line for each cause, or one line for all the classes."""
    coefficients = model.parameters["coefficients"]
    if model.has_hazards:
        return coefficients.T
    table = np.vstack([model.parameters["intercept"], coefficients])
    return (table[:, 1:] - table[:, :1]).T.reshape(1, -1)


def covariances_of(model: Model) -> Floats:
    """One for each line of the estimates."""
    covariance = model.parameters["covariance"]
    return covariance.reshape(-1, *covariance.shape[-2:])


def columns_of(model: Model) -> Ints:
    """The column of the model's matrix that each estimate on a line belongs to, or `INTERCEPT`."""
    width = len(model.terms)
    return np.arange(width) if model.has_hazards else np.tile(np.arange(INTERCEPT, width), len(model.classes) - 1)


def refitted(model: Model, x: Floats, observed: Observed) -> Model:
    """The same columns and settings, fitted to other rows of the model's matrix."""
    if observed.follow_up and not model.has_hazards:
        rows, observed = observed.where_known()
        x = x[rows]
    sources, names = np.array([term.source for term in model.terms]), tuple(each.name for each in model.inputs)
    learned = model.learner.fit(Training(x, observed, sources, names, 0), model.settings)
    return replace(model, parameters=learned.parameters, adjustments=())


def pooled_model(models: Sequence[Model]) -> Model:
    """By Rubin's rules, from the fits to several imputed sets."""
    first = models[0]
    parameters = {name: np.mean([each.parameters[name] for each in models], axis=0) for name in first.parameters}
    by_line = np.array([estimates_of(each) for each in models]).swapaxes(0, 1)
    between = np.array([np.cov(line, rowvar=False) for line in by_line]).reshape(parameters["covariance"].shape)
    parameters["covariance"] += (1 + 1 / len(models)) * between
    return replace(first, parameters=parameters)


def slopes_of(model: Model, x: Floats, observed: Observed) -> Floats:
    """The calibration slope of the linear predictor in these rows: one for each cause, or one for all the classes."""
    if model.has_hazards:
        pairs = zip((x @ model.parameters["coefficients"]).T, Causes(observed).risk_sets, strict=False)
        return np.array([fit_cox(each[:, None], sets, tolerance=1e-6).coefficients[0] for each, sets in pairs])
    logs = log_probabilities(model.predict_from(x))
    return np.array([fit_recalibration(logs, observed.labels, observed.sampling, with_slope=True)[0]])


def shrunk(model: Model, slopes: Floats, x: Floats, observed: Observed) -> Model:
    """With the intercepts or baselines estimated again in these rows. The covariance is left as it was."""
    parameters = {**model.parameters, "coefficients": model.parameters["coefficients"] * slopes}
    if model.has_hazards:
        causes = Causes(observed)
        pairs = zip(causes.risk_sets, (x @ parameters["coefficients"]).T, strict=True)
        return replace(model, parameters=parameters | causes.baseline([PartialLikelihood(*each) for each in pairs]))
    scores = x @ parameters["coefficients"] + parameters["intercept"]
    shifts = fit_recalibration(scores, observed.labels, observed.sampling, with_slope=False)[1]
    return replace(model, parameters=parameters | {"intercept": parameters["intercept"] + shifts}, adjustments=())
