"""What working down a ranked list may bring, over draws of all that is unknown: mix, calibration, uptake and luck.

A `depth` is a share of the eligible records, counted from the top of the list. The draws are the same on every run.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, betaln, expit, logit, ndtri, softmax

from dashboard_core.arrays import Floats, Ints
from dashboard_core.stats.drift import Drift, Line, log_odds
from dashboard_core.stats.screening import QUANTILES, THRESHOLDS, USUAL_UPTAKE_DOUBT, Recruitment

DRAWS = 8 * QUANTILES.size
DEPTHS = np.concatenate([np.geomspace(1e-4, 0.1, 30), np.linspace(0.12, 1, 30)])
CELLS_PER_LOG_ODDS = 6
# The chance, before any wave, that the guess at uptake says nothing.
WILD_GUESS = 0.2


class Seen(NamedTuple):
    """What came of inviting people from between two depths."""

    start: float
    end: float
    invited: int
    tested: int
    cases: int


@dataclass(frozen=True, eq=False)
class Pool:
    """People in the order of the list, cut into slices that end at `nodes`, and these into cells of like risk.

    `sampled` is the effective number of people who stand for the records, or infinity for the records themselves.
    """

    negated: Floats
    depths: Floats
    nodes: Floats
    ends: Ints
    odds: Floats
    shares: Floats
    sampled: float

    @classmethod
    def of(cls, priority: Floats, risk: Floats, weight: Floats, sampled: float = math.inf) -> Self:
        """`priority` falls, and is what a threshold is set on. Usually it is the risk."""
        negated, share = -np.asarray(priority, dtype=np.float64), weight / weight.sum()
        depths, odds = np.append(0, share.cumsum()), log_odds(risk)
        cuts = np.append(negated[depths.searchsorted(DEPTHS[:-1] - 1e-12) - 1], -THRESHOLDS[::6])
        edges = np.unique([0, share.size, *negated.searchsorted(cuts, "right")])
        band = np.round((odds - odds.min()) * CELLS_PER_LOG_ODDS).astype(int)
        bands = band.max() + 1
        cell = np.repeat(np.arange(edges.size - 1), np.diff(edges)) * bands + band
        shares, totals = np.bincount(cell, share).astype(float), np.bincount(cell, share * odds)
        used = np.flatnonzero(shares)
        ends = (used // bands).searchsorted(np.arange(edges.size))
        return cls(negated, depths, depths[edges], ends, totals[used] / shares[used], shares[used], sampled)

    def depth(self, thresholds: ArrayLike) -> Floats:
        return self.depths[self.negated.searchsorted(-np.asarray(thresholds), "right")]

    def running(self, values: Floats) -> Floats:
        """Draws by cells, to totals as far as each node."""
        return np.pad((values * self.shares).cumsum(axis=1), ((0, 0), (1, 0)))[:, self.ends]

    def at(self, running: Floats, depth: ArrayLike) -> Floats:
        """Each draw's total at some depths, which may be its own."""
        place = np.interp(np.atleast_2d(depth), self.nodes, np.arange(self.nodes.size))
        below, draws = np.minimum(place.astype(int), self.nodes.size - 2), np.arange(len(running))[:, None]
        return running[draws, below] + (place - below) * (running[draws, below + 1] - running[draws, below])


@cache
def _shuffles() -> Ints:
    """A Latin hypercube: each unknown takes each of the `QUANTILES` equally often."""
    return np.random.default_rng(0).permuted(np.tile(np.arange(DRAWS) % QUANTILES.size, (6, 1)), axis=1)


