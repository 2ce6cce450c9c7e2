"""Weighted Cox regression with Efron's ties, and Grambsch and Therneau's (1994) test of proportional hazards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.stats.estimate import Estimate, wald
from dashboard_core.stats.regression import MOST_HALVINGS, MOST_STEPS, RUNAWAY_ERROR, TINY_PENALTY, mean_squares
from dashboard_core.stats.sampling import Sampling

# Below the highest log hazard. No risk set then sums to zero, and the squares of the sums stay finite.
LOWEST_LOG_HAZARD = -300


class RiskSets:
    """Who is at risk at each of the distinct event `times`.

    `events` are the rows with the event, in order of time, and `at` is each one's place among `times`. Efron takes tied
    events one after another: each has their `mean_weight`, and finds the share `gone` of them no longer at risk.
    """

    def __init__(self, time: Floats, event: Flags, sampling: Sampling) -> None:
        self.event, self.sampling = event, sampling
        self.events = np.flatnonzero(event)[np.argsort(time[event], kind="stable")]
        self.times, self._firsts, self.at, ties = np.unique(
            time[self.events], return_index=True, return_inverse=True, return_counts=True
        )
        self.gone = (np.arange(self.events.size) - self._firsts[self.at]) / ties[self.at]
        self.mean_weight = (self.by_time(sampling.weight[self.events]) / ties)[self.at]
        self._reached = np.searchsorted(self.times, time, side="right")
        self._order = np.argsort(self._reached, kind="stable")
        self._last_at_risk_from = np.searchsorted(self._reached[self._order], np.arange(self.times.size) + 1)

    def by_time(self, of_events: Floats) -> Floats:
        return np.add.reduceat(of_events, self._firsts, axis=-1)

    def at_risk(self, of_rows: Floats) -> Floats:
        """For each event, the sum over those still at risk. Sums here run along the last axis."""
        leaving = np.add.reduceat(of_rows.take(self._order, axis=-1), self._last_at_risk_from, axis=-1)
        sums = leaving[..., ::-1].cumsum(axis=-1)[..., ::-1]
        tied = self.by_time(of_rows.take(self.events, axis=-1))
        return sums.take(self.at, axis=-1) - self.gone * tied.take(self.at, axis=-1)

    def lived_through(self, of_events: Floats) -> Floats:
        """For each row, the sum over the events that it was at risk for."""
        sums = np.zeros((*of_events.shape[:-1], self.times.size + 1))
        self.by_time(of_events).cumsum(axis=-1, out=sums[..., 1:])
        of_rows = sums.take(self._reached, axis=-1)
        of_rows[..., self.events] -= self.by_time(self.gone * of_events).take(self.at, axis=-1)
        return of_rows

    def survival_before(self) -> Floats:
        """For each event, the Kaplan-Meier estimate just before its time."""
        shares = self.by_time(self.mean_weight) / self.at_risk(self.sampling.weight)[self._firsts]
        return np.append(1, np.cumprod(1 - shares))[self.at]


class PartialLikelihood:
    """At given log hazards, of which only the differences matter."""

    def __init__(self, risk_sets: RiskSets, log_hazards: Floats) -> None:
        self.risk_sets, self._highest = risk_sets, log_hazards.max()
        self._log_hazards = np.maximum(log_hazards - self._highest, LOWEST_LOG_HAZARD)
        self._hazards = risk_sets.sampling.weight * np.exp(self._log_hazards)
        self._totals = risk_sets.at_risk(self._hazards)
        self._jumps = risk_sets.mean_weight / self._totals

    @property
    def log_likelihood(self) -> float:
        sets = self.risk_sets
        own = sets.sampling.weight[sets.events] @ self._log_hazards[sets.events]
        return float(own - sets.mean_weight @ np.log(self._totals))

    @cached_property
    def expected(self) -> Floats:
        """Each row's weighted, expected number of events. It bounds the curvature in the row's log hazard."""
        return self._hazards * self.risk_sets.lived_through(self._jumps)

    @property
    def residuals(self) -> Floats:
        """The weighted martingale residuals, which are the gradient in the log hazards."""
        return self.risk_sets.sampling.weight * self.risk_sets.event - self.expected

    def cumulative_hazard(self, times: Floats) -> Floats:
        """Of someone whose log hazard is 0."""
        reached = np.searchsorted(self.risk_sets.times[self.risk_sets.at], times, side="right")
        return np.append(0, self._jumps.cumsum())[reached] * np.exp(-self._highest)

    def information(self, x: Floats, multiplier: Floats | float = 1.0) -> Floats:
        """The sum over events of the risk set's covariance of `x`, each times its `multiplier`."""
        sets, means = self.risk_sets, self._means(x)
        expected = self._hazards * sets.lived_through(self._jumps * multiplier)
        return (x.T * expected) @ x - (means * (sets.mean_weight * multiplier)) @ means.T

    def scores(self, x: Floats, multiplier: Floats | float = 1.0) -> Floats:
        """Rows by terms: each row's part of the gradient in the coefficients of `x` times the events' `multiplier`."""
        sets, means, jumps = self.risk_sets, self._means(x), self._jumps * multiplier
        scores = self._hazards * (sets.lived_through(means * jumps) - x.T * sets.lived_through(jumps))
        tied_means = (sets.by_time(means) / np.bincount(sets.at))[:, sets.at]
        scores[:, sets.events] += sets.sampling.weight[sets.events] * multiplier * (x[sets.events].T - tied_means)
        return scores.T

    def baseline_error(self, x: Floats) -> tuple[Floats, float]:
        """The `x` whose cumulative hazard owes no error to the coefficients, and the variance of that hazard's log."""
        sets, total = self.risk_sets, self._jumps.sum()
        each_event = self._jumps / self._totals
        variance = each_event.sum()
        if not sets.sampling.is_plain:
            influence = -self._hazards * sets.lived_through(each_event)
            influence[sets.events] += sets.sampling.weight[sets.events] / self._totals
            variance = np.sum(sets.sampling.by_person(influence) ** 2)
        return self._means(x) @ self._jumps / total, float(variance / total**2)

    def _means(self, x: Floats) -> Floats:
        return self.risk_sets.at_risk(x.T * self._hazards) / self._totals


