"""Do the risks mean what they say?"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from dashboard_core.arrays import Flags, Floats
from dashboard_core.stats.classes import SMALLEST_PROBABILITY
from dashboard_core.stats.estimate import Z_95, Estimate, mean_of, one_class_reason, wilson
from dashboard_core.stats.loess import DEFAULT_SPAN, loess
from dashboard_core.stats.logistic import fit_logistic

CLIP = 1e-8
FEWEST_RISKS_FOR_A_CURVE = 11


@dataclass(frozen=True, eq=False)
class RiskGroups:
    people: Floats
    mean_risk: Floats
    observed: Floats
    lower: Floats
    upper: Floats


def certain_count(risk: Floats) -> int:
    """How many risks are exactly 0 or 1."""
    return int(np.count_nonzero((risk <= 0) | (risk >= 1)))


def log_odds(risk: Floats) -> Floats:
    """Risks of exactly 0 or 1 have no log odds, so they alone are moved in by `CLIP`."""
    return logit(np.where(risk <= 0, CLIP, np.where(risk >= 1, 1 - CLIP, risk)))


def calibration_intercept(event: Flags, risk: Floats) -> Estimate:
    """The intercept of a logistic regression with the log odds as offset. Above 0, the risks are too low."""
    if reason := one_class_reason(event):
        return Estimate(note=reason)
    return _noting_clip(fit_logistic(event, np.ones((risk.size, 1)), log_odds(risk)).estimate(0), risk)


def calibration_slope(event: Flags, risk: Floats) -> Estimate:
    """The slope of the outcome on the log odds, with a free intercept (Cox 1958). Below 1, risks are too extreme."""
    if reason := _no_slope_reason(event, risk):
        return Estimate(note=reason)
    odds = log_odds(risk)
    return _noting_clip(
        fit_logistic(event, np.column_stack([np.ones(risk.size), odds - odds.mean()])).estimate(1), risk
    )


def frozen_intercept_slope(event: Flags, risk: Floats) -> Estimate:
    """The slope with the intercept held at the calibration intercept. For a rare outcome this pulls it towards 1."""
    if reason := _no_slope_reason(event, risk):
        return Estimate(note=reason)
    intercept = calibration_intercept(event, risk)
    if math.isnan(intercept.value):
        return intercept
    return _noting_clip(fit_logistic(event, log_odds(risk)[:, None], intercept.value).estimate(0), risk)


SLOPE_METHODS = {"free_intercept": calibration_slope, "frozen_intercept": frozen_intercept_slope}


def observed_expected(event: Flags, risk: Floats) -> Estimate:
    """Events over the sum of risks. The log's standard error is sqrt((1 - prevalence) / events)."""
    events, expected = int(event.sum()), float(risk.sum())
    if not events:
        return Estimate(note=one_class_reason(event))
    if not expected:
        return Estimate(note="Not estimable: every risk is 0.")
    value = events / expected
    if event.all():
        return Estimate(value, note="No interval: everyone has the outcome.")
    factor = math.exp(Z_95 * math.sqrt((1 - event.mean()) / events))
    return Estimate(value, value / factor, value * factor)


def brier(event: Flags, risk: Floats) -> Estimate:
    """The mean squared difference between risk and outcome."""
    return mean_of((risk - event) ** 2, within=(0, 1))


def binary_log_loss(event: Flags, risk: Floats) -> Estimate:
    given = np.where(event, risk, 1 - risk)
    loss = mean_of(-np.log(np.maximum(given, SMALLEST_PROBABILITY)), within=(0, np.inf))
    if impossible := np.count_nonzero(given <= 0):
        return replace(
            loss,
            note=f"{impossible:,} outcomes had been given no chance at all. "
            f"The log loss depends on counting that as {SMALLEST_PROBABILITY:g}.",
        )
    return loss


def has_curve(risk: Floats) -> bool:
    """Whether there are enough distinct risks to draw a smooth curve through."""
    return np.unique(risk).size >= FEWEST_RISKS_FOR_A_CURVE


def ici(event: Flags, risk: Floats, span: float = DEFAULT_SPAN) -> Estimate:
    """The integrated calibration index: the mean distance from a person's risk to the loess curve at that risk."""
    if reason := one_class_reason(event):
        return Estimate(note=reason)
    if not has_curve(risk):
        groups = risk_groups(event, risk)
        value = np.average(np.abs(groups.observed - groups.mean_risk), weights=groups.people)
        return Estimate(float(value), note="From the observed share at each risk: too few distinct risks for a curve.")
    ordered = np.sort(risk)
    return Estimate(float(np.abs(np.clip(loess(risk, event, ordered, span), 0, 1) - ordered).mean()))


def risk_groups(event: Flags, risk: Floats, groups: int = 10, repeats: int = 1) -> RiskGroups:
    """Groups of about equal size that never split a tie; with few distinct risks, one group for each.

    Predictions pooled from `repeats` count as that fraction of a person each. Intervals are Wilson's.
    """
    edges = np.quantile(risk, np.arange(1, groups) / groups) if has_curve(risk) else np.unique(risk)
    group = edges.searchsorted(risk)
    sizes = np.bincount(group)
    people, events, risks = (
        total[sizes > 0] / repeats for total in (sizes, np.bincount(group, event), np.bincount(group, risk))
    )
    return RiskGroups(people, risks / people, *wilson(events, people))


def _no_slope_reason(event: Flags, risk: Floats) -> str:
    if reason := one_class_reason(event):
        return reason
    if np.ptp(risk) == 0:
        return "Not estimable: everyone has the same risk."
    events, others = risk[event], risk[~event]
    separated = events.min() >= others.max() or events.max() <= others.min()
    return "Not estimable: the risks separate the outcome perfectly." if separated else ""


def _noting_clip(estimate: Estimate, risk: Floats) -> Estimate:
    if estimate.note or not (clipped := certain_count(risk)):
        return estimate
    return replace(
        estimate, note=f"Depends on the clip: {clipped:,} risks of exactly 0 or 1 were moved in by {CLIP:g}."
    )
