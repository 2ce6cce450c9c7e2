"""ROC and precision-recall curves. Tied risks move together, so the area under the ROC curve is the AUC."""

from collections.abc import Sequence

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Influence, ratio
from dashboard_core.stats.held_out import HeldOut, one_class_reason
from dashboard_core.stats.thresholds import Counts, Ranking

Curve = tuple[Floats, Floats]


def roc(every: Counts) -> Curve:
    """1 - specificity and sensitivity, from the counts at every threshold."""
    return ratio(every.false_positives, every.total - every.events), ratio(every.true_positives, every.events)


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


def average_precision(held: HeldOut) -> Influence:
    """The mean PPV over the events, each at the threshold that first flags it. There is no interpolation."""
    if not held.event.any():
        return Influence(note=one_class_reason(held.event))
    recall, precision = precision_recall(Ranking(held).every_threshold())
    return Influence(float(np.diff(recall) @ np.nan_to_num(precision[1:])))
