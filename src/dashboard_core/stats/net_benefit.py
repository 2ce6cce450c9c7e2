"""Decision curves (Vickers and Elkin 2006). Thresholds lie from 0 up to, but not including, 1."""

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.stats.estimate import Influence, ratio
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Counts, Ranking

# True positives carry most of the variance, so with fewer an interval would be far too narrow.
FEWEST_TRUE_POSITIVES = 5
GRID_STEPS = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01)
GRID_ENDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 0.95)


def net_benefit(counts: Counts) -> Floats:
    """True positives per person, less false positives weighted by the threshold's odds."""
    return (counts.true_positives - counts.false_positives * _odds(counts)) / counts.total


def flag_everyone(counts: Counts) -> Counts:
    """The same people and thresholds under the strategy "all"."""
    ones = np.ones(counts.thresholds.size)
    others = counts.total - counts.events
    return Counts(counts.thresholds, ones * counts.events, ones * others, counts.events, counts.total)


def flag_no_one(counts: Counts) -> Counts:
    zeros = np.zeros(counts.thresholds.size)
    return Counts(counts.thresholds, zeros, zeros, counts.events, counts.total)


def standardised_net_benefit(counts: Counts) -> Floats:
    """Net benefit as a share of the most possible, which is the prevalence."""
    return ratio(net_benefit(counts), counts.events / counts.total)


def avoided_per_100(counts: Counts) -> Floats:
    """Net tests avoided for each 100 people, against testing everyone, with no more cases missed."""
    return 100 * ratio(net_benefit(counts) - net_benefit(flag_everyone(counts)), _odds(counts))


def net_benefit_at(threshold: float, held: HeldOut) -> Influence:
    """Net benefit is the mean of one value for each row, which gives its interval."""
    flagged = held.risk >= threshold
    benefit = held.sampling.mean(np.where(flagged, np.where(held.event, 1, -threshold / (1 - threshold)), 0.0))
    if held.sampling.count(flagged & held.event) < FEWEST_TRUE_POSITIVES:
        why = f"No interval for net benefit: fewer than {FEWEST_TRUE_POSITIVES} of those flagged have the outcome."
        return Influence(benefit.value, note=why)
    return benefit


def net_benefit_difference(
    model: HeldOut, reference: HeldOut, thresholds: Floats, repeats: int = 1
) -> tuple[Floats, Floats]:
    """The model's net benefit less the reference's, and its standard error, which is NaN where they flag alike."""
    rows, sampling = model.event.size, model.sampling
    # Each row stands twice: the model's flag adds to the difference, and the reference's takes from it.
    twice = Sampling(np.tile(sampling.weight, 2), np.tile(sampling.person, 2))
    both = Ranking(HeldOut(np.tile(model.event, 2), np.append(model.risk, reference.risk), twice), repeats)
    ranked, places = both.held, both.places(thresholds)
    signed = np.where(both.order < rows, 1, -1) * ranked.sampling.weight
    changes = np.column_stack([signed * ranked.event, signed * ~ranked.event, np.zeros(2 * rows)])
    weights = np.outer(ranked.sampling.by_person(ranked.sampling.weight) / 2, [0, 0, 1])
    odds, total, people = thresholds / (1 - thresholds), rows / repeats, sampling.people / repeats
    cases, others, _ = both.running(changes)[places].T
    difference = (cases - others * odds) / total
    residual = np.column_stack([np.ones(odds.size), -odds, -difference])
    squares = np.einsum("ti,tij,tj->t", residual, both.running_products(changes, weights)[places], residual)
    return difference, np.sqrt(np.where(squares > 1e-14 * total, squares, np.nan) * ratio(people, people - 1)) / total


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
