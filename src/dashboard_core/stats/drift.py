"""What risks mean in the people who were held out, and how far that moves from one setting to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from dashboard_core.arrays import Floats
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.regression import fit_regression, with_intercept

# A forest gives risks of exactly 0 and 1, whose log odds would otherwise decide the slope.
NEAREST = 5e-4
# A study's own figure counts as much as the usual one when it rests on this many comparisons.
WORTH_OF_THE_USUAL = 3


def log_odds(risk: Floats) -> Floats:
    return logit(np.clip(np.asarray(risk, dtype=np.float64), NEAREST, 1 - NEAREST))


@dataclass(frozen=True, eq=False)
class Line:
    """The log odds of the outcome, as a level at `centre` and a slope in the log odds of the risk."""

    centre: float
    coefficients: Floats
    covariance: Floats

    @classmethod
    def of(cls, repeats: Sequence[HeldOut], widening: float = 1.0, centre: float | None = None) -> Self:
        """By default it is centred where the outcomes say most, so that its level and slope are nearly independent."""
        if centre is None:
            odds = log_odds(repeats[0].risk)
            centre = float(np.average(odds, weights=repeats[0].sampling.weight * expit(odds) * expit(-odds)))
        coefficients, covariances = [], []
        for held in (each.without_copies() for each in repeats):
            odds = log_odds(held.risk)
            design = with_intercept(odds - centre)
            fitted = fit_regression(design, held.event, held.sampling, offset=odds[None])
            covariance = fitted.covariance
            if not fitted.is_finite:
                # The risks are all alike, or separate the outcome. A weak prior holds the line near the ideal.
                prior = np.array([0.1, 1.0])
                fitted = fit_regression(design, held.event, held.sampling, offset=odds[None], penalty=prior)
                covariance = fitted.inverse_information
            coefficients.append(fitted.coefficients[:, 1] + [centre, 1])
            covariances.append(covariance)
        return cls(centre, np.mean(coefficients, axis=0), widening * np.mean(covariances, axis=0))

    def risk(self, stated: Floats) -> Floats:
        return expit(self.coefficients[0] + self.coefficients[1] * (log_odds(stated) - self.centre))


@dataclass(frozen=True)
class Drift:
    """Standard deviations from one setting to another.

    `mix` is that of the mean log odds of the risks. `level` and `slope` are those of the calibration line.
    """

    mix: float
    level: float
    slope: float
    source: str = "as measured between the parts of four public cohorts"


# From `python -m benchmarks.drift`.
USUAL = Drift(0.19, 0.38, 0.08)


def gap(home: Sequence[HeldOut], away: Sequence[HeldOut]) -> Floats:
    """The differences in mix, level and slope, and beneath them the variances that chance alone would give."""
    centre, sides = Line.of(home).centre, []
    for repeats in (home, away):
        line, people, odds = Line.of(repeats, centre=centre), repeats[0].sampling.enrolled, log_odds(repeats[0].risk)
        mix = [people.average(odds), people.variance(odds) / people.effective_size()]
        sides.append(np.column_stack([mix, [line.coefficients, line.covariance.diagonal()]]))
    return np.array([sides[1][0] - sides[0][0], sides[1][1] + sides[0][1]])


def variances(gaps: Sequence[Floats]) -> Floats:
    """Of the true differences, by maximum likelihood around a mean of zero. A gap that is NaN says nothing."""
    differences, noise = np.transpose(gaps, (1, 0, 2))
    known = np.isfinite(differences + noise)
    excess, noise = np.where(known, differences**2 - noise, 0), np.where(known, noise, 1)
    found = np.ones(3)
    for _ in range(100):
        weight = known / (found + noise + 1e-12) ** 2
        found = np.maximum((weight * excess).sum(axis=0) / np.maximum(weight.sum(axis=0), 1e-300), 0)
    return found


def drift_from(gaps: Sequence[Floats], source: str, usual: Drift = USUAL) -> Drift:
    """A few comparisons can look alike by luck, so the usual figure keeps a say."""
    counts = np.isfinite(np.sum(gaps, axis=1)).sum(axis=0)
    before = np.square([usual.mix, usual.level, usual.slope])
    blended = (counts * variances(gaps) + WORTH_OF_THE_USUAL * before) / (counts + WORTH_OF_THE_USUAL)
    mix, level, slope = np.sqrt(blended).tolist()
    return Drift(mix, level, slope, source)
