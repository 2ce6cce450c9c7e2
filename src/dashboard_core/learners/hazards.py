"""What the models of time to an event share: a proportional hazard for the event, and one for any competing event.

Their parameters include the `horizon` and the `baseline`, which is cumulative hazards at even steps up to it, by cause.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.base import Learner, Parameters, Training
from dashboard_core.learners.probabilities import SMALLEST, from_shares
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.cox import PartialLikelihood, RiskSets
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.incidence import baseline_hazard, cumulative_incidence, spans

CAUSES = ("event", "competing event")


def cause_names(count: int) -> list[str]:
    """For a table. A cause alone needs no name."""
    return [each.capitalize() for each in CAUSES] if count > 1 else [""]


class Causes:
    """The risk sets of the event and, if any came by the horizon, of the competing events."""

    def __init__(self, observed: Observed) -> None:
        follow_up, sampling = observed.follow_up, observed.sampling.enrolled
        assert follow_up is not None
        endings = [follow_up.event, *([follow_up.competed] if follow_up.competed.any() else [])]
        self.risk_sets = [RiskSets(follow_up.time, ended, sampling) for ended in endings]
        self.horizon = follow_up.horizon
        self._spans = [spans(each, self.horizon) for each in self.risk_sets]

    @classmethod
    def of(cls, training: Training) -> Self:
        if "causes" not in training.reusable:
            training.reusable["causes"] = cls(training.observed)
        return training.reusable["causes"]

    @cached_property
    def with_no_effects(self) -> list[PartialLikelihood]:
        return [PartialLikelihood(each, np.zeros(each.event.size)) for each in self.risk_sets]

    def baseline(self, likelihoods: Sequence[PartialLikelihood]) -> Parameters:
        hazards = [baseline_hazard(*pair) for pair in zip(likelihoods, self._spans, strict=True)]
        return {"baseline": np.column_stack(hazards), "horizon": np.array([self.horizon], dtype=float)}


def on_follow_up(parameters: Parameters, follow_up: FollowUp | None) -> str:
    """What a fit's method must add where the outcome is time to an event."""
    if follow_up is None:
        return ""
    if "baseline" not in parameters:
        return ", using the outcomes known at the horizon, weighted by the inverse probability of being uncensored"
    each_cause = ", once for the event and once for the competing event, whose hazards together gave the risk"
    return f", using follow-up until the horizon{each_cause * (parameters['baseline'].shape[1] > 1)}"


def at_horizon(parameters: Parameters, log_hazards: Floats) -> Floats:
    """The probabilities of no event and of the event."""
    baseline = parameters["baseline"]
    # With nothing competing, the steps on the way make no difference.
    steps = baseline if baseline.shape[1] > 1 else baseline[[0, -1]]
    return from_shares(cumulative_incidence(log_hazards, steps)[:, -1], SMALLEST)


def predictor(log_hazards: Callable[[Parameters, Floats], Floats]) -> Callable[[Parameters, Floats], Floats]:
    return lambda parameters, x: at_horizon(parameters, log_hazards(parameters, x))


def with_hazard_form(learner: Learner, log_hazards: Callable[[Parameters, Floats], Floats], **changes: Any) -> Learner:
    """The same algorithm, with these `changes` where the outcome is time to an event."""
    shared: dict[str, Any] = {"predict": predictor(log_hazards), "contribution_scale": "log hazard"}
    return replace(learner, hazard_form=replace(learner, log_hazards=log_hazards, **shared | changes))


def linear_log_hazards(parameters: Parameters, x: Floats) -> Floats:
    return x @ parameters["coefficients"]


def linear_hazard_contributions(parameters: Parameters, x: Floats) -> Floats:
    return (x - parameters["means"])[:, None, :] * parameters["coefficients"][:, 0]
