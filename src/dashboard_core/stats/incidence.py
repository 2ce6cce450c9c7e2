"""Risks over time from cause-specific proportional hazards, with a baseline that gives away no one's time."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.stats.cox import PartialLikelihood, RiskSets

STEPS = 20
FEWEST_PEOPLE_A_SPAN = 5
LARGEST_LOG_HAZARD = 200


def steps_to(horizon: float) -> Floats:
    return np.linspace(0, horizon, STEPS + 1)


def spans(sets: RiskSets, horizon: float) -> Floats:
    """The limits of spans from 0 to the horizon: its steps, joined until each has the events of several people."""
    times, people = steps_to(horizon), sets.sampling.person[sets.events]
    ends, start = [0], 0
    for step, stop in enumerate(np.searchsorted(sets.times[sets.at], times[1:-1], side="right"), start=1):
        if min(np.unique(people[start:stop]).size, np.unique(people[stop:]).size) >= FEWEST_PEOPLE_A_SPAN:
            ends, start = [*ends, step], stop
    return times[[*ends, STEPS]]


def baseline_hazard(likelihood: PartialLikelihood, limits: Floats) -> Floats:
    """The cumulative hazard at each step: exact at the `limits` of the spans, and a straight line within each."""
    return np.interp(steps_to(limits[-1]), limits, np.append(0, likelihood.cumulative_hazard(limits[1:])))


def cumulative_incidence(log_hazards: Floats, baseline: Floats) -> Floats:
    """The first cause's risk, people by times. `log_hazards` is people by causes, and `baseline` times by causes."""
    ratios, rises = np.exp(log_hazards.clip(-LARGEST_LOG_HAZARD, LARGEST_LOG_HAZARD)), np.diff(baseline, axis=0)
    of_any = ratios @ rises.T
    share = np.divide(np.outer(ratios[:, 0], rises[:, 0]), of_any, out=np.zeros_like(of_any), where=of_any > 0)
    risks = np.zeros((len(ratios), len(baseline)))
    np.cumsum(np.exp(-ratios @ baseline[:-1].T) * -np.expm1(-of_any) * share, axis=1, out=risks[:, 1:])
    return risks
