"""Harrell's C: of two people, how often the one who had the event sooner had the higher risk, ties counting half.

It stops at the horizon, and those with a competing event stay at risk until then (Wolbers and others 2009). A pair
counts only if its order is known, so there are no censoring weights.
"""

import math

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.stats.auc import auc
from dashboard_core.stats.estimate import Influence
from dashboard_core.stats.follow_up import COMPETING, FollowUp
from dashboard_core.stats.held_out import HeldOut


def c_index(held: HeldOut) -> Influence:
    """With no follow-up every event is as soon as any other, which leaves the AUC."""
    follow_up, sampling = held.sampling.follow_up, held.sampling.enrolled
    if follow_up is None:
        return auc(held)
    event, weight, stage = held.event, sampling.weight, _stages(follow_up)
    everyone, events = np.bincount(stage, weight), np.bincount(stage, weight * event)
    pairs = weight * (event * (everyone.sum() - everyone.cumsum())[stage] + (events.cumsum() - events)[stage])
    if not (total := pairs.sum()) > 1e-9:
        return Influence(note="Not estimable: no one was followed beyond another's event.")
    rank = np.unique(held.risk, return_inverse=True)[1]
    # A tie in risk counts half: it is broken once each way.
    ways = (1, -1) if rank.max() + 1 < rank.size else (1,)
    orders = (np.argsort(rank * (everyone.size + 1) + way * stage) for way in ways)
    concordant = weight * np.mean([_concordant(order, stage, event, weight) for order in orders], axis=0)
    value = float(concordant.sum() / total)
    correction = math.sqrt(sampling.people / max(sampling.people - 1, 1))
    return Influence(value, sampling.by_person(concordant - value * pairs) * 2 * correction / total)


def _stages(follow_up: FollowUp) -> Ints:
    """How many distinct event times each row outlasted. A pair counts if the row at the lower stage had the event."""
    event = follow_up.event
    times, time = np.unique(follow_up.time[event]), np.where(follow_up.cause == COMPETING, np.inf, follow_up.time)
    return times.searchsorted(time, "right") - event


def _concordant(order: Ints, stage: Ints, event: Flags, weight: Floats) -> Floats:
    """For each row, the weight of the others with whom it makes a concordant pair. `order` is from the lowest risk up.

    Each pair is met once, at the highest bit in which its stages differ. Moving the rows with that bit to the end,
    in their order, keeps together those that agree so far.
    """
    stage, weight, of_event, found = stage[order], weight[order], (weight * event)[order], np.zeros(order.size)
    for bit in reversed(range(int(stage.max()).bit_length())):
        later = (stage >> bit & 1).astype(bool)
        limits = np.flatnonzero(np.diff(stage >> bit + 1, prepend=-1, append=-1))
        outlasting, sooner = (np.append(0, each.cumsum()) for each in (weight * later, of_event * ~later))
        below = outlasting[:-1] - outlasting[limits[:-1]].repeat(np.diff(limits))
        above = sooner[limits[1:]].repeat(np.diff(limits)) - sooner[1:]
        found += np.where(later, above, below * (of_event > 0))
        moved = np.argsort(later, kind="stable")
        order, stage = order[moved], stage[moved]
        weight, of_event, found = weight[moved], of_event[moved], found[moved]
    return np.bincount(order, found).astype(float)
