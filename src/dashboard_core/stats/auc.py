"""The area under the ROC curve: the chance that a person with the outcome has the higher risk, ties counting half.

It is never flipped, so a score that ranks backwards has an AUC below 0.5.
"""

import math
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Flags
from dashboard_core.cache import remembered_for
from dashboard_core.stats.estimate import Influence
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses, one_class_reason


def auc(held: HeldOut) -> Influence:
    """With the variance of DeLong and others (1988), which summed by person is Obuchowski's (1997)."""
    return remembered_for(held, "auc", lambda: _from_placements(held))


def hanley_mcneil(held: HeldOut) -> Influence:
    """With the variance of Hanley and McNeil (1982), which exists only for equal, independent rows."""
    found = auc(held)
    if found.note or not held.sampling.is_plain:
        return found
    area, events, others = found.value, held.event.sum(), (~held.event).sum()
    variance = area * (1 - area) + (events - 1) * (area / (2 - area) - area**2)
    variance += (others - 1) * (2 * area**2 / (1 + area) - area**2)
    return found.with_se(math.sqrt(variance / (events * others)))


def mean_auc(held: HeldOutClasses) -> Influence:
    """The plain mean of each class's AUC against the rest."""
    count = held.probabilities.shape[1]
    classes = [1] if count == 2 else range(count)
    areas = [auc(HeldOut(held.labels == each, held.probabilities[:, each], held.sampling)) for each in classes]
    if math.isnan(value := float(np.mean([each.value for each in areas]))):
        return Influence(note="Not estimable: a class has no one in it.")
    known = [each.by_person for each in areas if each.by_person is not None]
    return Influence(value, np.sum(known, axis=0) / len(areas) if known else None)


def _from_placements(held: HeldOut) -> Influence:
    """A row's placement is the share of the other class that the model ranks correctly against it."""
    event, weight = held.event, held.sampling.weight
    if reason := one_class_reason(held.known_event):
        return Influence(note=reason)
    tie = np.unique(held.risk, return_inverse=True)[1]
    events, others = np.bincount(tie, weight * event), np.bincount(tie, weight * ~event)
    events_below, others_below = ((each.cumsum() - each / 2) / each.sum() for each in (events, others))
    of_events, of_others = (
        held.sampling.mean(others_below[tie], event),
        held.sampling.mean(1 - events_below[tie], ~event),
    )
    if of_events.by_person is None or of_others.by_person is None:
        return Influence(
            of_events.value, note="No interval: it needs at least two people with the outcome and two without."
        )
    of_each = _divisor(held, event) * of_events.by_person + _divisor(held, ~event) * of_others.by_person
    found = Influence(of_events.value, of_each)
    if abs(found.value - 0.5) > 0.5 - 1e-12:
        note = "No interval: the risks separate the outcome perfectly in this sample."
        return replace(found, value=float(round(found.value)), note=note)
    return replace(found, note="No interval: everyone has the same risk.") if events.size == 1 else found


def _divisor(held: HeldOut, among: Flags) -> float:
    """DeLong divides by n - 1 in each class. With censoring it is done once for everyone, as in riskRegression."""
    everyone, own = held.sampling.people, held.sampling.count(among)
    return 1.0 if held.sampling.known.all() else math.sqrt((1 - 1 / own) / (1 - 1 / everyone))
