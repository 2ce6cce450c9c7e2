"""Do the risks mean what they say?"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from dashboard_core.arrays import Floats
from dashboard_core.stats.classes import SMALLEST_PROBABILITY
from dashboard_core.stats.estimate import Influence
from dashboard_core.stats.held_out import HeldOut, one_class_reason, too_short_reason
from dashboard_core.stats.loess import loess
from dashboard_core.stats.regression import fit_regression, with_intercept

CLIP = 1e-8
FEWEST_RISKS_FOR_A_CURVE = 11


@dataclass(frozen=True, eq=False)
class RiskGroups:
    rows: Floats
    weight: Floats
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


def calibration_intercept(held: HeldOut) -> Influence:
    """The intercept of a logistic regression with the log odds as offset. Above 0, the risks are too low."""
    if reason := one_class_reason(held.known_event):
        return Influence(note=reason)
    return _last_coefficient(held, np.ones((held.risk.size, 1)), log_odds(held.risk))


def calibration_slope(held: HeldOut) -> Influence:
    """The slope of the outcome on the log odds, with a free intercept (Cox 1958). Below 1, risks are too extreme."""
    if reason := _no_slope_reason(held):
        return Influence(note=reason)
    odds = log_odds(held.risk)
    return _last_coefficient(held, with_intercept(odds - odds.mean()))


def frozen_intercept_slope(held: HeldOut) -> Influence:
    """The slope with the intercept held at the calibration intercept. For a rare outcome this pulls it towards 1."""
    if reason := _no_slope_reason(held):
        return Influence(note=reason)
    if math.isnan((intercept := calibration_intercept(held)).value):
        return intercept
    return _last_coefficient(held, log_odds(held.risk)[:, None], np.array([intercept.value]))


def observed_share(held: HeldOut) -> Influence:
    """With follow-up, it is the Aalen-Johansen estimate, or with no competing events one less the Kaplan-Meier."""
    return Influence(note=reason) if (reason := too_short_reason(held.sampling)) else held.sampling.share(held.event)


def observed_expected(held: HeldOut) -> Influence:
    """Events over the sum of risks. For equal, independent rows, the log's variance is (1 - prevalence) / events."""
    observed, expected = held.sampling.average(held.event), held.sampling.enrolled.average(held.risk)
    if not observed:
        return Influence(note=one_class_reason(held.event))
    if not expected:
        return Influence(note="Not estimable: every risk is 0.")
    value = float(observed / expected)
    if held.known_event.all():
        return Influence(value, note="No interval: everyone has the outcome.")
    gap = held.sampling.mean(held.event / expected) - held.sampling.enrolled.mean(value * held.risk / expected)
    found = replace(gap, value=value)
    return found.with_se(value * math.sqrt((1 - observed) / held.event.sum())) if held.sampling.is_plain else found


def brier(held: HeldOut) -> Influence:
    """The mean squared difference between risk and outcome."""
    return held.sampling.mean((held.risk - held.event) ** 2)


def scaled_brier(held: HeldOut) -> Influence:
    """The share of the Brier score that is saved, against giving everyone the observed share as their risk."""
    if reason := one_class_reason(held.known_event):
        return Influence(note=reason)
    errors, of_no_model = (held.risk - held.event) ** 2, (held.sampling.average(held.event) - held.event) ** 2
    whole = held.sampling.average(of_no_model)
    left = float(held.sampling.average(errors) / whole)
    return replace(held.sampling.mean((left * of_no_model - errors) / whole), value=1 - left)


def binary_log_loss(held: HeldOut) -> Influence:
    given = np.where(held.event, held.risk, 1 - held.risk)
    loss = held.sampling.mean(-np.log(np.maximum(given, SMALLEST_PROBABILITY)))
    if impossible := np.count_nonzero(given[held.sampling.known] <= 0):
        return replace(
            loss,
            note=f"{impossible:,} outcomes had been given no chance at all. "
            f"The log loss depends on counting that as {SMALLEST_PROBABILITY:g}.",
        )
    return loss


def has_curve(risk: Floats) -> bool:
    """Whether there are enough distinct risks to draw a smooth curve through."""
    return np.unique(risk).size >= FEWEST_RISKS_FOR_A_CURVE


def ici(held: HeldOut) -> Influence:
    """The integrated calibration index: the mean distance from a person's risk to the loess curve at that risk."""
    if reason := one_class_reason(held.known_event):
        return Influence(note=reason)
    if not has_curve(held.risk):
        groups = risk_groups(held)
        seen = ~np.isnan(groups.observed)
        value = np.average(np.abs(groups.observed - groups.mean_risk)[seen], weights=groups.weight[seen])
        return Influence(float(value), note="From the observed share at each risk: too few distinct risks for a curve.")
    order = np.argsort(held.risk)
    risk, everyone = held.risk[order], held.sampling.enrolled.take(order)
    return Influence(float(everyone.average(np.abs(np.clip(loess(held, risk), 0, 1) - risk))))


def risk_groups(held: HeldOut, groups: int = 10, widening: float = 1.0) -> RiskGroups:
    """Groups of about equal weight that never split a tie, with Wilson intervals. Few distinct risks get one each."""
    risk, sampling = held.risk, held.sampling.enrolled
    edges = sampling.quantiles(risk, np.arange(1, groups) / groups) if has_curve(risk) else np.unique(risk)
    group = np.unique(edges.searchsorted(risk), return_inverse=True)[1]
    weight, members = (
        np.bincount(group, sampling.weight).astype(float),
        (group == each for each in range(group.max() + 1)),
    )
    shares = [observed_share(held.take(rows)).estimate(widening) for rows in members]
    observed = np.array([(each.value, each.lower, each.upper) for each in shares]).T
    return RiskGroups(
        np.bincount(group).astype(float), weight, np.bincount(group, sampling.weight * risk) / weight, *observed
    )


def _no_slope_reason(held: HeldOut) -> str:
    event, risk = held.known_event, held.risk[held.sampling.known]
    if reason := one_class_reason(event):
        return reason
    if np.ptp(risk) == 0:
        return "Not estimable: everyone has the same risk."
    events, others = risk[event], risk[~event]
    separated = events.min() >= others.max() or events.max() <= others.min()
    return "Not estimable: the risks separate the outcome perfectly." if separated else ""


def _last_coefficient(held: HeldOut, design: Floats, offset: Floats | None = None) -> Influence:
    found = fit_regression(design, held.event, held.sampling, offset=offset).influence(-1)
    if found.note or not (clipped := certain_count(held.risk)):
        return found
    return replace(found, note=f"Depends on the clip: {clipped:,} risks of exactly 0 or 1 were moved in by {CLIP:g}.")