@dataclass(frozen=True, eq=False)
class CoxRegression:
    """`likelihood` has the log likelihood, residuals and baseline hazard at the estimates."""

    coefficients: Floats
    inverse_information: Floats
    x: Floats
    likelihood: PartialLikelihood

    @property
    def covariance(self) -> Floats:
        """The usual one for equal, independent rows, and otherwise the sandwich (Lin and Wei 1989)."""
        sampling = self.likelihood.risk_sets.sampling
        if sampling.is_plain:
            return self.inverse_information
        return _covariance_of_sum(self.likelihood.scores(self.x) @ self.inverse_information, sampling)

    def estimate(self, term: int) -> Estimate:
        """One coefficient, with its Wald test."""
        if not (np.abs(self.inverse_information.diagonal()) * mean_squares(self.x) < RUNAWAY_ERROR**2).all():
            return Estimate(note="Not estimable: the Cox regression has no finite answer.")
        return wald(float(self.coefficients[term]), float(np.sqrt(self.covariance[term, term])), test=True)


def fit_cox(
    x: Floats, risk_sets: RiskSets, *, penalty: Floats | float = 0.0, tolerance: float = 1e-14
) -> CoxRegression:
    """By Newton's method with step halving. `penalty` is the precision of a normal prior on each term."""
    precision = penalty + TINY_PENALTY * mean_squares(x)

    def assess(coefficients: Floats) -> tuple[PartialLikelihood, float]:
        likelihood = PartialLikelihood(risk_sets, x @ coefficients)
        return likelihood, float(precision @ coefficients**2 / 2 - likelihood.log_likelihood)

    coefficients = np.zeros(x.shape[1])
    likelihood, loss = assess(coefficients)
    for _ in range(MOST_STEPS):
        information = likelihood.information(x) + np.diag(precision)
        gradient = likelihood.residuals @ x - precision * coefficients
        step = np.linalg.solve(information, gradient)
        for size in 0.5 ** np.arange(MOST_HALVINGS):
            likelihood, new_loss = assess(coefficients + size * step)
            if new_loss <= loss + 1e-12 * len(x):
                break
        coefficients, loss = coefficients + size * step, new_loss
        if step @ gradient < tolerance:
            break
    return CoxRegression(coefficients, np.linalg.inv(information), x, likelihood)


@dataclass(frozen=True)
class Drift:
    """A test of whether some terms' effects change with time. `fades` if they move towards no effect."""

    chi_square: float
    degrees_of_freedom: int
    p_value: float
    fades: bool


def proportional_hazards(fitted: CoxRegression, groups: Sequence[Ints]) -> list[Drift]:
    """For each group of terms, the score test of their products with time on the Kaplan-Meier scale.

    With weights or repeated people, the score's variance is the sandwich.
    """
    from scipy.special import chdtrc

    x, likelihood, sets = fitted.x, fitted.likelihood, fitted.likelihood.risk_sets
    time = -sets.survival_before()
    time -= time.mean()
    shared = likelihood.information(x, time)
    explained = fitted.inverse_information @ shared
    scores = likelihood.scores(x, time) - likelihood.scores(x) @ explained
    variance: Floats
    if sets.sampling.is_plain:
        variance = likelihood.information(x, time**2) - shared @ explained
    else:
        variance = _covariance_of_sum(scores, sets.sampling)
    tests = []
    for terms in groups:
        score = scores[:, terms].sum(axis=0)
        solved, _, rank, _ = np.linalg.lstsq(variance[np.ix_(terms, terms)], score, rcond=1e-10)
        statistic = float(score @ solved)
        tests.append(
            Drift(statistic, int(rank), float(chdtrc(rank, statistic)), score @ fitted.coefficients[terms] < 0)
        )
    return tests


def _covariance_of_sum(scores: Floats, sampling: Sampling) -> Floats:
    return np.atleast_2d(np.cov(sampling.by_person(scores), rowvar=False)) * sampling.people
