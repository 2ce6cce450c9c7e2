"""Rubin's (1987) rules for several imputed sets, with Barnard and Rubin's (1999) degrees of freedom."""

import math
from typing import NamedTuple

from scipy.special import stdtr, stdtrit

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Estimate


class Pooled(NamedTuple):
    """`missing_information` is the share of the precision that the gaps cost."""

    estimate: Estimate
    degrees_of_freedom: float
    missing_information: float


def pooled(values: Floats, variances: Floats, complete_degrees: float) -> Pooled:
    """`complete_degrees` are the degrees of freedom that there would be with no gaps."""
    sets, value, complete = values.size, float(values.mean()), max(complete_degrees, 1)
    between = (1 + 1 / sets) * float(values.var(ddof=1))
    total = float(variances.mean()) + between
    share = between / total
    observed = (complete + 1) / (complete + 3) * complete * (1 - share)
    degrees = 1 / (share**2 / (sets - 1) + 1 / observed)
    se = math.sqrt(total)
    half, p_value = float(stdtrit(degrees, 0.975)) * se, 2 * float(stdtr(degrees, -abs(value) / se))
    missing = share + (1 - share) * 2 / (degrees + 3)
    return Pooled(Estimate(value, value - half, value + half, se, p_value), degrees, missing)
