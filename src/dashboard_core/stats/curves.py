"""ROC and precision-recall curves. Tied risks move together, so the area under the ROC curve is the AUC."""

from collections.abc import Sequence

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Estimate, ratio
from dashboard_core.stats.thresholds import Counts

Curve = tuple[Floats, Floats]


def roc(every: Counts) -> Curve:
    """1 - specificity and sensitivity, from the counts at every threshold."""
    return ratio(every.false_positives, every.people - every.events), ratio(every.true_positives, every.events)


def mean_roc(curves: Sequence[Curve]) -> Curve:
    """The mean sensitivity at each specificity, so that the area is the mean of the areas."""
    across = np.unique(np.concatenate([x for x, _ in curves]))
    # A curve can rise straight up, so each specificity has a sensitivity on arriving and another on leaving.
    arriving = np.mean([np.interp(-across, -x[::-1], y[::-1]) for x, y in curves], axis=0)
    leaving = np.mean([np.interp(across, x, y) for x, y in curves], axis=0)
    return across.repeat(2), np.column_stack([arriving, leaving]).ravel()


def precision_recall(every: Counts) -> Curve:
    """Sensitivity and PPV. The PPV is NaN at the first threshold, which flags no one."""
    return ratio(every.true_positives, every.events), ratio(every.true_positives, every.flagged)


def average_precision(every: Counts) -> Estimate:
    """The mean PPV over the events, each at the threshold that first flags it. There is no interpolation."""
    if not every.events:
        return Estimate(note="Not estimable: no one has the outcome.")
    recall, precision = precision_recall(every)
    return Estimate(float(np.diff(recall) @ precision[1:]))
