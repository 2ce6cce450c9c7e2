"""How many people a prediction model needs (Riley et al. 2019), as R's pmsampsize works it out."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import logit, ndtri

from dashboard_core.errors import InputError

SHRINKAGE = 0.9
R2_OPTIMISM = 0.05
RISK_MARGIN = 0.05
QUADRATURE_POINTS = 100
# pmsampsize counts whole events among so many people.
NOMINAL_PEOPLE = 10_000


def largest_r2(prevalence: float) -> float:
    """The Cox-Snell R2 of a model that is always right."""
    return 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2


def r2_from_auc(auc: float, prevalence: float) -> float:
    """The Cox-Snell R2 if the log odds are normal, with one variance, in those with the outcome and those without.

    pmsampsize simulates a million such people. This integrates over them, so it needs no random seed.
    """
    _check_prevalence(prevalence)
    if not 0.5 < auc < 1:
        raise InputError("The anticipated AUC must lie between 0.5 and 1.")
    gap = math.sqrt(2) * ndtri(auc)
    points, weights = np.polynomial.hermite_e.hermegauss(QUADRATURE_POINTS)
    centre, shift = logit(prevalence) + gap * points, gap**2 / 2
    losses = prevalence * np.logaddexp(0, -centre - shift) + (1 - prevalence) * np.logaddexp(0, centre - shift)
    return 1 - (1 - largest_r2(prevalence)) * math.exp(2 * np.average(losses, weights=weights))


def riley(parameters: int, prevalence: float, r2: float) -> dict[str, int]:
    """The people that each criterion asks for. The requirement is the largest."""
    _check_prevalence(prevalence)
    people = _against_overfitting(parameters, r2, largest_r2(prevalence), f"a prevalence of {prevalence:g}")
    return people | {"overall_risk": math.ceil((1.96 / RISK_MARGIN) ** 2 * (prevalence * (1 - prevalence)))}


def riley_for_times(parameters: int, events_each: float, r2: float) -> dict[str, int]:
    """For time to an event. `events_each` is the rate times the mean follow-up.

    As in pmsampsize, the overall risk asks for no more people: `overall_risk_interval` says how precise it would be.
    """
    share = math.ceil(events_each * NOMINAL_PEOPLE) / NOMINAL_PEOPLE
    largest = 1 - math.exp(2 * share * (math.log(share) - 1))
    people = _against_overfitting(parameters, r2, largest, f"{events_each:.3g} events a person")
    return people | {"overall_risk": max(people.values())}


def overall_risk_interval(people: int, rate: float, follow_up: float, horizon: float) -> tuple[float, ...]:
    """The risk by the horizon at a constant rate, and the 95% limits that so many people would give it."""
    half = 1.96 * math.sqrt(rate / (people * follow_up))
    return tuple(-math.expm1(-max(each, 0) * horizon) for each in (rate, rate - half, rate + half))


def r2_from_c_index(c_index: float, events_each: float) -> float:
    """The Cox-Snell R2 by way of Royston's D and O'Quigley's R2, as in Riley et al."""
    if not 0.5 < c_index < 1:
        raise InputError("The anticipated C index must lie between 0.5 and 1.")
    royston_d = 5.5 * (c_index - 0.5) + 10.26 * (c_index - 0.5) ** 3
    return 1 - (1 + math.pi / 8 * royston_d**2) ** -events_each


def _against_overfitting(parameters: int, r2: float, largest: float, given: str) -> dict[str, int]:
    if parameters < 1:
        raise InputError("A model needs at least one parameter.")
    if not 1e-9 < r2 < largest:
        raise InputError(
            f"At {given}, a Cox-Snell R2 lies between 0 and {largest:.3f}. "
            f"If yours is Nagelkerke's, multiply it by {largest:.3f}."
        )

    def for_shrinkage(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log1p(-r2 / shrinkage)))

    return {"shrinkage": for_shrinkage(SHRINKAGE), "optimism": for_shrinkage(r2 / (r2 + R2_OPTIMISM * largest))}


def people_needed(parameters: int, shares: Sequence[float], auc: float) -> int:
    """The requirement for classes with these shares, each pair of which is told apart with this AUC.

    A multinomial model holds a logistic model for every pair of classes, which learns from that pair's people alone.
    So each pair must meet the criteria, and a binary outcome is the case of one pair.
    """
    needed = []
    for first, second in combinations(shares, 2):
        prevalence = second / (first + second)
        in_pair = max(riley(parameters, prevalence, r2_from_auc(auc, prevalence)).values())
        needed.append(math.ceil(round(in_pair / (first + second), 6)))
    return max(needed)


def _check_prevalence(prevalence: float) -> None:
    if not 0 < prevalence < 1:
        raise InputError("The prevalence is a share between 0 and 1. Write 17% as 0.17.")
