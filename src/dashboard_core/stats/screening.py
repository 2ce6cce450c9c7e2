"""Recruiting a trial from flagged records: how many to invite, at what cost, and the chance that there are enough."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, expit, logit

from dashboard_core.arrays import Flags, Floats
from dashboard_core.errors import InputError
from dashboard_core.stats.calibration import has_curve
from dashboard_core.stats.estimate import Z_95, ratio, wilson
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.loess import loess
from dashboard_core.stats.net_benefit import FEWEST_TRUE_POSITIVES
from dashboard_core.stats.thresholds import Counts, Ranking

# Round numbers that a protocol can state: zero, two digits from 0.1% to 10%, then every half per cent.
THRESHOLDS = np.concatenate([[0], np.arange(10, 100) / 1e4, np.arange(10, 100) / 1e3, np.arange(20, 200) / 200])
FEWEST_FLAGGED = 30
MOST_RECORDS = 10**10
USUAL_UPTAKE_DOUBT = 0.2
MOST_DRIFT = 5
QUANTILES = (np.arange(250) + 0.5) / 250


@dataclass(frozen=True)
class Recruitment:
    """`target` counts true cases. Without a `prevalence`, that of the held-out people is the best guess.

    `drift` multiplies the drift allowed for. `uptake_doubt` is the standard deviation of a low uptake, over its mean.
    """

    records: int
    target: int
    uptake: float
    invite_cost: float
    test_cost: float
    participant_cost: float = 0.0
    eligible: float = 1.0
    prevalence: float | None = None
    chance: float = 0.8
    drift: float = 1.0
    uptake_doubt: float = USUAL_UPTAKE_DOUBT

    def __post_init__(self) -> None:
        costs = (self.invite_cost, self.test_cost, self.participant_cost)
        rules = {
            f"The records and the target must be whole numbers from 1 to {MOST_RECORDS:,}.": all(
                1 <= count <= MOST_RECORDS and count % 1 == 0 for count in (self.records, self.target)
            ),
            "The uptake must be above 0 and at most 1. Write 25% as 0.25.": 0 < self.uptake <= 1,
            "The eligible share must be above 0 and at most 1. Write 90% as 0.9.": 0 < self.eligible <= 1,
            "The prevalence must be between 0 and 1. Write 5% as 0.05.": self.prevalence is None
            or 0 < self.prevalence < 1,
            "The chance wanted must be between 0 and 1. Write 80% as 0.8.": 0 < self.chance < 1,
            "Each cost must be a number that is 0 or more.": all(0 <= cost < math.inf for cost in costs),
            f"The drift is a multiple of the one measured, from 0 to {MOST_DRIFT}.": 0 <= self.drift <= MOST_DRIFT,
            "The doubt about uptake must be 0, or from 0.001 to 1. Write 20% as 0.2.": self.uptake_doubt == 0
            or 0.001 <= self.uptake_doubt <= 1,
        }
        if broken := [rule for rule, holds in rules.items() if not holds]:
            raise InputError(broken[0])

    @property
    def eligible_records(self) -> int:
        return round(self.records * self.eligible)

    @cached_property
    def rates_needed(self) -> Floats:
        """A binomial yield reaches T of N when its rate exceeds a Beta(T, N - T + 1) variable. Its quantiles."""
        return betaincinv(self.target, self.eligible_records - self.target + 1, QUANTILES)

    def invitations(self, ppv: ArrayLike) -> Floats:
        """The number expected to bring in the target, if the flagged are invited in no particular order."""
        return round_up(ratio(self.target, self.uptake * np.asarray(ppv)))

    def cost(self, invitations: Floats, enrols_all: bool = False) -> Floats:
        """A trial that waits for events `enrols_all` who come. Any other enrols only the true cases."""
        participants = invitations * self.uptake if enrols_all else self.target
        return invitations * (self.invite_cost + self.uptake * self.test_cost) + participants * self.participant_cost


def round_up(people: ArrayLike) -> Floats:
    """Whole people. A hair of floating-point error does not add one."""
    return np.ceil(np.asarray(people, dtype=np.float64).round(6))


def prevalence_in_records(counts: Counts, trial: Recruitment) -> float:
    return trial.prevalence or counts.events / counts.total


def flagged_shares(counts: Counts, trial: Recruitment) -> tuple[Floats, Floats]:
    """The shares of the eligible records that are flagged cases, and flagged others."""
    prevalence = prevalence_in_records(counts, trial)
    return (
        prevalence * ratio(counts.true_positives, counts.events),
        (1 - prevalence) * ratio(counts.false_positives, counts.total - counts.events),
    )


def ppv_in_records(counts: Counts, trial: Recruitment) -> tuple[Floats, Floats, Floats]:
    """With a Wilson interval; at another prevalence, with the log interval of the positive likelihood ratio."""
    if trial.prevalence is None:
        return wilson(*counts.effective("ppv"))
    cases, others = flagged_shares(counts, trial)
    ppv = ratio(cases, cases + others)
    (hits, events), (spared, rest) = counts.effective("sensitivity"), counts.effective("specificity")
    hits, slips, events, rest = hits + 0.5, rest - spared + 0.5, events + 0.5, rest + 0.5
    centre = logit(trial.prevalence) + np.log(hits / events) - np.log(slips / rest)
    half = Z_95 * np.sqrt(np.maximum(1 / hits - 1 / events + 1 / slips - 1 / rest, 0))
    return ppv, np.minimum(expit(centre - half), ppv), np.maximum(expit(centre + half), ppv)


def _found(counts: Counts, trial: Recruitment) -> tuple[Floats, Floats]:
    """The flagged cases, among all cases if the prevalence is stated and otherwise among everyone."""
    return counts.effective("sensitivity" if trial.prevalence else "yield")


def yield_of_all_flagged(counts: Counts, trial: Recruitment) -> tuple[Floats, Floats, Floats]:
    """The true cases enrolled, on average, if every flagged record is invited, with a Wilson interval."""
    share, lower, upper = wilson(*_found(counts, trial))
    scale = trial.eligible_records * trial.uptake * (trial.prevalence or 1)
    return share * scale, lower * scale, upper * scale


def chance_of_target(counts: Counts, trial: Recruitment, chosen: bool = False) -> Floats:
    """The chance that inviting every flagged record enrols the target, allowing for error in the held-out counts.

    The four cell shares are Dirichlet(counts + 0.5), so the true-positive share is a beta. A stated prevalence is
    taken as known, which leaves the sensitivity as the beta. The chance is its tail area, averaged over the rates
    needed, so it takes no random draws.

    A threshold that is `chosen` on these same people stops just as it takes in another case. The share above the k-th
    highest of n is Beta(k, n - k + 1) whatever the risks' distribution, and that replaces the Dirichlet.
    """
    if trial.target > trial.eligible_records:
        return np.zeros(counts.thresholds.size)
    needed = trial.rates_needed / trial.uptake / (trial.prevalence or 1)
    distinct, place = np.unique(np.column_stack(_found(counts, trial)), axis=0, return_inverse=True)
    hits, rest = distinct[:, 0], distinct[:, 1] - distinct[:, 0]
    if chosen:
        first, second = np.maximum(hits, 1e-9), rest + 1
    else:
        first, second = hits + 0.5, rest + (0.5 if trial.prevalence else 1.5)
    chance = 1 - betainc(first[:, None], second[:, None], np.minimum(needed, 1)).mean(axis=1)[place]
    if trial.prevalence:
        # A threshold of zero flags every case, so there is no sensitivity to be unsure of.
        chance = np.where(counts.thresholds <= 0, np.mean(needed < 1), chance)
    return chance


def participants_for_chance(ranking: Ranking, threshold: float, trial: Recruitment) -> float:
    """The fewest people flagged at one threshold who give the target with the chance wanted, or NaN if none would.

    Their share with the event is a beta, as precise as the PPV is, so the number of events is beta-binomial.
    """
    counts = ranking.counts(threshold)
    ppv, lower, upper = (each.item() for each in ppv_in_records(counts, trial))
    if not ppv > 0:
        return math.nan
    trials = counts.effective("ppv")[1].item()
    if trial.prevalence and ppv < 1:
        half = max((logit(upper) - logit(lower)) / 2, 1e-4)
        trials = (Z_95 / half) ** 2 / (ppv * (1 - ppv))

    ppv *= _without_luck(ranking.held, threshold)

    def is_enough(people: int) -> bool:
        needed = replace(trial, records=people, eligible=1).rates_needed
        return bool(1 - betainc(ppv * trials + 0.5, (1 - ppv) * trials + 0.5, needed).mean() >= trial.chance)

    sizes = range(int(trial.target), MOST_RECORDS + 1)
    place = bisect_left(sizes, True, key=is_enough)
    return sizes[place] if place < len(sizes) else math.nan


def _without_luck(held: HeldOut, threshold: float) -> float:
    """The threshold with the best PPV is partly a lucky one. This is the share of it that a smooth curve bears out."""
    flagged = held.risk >= threshold
    if flagged.all() or not has_curve(held.risk):
        return 1.0
    weight = held.sampling.weight[flagged]
    smooth = weight @ np.clip(loess(held, held.risk[flagged].astype(float)), 0, 1)
    return min(1.0, float(smooth / (weight @ held.event[flagged])))


def well_estimated(counts: Counts) -> Flags:
    """Whether enough held-out people are flagged for the PPV to mean something. Flagging everyone always counts."""
    cases, flagged = np.round(replace(counts, widening=1).effective("ppv"), 6)
    enough = (flagged >= FEWEST_FLAGGED) & (cases >= FEWEST_TRUE_POSITIVES)
    return enough | ((counts.thresholds <= 0) & (counts.true_positives > 0))


def recommend(counts: Counts, trial: Recruitment, corrected: bool = True, allowed: Flags | bool = True) -> int | None:
    """Among ascending thresholds that are `allowed`, the place of the cheapest with the chance wanted, or None.

    Cost falls as PPV rises, so the cheapest has the highest PPV. Of equals it takes the one that flags most, then
    the highest. Unless `corrected` is off, the chance must also hold after allowing for this very choice.
    """

    def too_high(place: int) -> bool:
        ways = {False, corrected and bool(counts.thresholds[place] > 0)}
        return any(chance_of_target(counts.only(place), trial, chosen)[0] < trial.chance for chosen in ways)

    # The chance only falls as the threshold rises.
    likely = bisect_left(range(counts.thresholds.size), True, key=too_high)
    fit = np.flatnonzero((well_estimated(counts) & allowed)[:likely])
    if not fit.size:
        return None
    ppv = ppv_in_records(counts, trial)[0][fit]
    # A threshold that leaves out no one is no screening at all, and is called zero.
    height = np.where(counts.flagged < counts.total * (1 - 1e-12), counts.thresholds, -counts.thresholds)[fit]
    return int(fit[np.lexsort((height, counts.flagged[fit], ppv))[-1]])


@dataclass(frozen=True)
class Remedies:
    """Each alone gives the chance wanted when everyone is invited. None where no value would."""

    records: int | None
    uptake: float | None
    target: int | None


def remedies(chance: Callable[[Recruitment], float], trial: Recruitment) -> Remedies:
    """`chance` is that of a trial which invites everyone."""

    def reaches(changed: Recruitment) -> bool:
        return bool(chance(changed) >= trial.chance)

    more = range(int(trial.records), MOST_RECORDS + 1)
    records = more.start + bisect_left(more, True, key=lambda count: reaches(replace(trial, records=count)))
    per_cent = 1 + bisect_left(range(1, 101), True, key=lambda each: reaches(replace(trial, uptake=each / 100)))
    fewer = range(1, int(trial.target) + 1)
    target = bisect_left(fewer, True, key=lambda count: not reaches(replace(trial, target=count)))
    return Remedies(records if records in more else None, per_cent / 100 if per_cent <= 100 else None, target or None)
