"""A number with its 95% interval, and the usual ways to get one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dashboard_core.arrays import Floats

Z_95 = 1.959963984540054
ANY_NUMBER = (-math.inf, math.inf)
NO_VARIATION = "No interval: there is no variation to estimate it from."


@dataclass(frozen=True)
class Estimate:
    """What is undefined is NaN, and `note` says why."""

    value: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    se: float = math.nan
    p_value: float = math.nan
    note: str = ""


@dataclass(frozen=True, eq=False)
class Influence:
    """An estimate, and how far each person's rows together move it. That gives every interval and test.

    `a - b` compares two estimates on the same people. Without `by_person` there is no interval. A share also has
    `trials`: the number of equal, independent people who would make it as precise.
    """

    value: float = math.nan
    by_person: Floats | None = None
    note: str = ""
    trials: float = 0.0

    def __sub__(self, other: Self) -> Self:
        if self.by_person is None or other.by_person is None:
            return type(self)(self.value - other.value, note=self.note if self.by_person is None else other.note)
        return type(self)(self.value - other.value, self.by_person - other.by_person)

    @property
    def se(self) -> float:
        return math.nan if self.by_person is None else math.sqrt(self.by_person @ self.by_person)

    def with_se(self, se: float) -> Self:
        """For equal, independent rows, where the textbook has its own standard error."""
        return (
            replace(self, by_person=self.by_person * (se / self.se)) if self.by_person is not None and self.se else self
        )

    def estimate(self, widening: float = 1.0, within: tuple[float, float] = ANY_NUMBER, test: bool = False) -> Estimate:
        """With its variance multiplied by `widening`: Wilson's interval for a share, and otherwise Wald's."""
        if self.trials:
            return share_of(self.value * self.trials / widening, self.trials / widening)
        if self.by_person is None:
            return Estimate(self.value, note=self.note)
        found = wald(self.value, self.se * math.sqrt(widening), within, test)
        return replace(found, note=self.note or found.note)


def wald(value: float, se: float, within: tuple[float, float] = ANY_NUMBER, test: bool = False) -> Estimate:
    """Value plus or minus 1.96 standard errors; with `test`, the p-value against zero."""
    if not se > 1e-12:
        return Estimate(value, p_value=1.0 if test and abs(value) < 1e-12 else math.nan, note=NO_VARIATION)
    lower, upper = max(value - Z_95 * se, within[0]), min(value + Z_95 * se, within[1])
    return Estimate(value, lower, upper, se, two_sided_p(value / se) if test else math.nan)


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Division that gives NaN where the divisor is not positive."""
    divisor = np.asarray(bottom, dtype=np.float64)
    return np.asarray(top) / np.where(divisor > 0, divisor, np.nan)


def wilson(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """A share and its Wilson (1927) score interval, without continuity correction."""
    share, prior_weight = ratio(successes, trials), ratio(Z_95**2, trials)
    centre = (share + prior_weight / 2) / (1 + prior_weight)
    half = np.sqrt(share * (1 - share) * prior_weight + prior_weight**2 / 4) / (1 + prior_weight)
    return share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def share_of(successes: float, trials: float, if_no_one: str = "Not estimable: no one to count.") -> Estimate:
    share, lower, upper = wilson(successes, trials)
    return Estimate(float(share), float(lower), float(upper), note="" if trials > 0 else if_no_one)


def over_repeats(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over repeats of cross-validation. Repeats test the same people, so the interval does not shrink."""
    if len(estimates) == 1:
        return estimates[0]
    parts = [(each.value, each.lower, each.upper, each.se, each.p_value) for each in estimates]
    value, lower, upper, se, p_value = np.mean(parts, axis=0).tolist()
    if se > 0 and not math.isnan(p_value):
        p_value = two_sided_p(value / se)
    return Estimate(value, lower, upper, se, p_value, next((each.note for each in estimates if each.note), ""))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's (1979) step-down adjustment. A missing p-value stays missing and is not counted as a test."""
    raw = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    adjusted = np.full(raw.shape, np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(raw[order] * np.arange(order.size, 0, -1)), 1)
    return adjusted