def uptake_quantiles(trial: Recruitment, invited: int, came: int) -> Floats:
    """A guess is worth a pilot to which 1 / doubt² people came. Waves that are at odds with it set it aside."""
    doubt = max(trial.uptake_doubt, USUAL_UPTAKE_DOUBT) if invited else trial.uptake_doubt
    if not doubt or (trial.uptake == 1 and came == invited):
        return np.full(QUANTILES.size, trial.uptake)
    guess = doubt**-2 * np.array([1, max(1 / trial.uptake - 1, 1e-9)])
    if not invited:
        return betaincinv(*guess, QUANTILES)
    before = np.column_stack([guess, [1, 1]])
    after = before + np.array([[came], [invited - came]])
    weights = softmax(np.log([1 - WILD_GUESS, WILD_GUESS]) + betaln(*after) - betaln(*before))
    values = np.sort(betaincinv(*after, QUANTILES[:, None]), axis=None)
    return np.interp(QUANTILES, betainc(*after, values[:, None]) @ weights, values)


@dataclass(frozen=True, eq=False)
class Outlook:
    """The first draw of every array is the central one, with no luck in it. `spread` leaves it out.

    The list has been worked down to the depth `done`. With `passing`, only those with at least that risk are invited.
    """

    pool: Pool
    line: Line
    drift: Drift
    trial: Recruitment
    seen: tuple[Seen, ...] = ()
    done: float = 0.0
    passing: float = 0.0
    knows_mix: bool = False

    @property
    def wanted(self) -> int:
        return max(int(self.trial.target) - sum(each.cases for each in self.seen), 0)

    @cached_property
    def uptake(self) -> Floats:
        invited, came = sum(each.invited for each in self.seen), sum(each.tested for each in self.seen)
        quantiles = uptake_quantiles(self.trial, invited, came)
        return np.append(quantiles.mean() if invited else self.trial.uptake, quantiles[_shuffles()[3]])

    @cached_property
    def cases(self) -> Floats:
        """The share of the records that are cases and lie above each node."""
        return self._cases(self._unknowns)

    @cached_property
    def invited(self) -> Floats:
        """The share that pass and lie above each node."""
        return self.pool.running(self._passes(self._unknowns))

    def depth(self, thresholds: Floats) -> Floats:
        """How deep each threshold reaches. It is never short of what is done."""
        if self.knows_mix:
            depth = np.broadcast_to(self.pool.depth(thresholds), (DRAWS + 1, thresholds.size))
        else:
            shift = self._mix(self._unknowns)
            depth = self.pool.depth(np.where(shift == 0, thresholds, expit(logit(thresholds) - shift)))
            luck = np.append(0, ndtri(QUANTILES)[_shuffles()[4]])[:, None]
            depth = np.minimum(depth + luck * np.sqrt(np.maximum(depth * (1 - depth), 0) / self.pool.sampled), 1)
        return np.maximum(depth, self.done)

    def cases_left(self, depth: ArrayLike) -> Floats:
        """Between what is done and a depth."""
        return np.maximum(self.pool.at(self.cases, depth) - self.pool.at(self.cases, self.done), 0)

    @cached_property
    def needed(self) -> Floats:
        """The depth at which the target is met, or infinity if the records run out first."""
        if not self.wanted:
            return np.full(DRAWS + 1, self.done)
        goal = self._rates(self.wanted, self.trial.eligible_records) / self.uptake
        goal += self.pool.at(self.cases, self.done)[:, 0]
        nodes, draws = self.pool.nodes, np.arange(DRAWS + 1)
        above = np.clip((self.cases < goal[:, None]).sum(axis=1), 1, nodes.size - 1)
        low, high = self.cases[draws, above - 1], self.cases[draws, above]
        depth = nodes[above - 1] + (nodes[above] - nodes[above - 1]) * (goal - low) / np.maximum(high - low, 1e-300)
        return np.where(goal <= self.cases[:, -1], depth, np.inf)

    def chance(self, thresholds: Floats) -> Floats:
        return spread(self.depth(thresholds) >= self.needed[:, None]).mean(axis=0)

    def invitations_needed(self, shares: list[float]) -> Floats:
        """Quantiles of the further records to work through."""
        depth = np.quantile(spread(self.needed), shares, method="inverted_cdf")
        return (depth - self.done) * self.trial.eligible_records

    def chance_of_all(self, records: int, uptake: float, wanted: int) -> float:
        """If everyone were invited, with other numbers. Further records are taken to be like these."""
        used = self.pool.at(self.cases, self.done)[:, 0] * self.trial.eligible_records / max(records, 1)
        rate = np.minimum(self.uptake * uptake / self.uptake[0], 1) * (self.cases[:, -1] - used)
        return float(spread(rate >= self._rates(wanted, records)).mean())

    def enrolled_for_chance(self, threshold: float) -> float:
        """The flagged people who give the events wanted, at the chance wanted, if enrolled in any order."""
        depth = self.depth(np.array([threshold]))
        risk = spread(self.cases_left(depth) / np.maximum(depth, 1e-300))[:, 0].clip(1e-12, 1)
        luck = ndtri(QUANTILES)[_shuffles()[5]] * np.sqrt(self.wanted * (1 - risk))
        return float(np.ceil(np.quantile((self.wanted + luck) / risk, self.trial.chance)))

    def _rates(self, wanted: int, records: int) -> Floats:
        """As `Recruitment.rates_needed`."""
        if wanted > records:
            return np.full(DRAWS + 1, np.inf)
        return np.append(wanted / records, betaincinv(wanted, records - wanted + 1, QUANTILES)[_shuffles()[5]])

    @cached_property
    def _unknowns(self) -> Floats:
        """Level, slope and mix, each a standard normal before any wave. After, a normal around the likeliest values."""
        draws = np.vstack([np.zeros(3), ndtri(QUANTILES)[_shuffles()[:3].T]])
        if not (tested := [each for each in self.seen if each.tested]):
            return draws
        from scipy.optimize import least_squares

        start, end, _, people, cases = np.array(tested, dtype=float).T

        def misfit(unknowns: Floats) -> Floats:
            running = self._cases(unknowns[None])
            risk = ((self.pool.at(running, end) - self.pool.at(running, start))[0] / (end - start)).clip(0, 1)
            # On the arcsine scale a share has the same variance whatever its size.
            gaps = np.arcsin(np.sqrt(risk)) - np.arcsin(np.sqrt((cases + 1 / 4) / (people + 1 / 2)))
            return np.append(unknowns, 2 * np.sqrt(people) * gaps)

        best = least_squares(misfit, np.zeros(3))
        return best.x + draws @ np.linalg.cholesky(np.linalg.inv(best.jac.T @ best.jac)).T

    def _mix(self, unknowns: Floats) -> Floats:
        return unknowns[:, 2:] * (0 if self.knows_mix else self.drift.mix * self.trial.drift)

    def _passes(self, unknowns: Floats) -> Floats:
        return 1.0 * (self.pool.odds + self._mix(unknowns) >= logit(self.passing))

    def _cases(self, unknowns: Floats) -> Floats:
        drift = np.square([self.drift.level, self.drift.slope]) * self.trial.drift**2
        root = np.linalg.cholesky(self.line.covariance + np.diag(drift + 1e-12))
        level, slope = (self.line.coefficients + unknowns[:, :2] @ root.T).T[:, :, None]
        risk = expit(level + self._to_prevalence + slope * (self.pool.odds + self._mix(unknowns) - self.line.centre))
        return self.pool.running(risk * self._passes(unknowns) if self.passing else risk)

    @cached_property
    def _to_prevalence(self) -> float:
        """The shift in log odds that gives the prevalence stated."""
        if (prevalence := self.trial.prevalence) is None:
            return 0.0
        from scipy.optimize import brentq

        odds = logit(self.line.risk(expit(self.pool.odds)).clip(1e-12, 1 - 1e-12))
        return float(brentq(lambda shift: self.pool.shares @ expit(odds + shift) - prevalence, -800, 800))


def spread(draws: np.ndarray) -> np.ndarray:
    return draws[1:]


def with_range(draws: Floats) -> tuple[Floats, Floats, Floats]:
    """The central value, and the 95% range of the rest."""
    ordered = np.sort(spread(draws), axis=0)
    return draws[0], ordered[DRAWS // 40], ordered[-1 - DRAWS // 40]
