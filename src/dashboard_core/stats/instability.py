"""How much a model depends on the luck of its sample (Riley and Collins 2023), and Harrell's optimism."""

import math

import numpy as np

from dashboard_core.arrays import Floats, Ints
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.sampling import Sampling


def bootstrap_people(person: Ints, random: np.random.Generator) -> Ints:
    """Positions in `person`, which numbers people from 0. Whoever is drawn brings all their rows, each time."""
    count = int(person.max()) + 1
    times_drawn = np.bincount(random.integers(count, size=count), minlength=count)
    return np.repeat(np.arange(person.size), times_drawn[person])


def mean_absolute_difference(original: Floats, rebuilt: Floats) -> Floats:
    """For each person. `rebuilt` is rebuilds by people."""
    return np.abs(rebuilt - original).mean(axis=0)


def crossing_share(original: Floats, rebuilt: Floats, threshold: float) -> Floats:
    """For each person, the share of rebuilds that put them on the other side of the threshold."""
    return ((rebuilt >= threshold) != (original >= threshold)).mean(axis=0)


def optimism(in_sample: Floats, in_original: Floats) -> Estimate:
    """How much better a rebuild scores on its own sample than on the original rows. `se` is the bootstrap's error."""
    gaps = in_sample - in_original
    found = Sampling.of(gaps.size).mean(np.nan_to_num(gaps), ~np.isnan(gaps))
    lost = int(np.isnan(gaps).sum())
    if math.isnan(found.value):
        return Estimate(note="Not estimable in any rebuild.")
    return Estimate(found.value, se=found.se, note=f"Not estimable in {lost:,} of the rebuilds." if lost else "")
