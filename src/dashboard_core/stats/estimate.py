"""A number with its 95% interval, and the usual ways to get one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dashboard_core.arrays import Flags, Floats

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """What is undefined is NaN, and `note` says why."""

    value: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    se: float = math.nan
    p_value: float = math.nan
    note: str = ""


def one_class_reason(event: Flags) -> str:
    """Why events cannot be compared with non-events, or nothing if they can."""
    if not event.any():
        return "Not estimable: no one has the outcome."
    return "Not estimable: everyone has the outcome." if event.all() else ""


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def wald(value: float, se: float, *, test: bool = False, within: tuple[float, float] = (-np.inf, np.inf)) -> Estimate:
    """Value plus or minus 1.96 standard errors; with `test`, the p-value against zero."""
    value, se = float(value), float(se)
    if not se > 1e-12:
        return Estimate(value, note="No interval: there is no variation to estimate it from.")
    lower, upper = max(value - Z_95 * se, within[0]), min(value + Z_95 * se, within[1])
    return Estimate(value, lower, upper, se, two_sided_p(value / se) if test else math.nan)


def mean_of(values: Floats, *, test: bool = False, within: tuple[float, float] = (-np.inf, np.inf)) -> Estimate:
    """The mean of one value for each person."""
    if not values.size:
        return Estimate(note="Not estimable: there is no one to average over.")
    se = values.std(ddof=1) / math.sqrt(values.size) if values.size > 1 else math.nan
    return wald(values.mean(), se, test=test, within=within)


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """Division that gives NaN where the divisor is not positive."""
    divisor = np.asarray(bottom, dtype=np.float64)
    return np.asarray(top) / np.where(divisor > 0, divisor, np.nan)


def wilson(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """A share and its Wilson (1927) score interval, without continuity correction."""
    share, pull = ratio(successes, trials), ratio(Z_95**2, trials)
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(share * (1 - share) * pull + pull**2 / 4) / (1 + pull)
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
