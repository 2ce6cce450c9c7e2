"""Simulated people whose true risks are known, and ways to spoil and mend a model's risks."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtri

from dashboard_core.arrays import Flags, Floats, derive_seed
from dashboard_core.stats.calibration import log_odds
from dashboard_core.stats.regression import fit_regression
from dashboard_core.stats.sampling import Sampling

GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True, eq=False)
class People:
    """A model sees a score: standard normal noise, moved up in those with the outcome.

    The size of the move sets the AUC exactly, and Bayes' rule then gives the true risk at each score.
    """

    prevalence: float
    event: Flags
    noise: Floats
    other_noise: Floats

    def true_risk(self, auc: float, likeness: float = 1.0) -> Floats:
        """The risks of a perfectly calibrated model. `likeness` is its noise's correlation with the usual noise."""
        gap = separation(auc)
        score = gap * self.event + likeness * self.noise + np.sqrt(1 - likeness**2) * self.other_noise
        return expit(logit(self.prevalence) + gap * score - gap**2 / 2)

    def true_risks(self, aucs: list[float]) -> list[Floats]:
        """For models of which the weaker sees a blurred copy of what the stronger sees, and nothing else."""
        best = separation(max(aucs))
        return [self.true_risk(auc, separation(auc) / best if best else 1.0) for auc in aucs]


def separation(auc: float) -> float:
    """How far apart two standard normal groups lie when they give this AUC."""
    return float(np.sqrt(2) * ndtri(auc))


def draw_people(n: int, prevalence: float, seed: int, events: int | None = None) -> People:
    """With one seed, a larger sample holds the smaller one, so curves settle as people are added."""
    chance, noise, other = (np.random.default_rng(derive_seed(seed, "lesson", part)) for part in range(3))
    event = chance.random(n) < prevalence if events is None else np.arange(n) < events
    return People(prevalence, event, noise.normal(size=n), other.normal(size=n))


def typical_people(n: int, prevalence: float) -> People:
    """Spread evenly over their distribution, so their numbers are those of the long run and owe nothing to a seed.

    In a random sample, a slightly spoilt model often beats the true one, and would teach the opposite of the lesson.
    """
    events = round(n * prevalence)
    noise, other = ndtri(np.hstack([even_pairs(events), even_pairs(n - events)]))
    return People(prevalence, np.arange(n) < events, noise, other)


def even_pairs(n: int) -> Floats:
    """Two rows of shares that fill the unit square evenly, as independent ones do in the long run."""
    middles = np.arange(n) + 0.5
    return np.stack([middles / n, middles * GOLDEN_RATIO % 1])


def distort(risk: Floats, prevalence: float, shift: float = 0.0, slope: float = 1.0) -> Floats:
    """Stretches the log odds about those of the prevalence, then shifts them. Slope 0 gives everyone one risk."""
    centre = logit(prevalence)
    return expit(centre + shift + slope * (log_odds(risk) - centre))


def recalibrate(event: Flags, risk: Floats, new_risk: Floats, sampling: Sampling | None = None) -> Floats | None:
    """Learns an intercept and a slope from one group, and applies them to another's risks.

    Where everyone has the same risk, only the intercept is learnt. Nothing is returned if there is no finite fit.
    """
    terms = 2 if np.ptp(risk) else 1
    learnt, new = (np.vander(log_odds(each), terms, increasing=True) for each in (risk, new_risk))
    fit = fit_regression(learnt, event, sampling or Sampling.of(event.size))
    return expit(new @ fit.coefficients[:, 1]) if fit.is_finite else None
