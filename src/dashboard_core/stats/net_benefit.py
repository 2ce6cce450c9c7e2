"""Decision curves (Vickers and Elkin 2006). Thresholds lie from 0 up to, but not including, 1."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Z_95, ratio
from dashboard_core.stats.thresholds import Counts

GRID_STEPS = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01)
GRID_ENDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.95)


def net_benefit(counts: Counts) -> Floats:
    """True positives per person, less false positives weighted by the threshold's odds."""
    return (counts.true_positives - counts.false_positives * _odds(counts)) / counts.people


def flag_everyone(counts: Counts) -> Counts:
    """The same people and thresholds under the strategy "all"."""
    ones = np.ones(counts.thresholds.size)
    others = counts.people - counts.events
    return Counts(counts.thresholds, ones * counts.events, ones * others, counts.events, counts.people)


def flag_no_one(counts: Counts) -> Counts:
    zeros = np.zeros(counts.thresholds.size)
    return Counts(counts.thresholds, zeros, zeros, counts.events, counts.people)


def standardised_net_benefit(counts: Counts) -> Floats:
    """Net benefit as a share of the most possible, which is the prevalence."""
    return ratio(net_benefit(counts), counts.events / counts.people)


def avoided_per_100(counts: Counts) -> Floats:
    """Net tests avoided for each 100 people, against testing everyone, with no more cases missed."""
    return 100 * ratio(net_benefit(counts) - net_benefit(flag_everyone(counts)), _odds(counts))


def net_benefit_difference(model: Counts, reference: Counts, both: Counts) -> tuple[Floats, Floats, Floats]:
    """The model's net benefit less the reference's, with a pointwise 95% band. `both` counts those whom both flag.

    Only people on whom the two disagree add to the difference, so their counts give its variance. Where there are
    none, there is no band.
    """
    difference = net_benefit(model) - net_benefit(reference)
    events = model.true_positives + reference.true_positives - 2 * both.true_positives
    others = model.false_positives + reference.false_positives - 2 * both.false_positives
    variance = ratio((events + others * _odds(model) ** 2) / model.people - difference**2, model.people - 1)
    half = Z_95 * np.sqrt(np.where(variance > 1e-18, variance, np.nan))
    return difference, difference - half, difference + half


def highest_useful_threshold(prevalence: float) -> float:
    """A round threshold at which a decision curve can end: about three times the prevalence."""
    return next((end for end in GRID_ENDS if end >= 3 * prevalence), GRID_ENDS[-1])


def threshold_step(highest: float) -> float:
    """The finest round step that reaches `highest` in at most 100 steps."""
    return next(step for step in GRID_STEPS if highest / step <= 100 + 1e-9)


def threshold_grid(highest: float) -> Floats:
    step = threshold_step(highest)
    return np.round(np.arange(1, int(highest / step + 1e-9) + 1) * step, 4)


def _odds(counts: Counts) -> Floats:
    return counts.thresholds / (1 - counts.thresholds)
