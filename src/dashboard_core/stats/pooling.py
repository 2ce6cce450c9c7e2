"""Random-effects pooling of one estimate from each site, as metafor's `rma(method = "REML", test = "adhoc")`."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Estimate

METHOD = (
    "random-effects meta-analysis, with the between-site variance by restricted maximum likelihood (REML) and "
    "Hartung-Knapp intervals that were never narrower than the usual ones. The 95% prediction interval for a new site "
    "used a t distribution with two degrees of freedom fewer than the sites pooled (Higgins et al. 2009)"
)


@dataclass(frozen=True)
class Pooled:
    """`prediction` is where a new site's true value would lie. `i2` is the share of the spread beyond chance."""

    mean: Estimate
    prediction: Estimate
    tau2: float = math.nan
    i2: float = math.nan


def pool(values: Floats, errors: Floats) -> Pooled:
    """The interval is Hartung and Knapp's, kept from being narrower than the usual one.

    The prediction interval has k - 2 degrees of freedom (Higgins et al. 2009), so it needs three sites.
    """
    count, variances = values.size, errors**2
    too_few = Estimate(note="Not estimable: a prediction interval needs at least three sites with an estimate.")
    if count < 2:
        return Pooled(Estimate(note="Not estimable: pooling needs at least two sites with an estimate."), too_few)
    tau2 = _between_site_variance(values, variances)
    weights = 1 / (variances + tau2)
    mean = float(np.average(values, weights=weights))
    se = math.sqrt(max(weights @ (values - mean) ** 2 / (count - 1), 1) / weights.sum())
    precision = 1 / variances
    typical_variance = (count - 1) / (precision.sum() - precision @ precision / precision.sum())
    return Pooled(
        _student(mean, se, count - 1),
        _student(mean, math.sqrt(tau2 + se**2), count - 2) if count > 2 else too_few,
        tau2,
        float(tau2 / (tau2 + typical_variance)),
    )


def _student(value: float, se: float, degrees: int) -> Estimate:
    half = float(stdtrit(degrees, 0.975)) * se
    return Estimate(value, value - half, value + half, se)


def _between_site_variance(values: Floats, variances: Floats) -> float:
    """Restricted maximum likelihood. The likelihood can have two peaks, so a coarse search comes first."""
    from scipy.optimize import minimize_scalar

    def deviance(tau2: float) -> float:
        weights = 1 / (variances + tau2)
        residuals = values - np.average(values, weights=weights)
        return float(weights @ residuals**2 - np.log(weights).sum() + np.log(weights.sum()))

    grid = np.append(0, np.geomspace(1e-6, 10, 60) * (np.ptp(values) ** 2 + variances.min()))
    best = int(np.argmin([deviance(each) for each in grid[:-1]]))
    found = minimize_scalar(deviance, bounds=(grid[max(best - 1, 0)], grid[best + 1]), options={"xatol": 1e-12})
    return float(found.x) if found.fun < deviance(0) - 1e-12 else 0.0
