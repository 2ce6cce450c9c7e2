"""How much better one model's risks are than another's, on the same people."""

import numpy as np

from dashboard_core.arrays import Flags, Floats
from dashboard_core.stats.estimate import Estimate, mean_of, one_class_reason, two_sided_p

RESAMPLES = 2_000
LARGEST_RESAMPLED_GROUP = 1_000


def idi(event: Flags, risk: Floats, reference: Floats, seed: int = 0) -> Estimate:
    """Integrated discrimination improvement: the mean gain in risk among events less that among non-events.

    The interval is a paired percentile bootstrap within each class; the p-value is the z test of Pencina et al. (2008).
    Overconfidence alone raises the IDI, so read it beside the Brier difference.
    """
    if reason := one_class_reason(event):
        return Estimate(note=reason)
    gain = risk - reference
    events, others = gain[event], gain[~event]
    value = float(events.mean() - others.mean())
    if min(events.size, others.size) < 2 or max(np.ptp(events), np.ptp(others)) < 1e-12:
        return Estimate(value, note="No interval: there is no variation to estimate it from.")
    random = np.random.default_rng(seed)
    lower, upper = np.quantile(_resampled_means(events, random) - _resampled_means(others, random), [0.025, 0.975])
    se = float(np.hypot(*(group.std(ddof=1) / np.sqrt(group.size) for group in (events, others))))
    return Estimate(value, float(lower), float(upper), se, two_sided_p(value / se))


def brier_difference(event: Flags, risk: Floats, reference: Floats) -> Estimate:
    """The model's Brier score less the reference's: below 0 is better."""
    return mean_of((risk - event) ** 2 - (reference - event) ** 2, test=True)


def _resampled_means(values: Floats, random: np.random.Generator) -> Floats:
    if values.size > LARGEST_RESAMPLED_GROUP:
        # The resampled mean of so many bounded values is normal, with this mean and spread.
        return random.normal(values.mean(), values.std() / np.sqrt(values.size), RESAMPLES)
    return values[random.integers(values.size, size=(RESAMPLES, values.size), dtype=np.int16)].mean(axis=1)
