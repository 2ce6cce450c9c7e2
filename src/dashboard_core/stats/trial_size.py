"""How many people a two-arm trial needs, and how that grows when not everyone enrolled is a true case."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.stats.estimate import ratio
from dashboard_core.stats.screening import round_up


@dataclass(frozen=True)
class Endpoint:
    """The effect in true cases: a standardised difference in means, or the `risks` of an event without and with
    treatment. `effect_in_others` is the effect in everyone else, as a share of that. `alpha` is two-sided. Where the
    outcome is time to an event, that event is the endpoint, and the effect is a `hazard_ratio`.
    """

    effect: float | None = None
    risks: tuple[float, ...] | None = None
    power: float = 0.8
    alpha: float = 0.05
    effect_in_others: float = 0.0
    hazard_ratio: float | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.effect, self.risks, self.hazard_ratio)) != 1:
            raise InputError(
                "Give the trial either a standardised effect, the endpoint's risks in its two arms, or a hazard ratio."
            )
        if self.hazard_ratio is not None and not 0 < self.hazard_ratio != 1:
            raise InputError("The hazard ratio must be above 0 and other than 1, such as 0.75.")
        if self.effect is not None and not 0 < abs(self.effect) < math.inf:
            raise InputError("The standardised effect must be a number other than 0, such as 0.3.")
        if self.risks is not None and not (
            len(self.risks) == len(set(self.risks)) == 2 and all(0 < risk < 1 for risk in self.risks)
        ):
            raise InputError("The two arms need different risks of the endpoint, each between 0% and 100%.")
        if not 0 < self.alpha < self.power < 1:
            raise InputError("The power and the significance level must be between 0 and 1, the power the larger.")
        if not 0 <= self.effect_in_others <= 1:
            raise InputError("The effect in other people must be from 0 (none) to 1 (the same as in true cases).")

    @property
    def events(self) -> float:
        """Schoenfeld's number for the log-rank test with equal arms, unrounded."""
        assert self.hazard_ratio is not None
        return float(2 * (ndtri(1 - self.alpha / 2) + ndtri(self.power)) / math.log(self.hazard_ratio)) ** 2

    @property
    def cases_per_arm(self) -> float:
        """By the normal approximation, unrounded. Risks use the pooled variance under the null hypothesis."""
        z_alpha, z_power = float(ndtri(1 - self.alpha / 2)), float(ndtri(self.power))
        if self.effect is not None:
            return 2 * ((z_alpha + z_power) / self.effect) ** 2
        control, treated = self.risks or ()
        mean = (control + treated) / 2
        null, actual = 2 * mean * (1 - mean), control * (1 - control) + treated * (1 - treated)
        return ((z_alpha * math.sqrt(null) + z_power * math.sqrt(actual)) / (control - treated)) ** 2


def size_for_events(endpoint: Endpoint, untreated_risk: Floats) -> Floats:
    """Both arms together. With competing events, the hazard ratio is that of the subdistribution."""
    assert endpoint.hazard_ratio is not None
    treated_risk = 1 - (1 - untreated_risk) ** endpoint.hazard_ratio
    return 2 * round_up(ratio(endpoint.events, untreated_risk + treated_risk))


def size_if_tested_first(endpoint: Endpoint, ppv: ArrayLike) -> Floats:
    """Everyone enrolled is a true case."""
    return np.full(np.shape(ppv), 2 * round_up(endpoint.cases_per_arm))


def size_if_untested(endpoint: Endpoint, ppv: ArrayLike) -> Floats:
    """The others dilute the effect to g times its size, so the trial grows by 1 / g squared."""
    share = np.asarray(ppv, dtype=np.float64)
    return 2 * round_up(ratio(endpoint.cases_per_arm, (share + (1 - share) * endpoint.effect_in_others) ** 2))


def size_if_blood_stored(endpoint: Endpoint, ppv: ArrayLike) -> Floats:
    """Only the true cases are analysed, and as many are needed as when testing first, so it grows by 1 / PPV."""
    return 2 * round_up(ratio(round_up(endpoint.cases_per_arm), ppv))
