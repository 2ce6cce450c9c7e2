"""Statistics of bare arrays, by the route that the tables take."""

from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.improvement import bootstrap_idi
from dashboard_core.stats.metrics import DIFFERENCES, METRICS


def measured(key, event, risk, **sampling):
    return METRICS[key].estimate(HeldOut.of(event, risk, **sampling))


def compared(key, event, risk, reference, **sampling):
    metric, ours, theirs = (
        DIFFERENCES[key],
        HeldOut.of(event, risk, **sampling),
        HeldOut.of(event, reference, **sampling),
    )
    found = (metric.influence(ours) - metric.influence(theirs)).estimate(1, metric.within, test=True)
    return bootstrap_idi(found, ours, theirs, 1, 0) if key == "idi" else found
