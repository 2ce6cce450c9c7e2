"""Tests of a group of a regression's terms."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from dashboard_core.arrays import Floats


class TermsTest(NamedTuple):
    chi_square: float
    degrees_of_freedom: int
    p_value: float


def wald_test(estimates: Floats, covariance: Floats) -> TermsTest:
    scale = np.sqrt(covariance.diagonal())
    solved, _, rank, _ = np.linalg.lstsq(covariance / np.outer(scale, scale), estimates / scale, rcond=1e-12)
    statistic = float(estimates / scale @ solved)
    return TermsTest(statistic, int(rank), float(chdtrc(rank, statistic)))


def ratio_test(gain: float, usual: Floats, sandwich: Floats) -> TermsTest:
    """From the `gain` in log likelihood, and two covariances of the added terms.

    Where they differ, this is Rao and Scott's (1984) test with Satterthwaite's approximation.
    """
    effects = np.linalg.solve(usual, sandwich)
    statistic = 2 * max(gain, 0) * len(usual) / effects.trace()
    degrees = effects.trace() ** 2 / (effects @ effects).trace()
    return TermsTest(float(statistic), len(usual), float(chdtrc(degrees, statistic * degrees / len(usual))))
