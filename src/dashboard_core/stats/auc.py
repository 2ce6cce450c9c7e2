"""The area under the ROC curve: the chance that a person with the outcome has the higher risk, ties counting half.

It is never flipped, so a score that ranks backwards has an AUC below 0.5.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.stats.estimate import Estimate, one_class_reason, wald


@dataclass(frozen=True, eq=False)
class Placements:
    """For each person, the share of the other class that the model ranks correctly against them.

    One sort gives them, and they then serve the interval and every paired test (DeLong et al. 1988).
    """

    event: Flags
    of_events: Floats
    of_others: Floats


def auc(event: Flags, risk: Floats) -> float:
    """NaN unless there are both events and non-events."""
    event = np.asarray(event, dtype=bool)
    if one_class_reason(event):
        return math.nan
    others, events = np.sort(risk[~event]), np.sort(risk[event])
    wins = others.searchsorted(events, "left").sum() + others.searchsorted(events, "right").sum()
    return float(wins / (2 * events.size * others.size))


def placements(event: Flags, risk: Floats) -> Placements:
    if one_class_reason(event):
        return Placements(event, np.empty(0), np.empty(0))
    distinct, tie = np.unique(risk, return_inverse=True)
    event_ties, other_ties = tie[event], tie[~event]
    events = np.bincount(event_ties, minlength=distinct.size)
    others = np.bincount(other_ties, minlength=distinct.size)
    others_below = (others.cumsum() - others / 2) / other_ties.size
    events_above = 1 - (events.cumsum() - events / 2) / event_ties.size
    return Placements(event, others_below[event_ties], events_above[other_ties])


def delong(placed: Placements) -> Estimate:
    """The AUC with DeLong's interval, cut to 0..1."""
    return _without_interval(placed) or wald(
        placed.of_events.mean(), _delong_se(placed.of_events, placed.of_others), within=(0, 1)
    )


def hanley_mcneil(placed: Placements) -> Estimate:
    """The AUC with the interval of Hanley and McNeil (1982), which needs only the AUC and the two counts."""
    if limited := _without_interval(placed):
        return limited
    area, events, others = placed.of_events.mean(), placed.of_events.size, placed.of_others.size
    spread = area * (1 - area) + (events - 1) * (area / (2 - area) - area**2)
    spread += (others - 1) * (2 * area**2 / (1 + area) - area**2)
    return wald(area, math.sqrt(spread / (events * others)), within=(0, 1))


def auc_difference(model: Placements, reference: Placements) -> Estimate:
    """The model's AUC less the reference's on the same people, with DeLong's paired test."""
    if reason := one_class_reason(model.event):
        return Estimate(note=reason)
    of_events, of_others = model.of_events - reference.of_events, model.of_others - reference.of_others
    if min(of_events.size, of_others.size) < 2:
        return Estimate(float(of_events.mean()), note=_ONE_PERSON)
    if not (of_events.any() or of_others.any()):
        return Estimate(0.0, p_value=1.0, note="No interval: the two models rank people alike.")
    return wald(of_events.mean(), _delong_se(of_events, of_others), test=True, within=(-1, 1))


def mean_auc(by_class: Sequence[Placements]) -> Estimate:
    """The mean of each class's AUC against the rest. DeLong's argument applies to the mean of a person's placements."""
    if any(one_class_reason(placed.event) for placed in by_class):
        return Estimate(note="Not estimable: a class has no one in it.")
    influence = np.zeros(by_class[0].event.size)
    for placed in by_class:
        for rows, shares in ((placed.event, placed.of_events), (~placed.event, placed.of_others)):
            influence[rows] += (shares - shares.mean()) / math.sqrt(shares.size * max(shares.size - 1, 1))
    area = np.mean([placed.of_events.mean() for placed in by_class])
    return wald(float(area), math.sqrt(influence @ influence) / len(by_class), within=(0, 1))


AUC_INTERVALS = {"delong": delong, "hanley_mcneil": hanley_mcneil}

_ONE_PERSON = "No interval: it needs at least two people with the outcome and two without."


def _delong_se(of_events: Floats, of_others: Floats) -> float:
    return math.sqrt(of_events.var(ddof=1) / of_events.size + of_others.var(ddof=1) / of_others.size)


def _without_interval(placed: Placements) -> Estimate | None:
    """The cases in which a formula would give no interval, or one of zero width."""
    if reason := one_class_reason(placed.event):
        return Estimate(note=reason)
    area = float(placed.of_events.mean())
    if min(placed.of_events.size, placed.of_others.size) < 2:
        return Estimate(area, note=_ONE_PERSON)
    if area in (0, 1):
        return Estimate(area, note="No interval: the risks separate the outcome perfectly in this sample.")
    if np.ptp(placed.of_events) == np.ptp(placed.of_others) == 0:
        return Estimate(area, note="No interval: everyone has the same risk.")
    return None
