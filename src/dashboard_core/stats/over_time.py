"""Follow-up as it unfolds: the share who have had an event by each time, and how many are still at risk."""

import math
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.estimate import Estimate, ratio
from dashboard_core.stats.follow_up import EVENT
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import Sampling

ROUND_NUMBERS = tuple(digit * 10.0**power for power in range(-3, 10) for digit in (1, 2, 5))
ROUND_TIMES = {
    "hours": (1, 2, 6, 12, 24, 48, 72, 168),
    "days": (1, 2, 7, 14, 30, 90, 180, *(365.25 * years for years in (1, 2, 5, 10, 20))),
    "months": (1, 3, 6, 12, 24, 60, 120, 240),
}


def followed_to(sampling: Sampling, horizon: float) -> Sampling:
    """The same people with another horizon."""
    assert sampling.follow_up is not None
    return allow_for_censoring(sampling.enrolled, replace(sampling.follow_up, horizon=horizon))


def judged_at(held: HeldOut, horizon: float) -> HeldOut:
    """The same risks against the event by another time."""
    sampling = followed_to(held.sampling, horizon)
    assert sampling.follow_up is not None
    return HeldOut(sampling.follow_up.event, held.risk, sampling)


def incidence(sampling: Sampling, times: Floats, cause: int = EVENT) -> Floats:
    """The Aalen-Johansen estimate at rising `times`. It is NaN beyond the last person, if they were censored."""
    follow_up = sampling.follow_up
    assert follow_up is not None
    is_complete = replace(follow_up, horizon=math.inf).is_long_enough
    known_to = times if is_complete else times[times <= follow_up.time.max()]
    weight = followed_to(sampling, known_to.max(initial=0)).weight * (follow_up.cause == cause)
    shares = np.bincount(known_to.searchsorted(follow_up.time), weight, known_to.size + 1)[:-1].cumsum() / weight.size
    return np.append(shares, np.full(times.size - known_to.size, np.nan))


def expected_by(time: Floats, ended: Flags, weight: Floats) -> Floats:
    """The Nelson-Aalen cumulative hazard at each row's own time: how many such endings it would have on average."""
    place = np.unique(time, return_inverse=True)[1]
    return (np.bincount(place, weight * ended) / np.bincount(place, weight)[::-1].cumsum()[::-1]).cumsum()[place]


def rate_ratio(sampling: Sampling, ended: Flags, expected: Floats, members: Flags) -> Estimate:
    """Observed over expected endings in a group, against the same in the rest, with a robust log-rank p-value."""
    ours, theirs = (
        ratio(sampling.weight @ (ended * rows), sampling.weight @ (expected * rows)) for rows in (members, ~members)
    )
    gap = sampling.mean(ended - expected, members) - sampling.mean(ended - expected, ~members)
    return Estimate(float(ours / theirs) if theirs else math.inf, p_value=gap.estimate(test=True).p_value)


def at_risk(sampling: Sampling, times: Floats) -> Ints:
    """The people who were followed at least as far as each time, with no event of any kind before it."""
    assert sampling.follow_up is not None
    longest = np.zeros(sampling.people)
    np.maximum.at(longest, sampling.person, sampling.follow_up.time)
    return longest.size - np.sort(longest).searchsorted(times)


def round_time(at_most: float, unit: str) -> float:
    """The longest time of those that people quote in this unit."""
    usual = [time for time in ROUND_TIMES.get(unit, ()) if time <= at_most]
    return float(max(usual or [time for time in ROUND_NUMBERS if time <= at_most], default=ROUND_NUMBERS[0]))


def landmarks(end: float, unit: str) -> Floats:
    """A few round times from 0 up to `end`."""
    step = round_time(end / 3, unit)
    step *= math.ceil(end / step / 8)
    return step * np.arange(math.floor(end / step + 1e-9) + 1)
