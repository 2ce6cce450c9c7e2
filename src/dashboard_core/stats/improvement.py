"""How much better one model's risks are than another's, on the same people."""

import math
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Estimate, Influence
from dashboard_core.stats.held_out import HeldOut, one_class_reason

RESAMPLES = 2_000
LARGEST_RESAMPLED_GROUP = 1_000


def discrimination_slope(held: HeldOut) -> Influence:
    """The mean risk of events less that of non-events. Its gain is the IDI of Pencina and others (2008)."""
    if reason := one_class_reason(held.known_event):
        return Influence(note=reason)
    return held.sampling.mean(held.risk, held.event) - held.sampling.mean(held.risk, ~held.event)


def bootstrap_idi(found: Estimate, model: HeldOut, reference: HeldOut, widening: float, seed: int) -> Estimate:
    """For equal, independent rows, a paired percentile bootstrap within each class replaces the normal limits."""
    gain = replace(model, risk=model.risk - reference.risk).without_copies()
    if math.isnan(found.se) or not gain.sampling.is_plain:
        return found
    random = np.random.default_rng(seed)
    means = _resampled_means(gain.risk[gain.event], random) - _resampled_means(gain.risk[~gain.event], random)
    lower, upper = found.value + (np.quantile(means, [0.025, 0.975]) - found.value) * math.sqrt(widening)
    return replace(found, lower=float(lower), upper=float(upper))


def _resampled_means(values: Floats, random: np.random.Generator) -> Floats:
    if values.size > LARGEST_RESAMPLED_GROUP:
        # The resampled mean of so many bounded values is normal, with this mean and spread.
        return random.normal(values.mean(), values.std() / np.sqrt(values.size), RESAMPLES)
    return values[random.integers(values.size, size=(RESAMPLES, values.size), dtype=np.int16)].mean(axis=1)
