"""Is a predictor's effect a straight line in the log odds, or with follow-up in the log hazard?"""

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.stats.cox import RiskSets, fit_cox
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.held_out import one_class_reason
from dashboard_core.stats.regression import fit_regression, with_intercept
from dashboard_core.stats.sampling import Sampling


def positive_shift(values: Floats) -> float:
    """What to add before taking logs: nothing if all values are positive, otherwise enough to make the lowest 1."""
    return 0.0 if values.min() > 0 else float(1 - values.min())


def box_tidwell(
    event: Flags, values: Floats, sampling: Sampling, others: Floats | None = None, start: Floats | None = None
) -> Estimate:
    """The coefficient of x ln x beside x in a logistic or Cox regression, with its Wald test (Box and Tidwell 1962).

    `others` are columns to adjust for. `start` is the log odds of a fit on those and x, which only saves steps.
    """
    if reason := one_class_reason(event):
        return Estimate(note=reason)
    if np.unique(values).size < 3:
        return Estimate(note="Not estimable: a curve needs at least three distinct values.")
    x = values + positive_shift(values)
    # Dividing inside the log moves only the linear term, and keeps the two terms far from collinear.
    curve = x * np.log(x / x.mean()) - x
    design = with_intercept(x - x.mean(), curve - curve.mean(), *(() if others is None else others.T))
    if follow_up := sampling.follow_up:
        return fit_cox(design[:, 1:], RiskSets(follow_up.time, event, sampling.enrolled)).estimate(1)
    return (
        fit_regression(design, event, sampling, offset=None if start is None else start[None])
        .influence(2)
        .estimate(test=True)
    )
