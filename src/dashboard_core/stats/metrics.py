"""The one list of metrics, which tables, charts, reports and tuners all read. A new metric is one entry."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import expit, logit

from dashboard_core.stats.auc import auc, hanley_mcneil, mean_auc
from dashboard_core.stats.calibration import (
    binary_log_loss,
    brier,
    calibration_intercept,
    calibration_slope,
    frozen_intercept_slope,
    ici,
    observed_expected,
    observed_share,
    scaled_brier,
)
from dashboard_core.stats.classes import accuracy, log_loss, macro, ranked_probability_score, summed_brier
from dashboard_core.stats.concordance import c_index
from dashboard_core.stats.curves import average_precision
from dashboard_core.stats.estimate import ANY_NUMBER, Z_95, Estimate, Influence
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses, too_short_reason
from dashboard_core.stats.improvement import discrimination_slope
from dashboard_core.stats.sampling import Sampling

Held = HeldOut | HeldOutClasses
# Where a metric is shown, besides the table of every measure.
Place = Literal[
    "leaderboard", "discrimination", "calibration", "means", "errors", "classes", "groups", "external", "model file"
]


class Scale(NamedTuple):
    """Where a metric is close to normal, with the derivative that carries a standard error there."""

    onto: Callable[[Any], Any]
    back: Callable[[Any], Any]
    derivative: Callable[[Any], Any]
    name: str


LINEAR = Scale(np.asarray, np.asarray, np.ones_like, "original")
LOG = Scale(np.log, np.exp, np.reciprocal, "log")
LOGIT = Scale(logit, expit, lambda share: 1 / (share * (1 - share)), "logit")


class Convention(NamedTuple):
    """One of several ways to work out a metric. `method` words it for a methods section."""

    label: str
    method: str
    of_event: Callable[[HeldOut], Influence]


@dataclass(frozen=True)
class Metric:
    """It is of one event, of all the classes together, or both. `needs` is what it asks of the model or the outcome.

    `style` rounds it for reading, and sites are pooled on `pooled_on`. A ratio, pooled on the log scale, has its
    interval there too. One that `follows_training` moves with the training rows however stable the risks are.
    One that is `for_follow_up` is shown only for a time to an event.
    """

    key: str
    label: str
    of_event: Callable[[HeldOut], Influence] | None = None
    of_classes: Callable[[HeldOutClasses], Influence] | None = None
    style: str = ".3f"
    better: Literal["higher", "lower"] | None = None
    ideal: float | None = None
    within: tuple[float, float] = ANY_NUMBER
    pooled_on: Scale | None = None
    needs: Literal["nothing", "ranks", "risks", "grades"] = "risks"
    shown_in: tuple[Place, ...] = ()
    follows_training: bool = False
    for_follow_up: bool = False

    def suits(self, sampling: Sampling) -> bool:
        return sampling.follow_up is not None or not self.for_follow_up

    def influence(self, held: Held) -> Influence:
        if isinstance(held, HeldOut):
            if reason := too_short_reason(held.sampling):
                return Influence(note=reason)
            assert self.of_event is not None
            return self.of_event(held.without_copies())
        assert self.of_classes is not None
        return self.of_classes(held)

    def estimate(self, held: Held, widening: float = 1.0) -> Estimate:
        found = self.influence(held).estimate(1 if self.needs == "nothing" else widening, self.within)
        if self.pooled_on is not LOG or math.isnan(found.se):
            return found
        factor = math.exp(Z_95 * found.se / found.value)
        return replace(found, lower=found.value / factor, upper=found.value * factor)

    def as_loss(self, score: float) -> float:
        return score if self.better == "lower" else -score


_SHARE, _POSITIVE = (0, 1), (0, math.inf)
METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "auc",
            "AUC",
            auc,
            mean_auc,
            better="higher",
            within=_SHARE,
            pooled_on=LOGIT,
            needs="ranks",
            shown_in=("leaderboard", "discrimination", "classes", "groups", "external", "model file"),
        ),
        Metric(
            "c_index",
            "Harrell's C",
            c_index,
            better="higher",
            within=_SHARE,
            needs="ranks",
            shown_in=("discrimination", "external", "model file"),
            for_follow_up=True,
        ),
        Metric(
            "average_precision",
            "Average precision",
            average_precision,
            better="higher",
            needs="ranks",
            shown_in=("discrimination",),
        ),
        Metric(
            "observed_share",
            "Observed",
            observed_share,
            style=".1%",
            needs="nothing",
            shown_in=("means", "model file"),
        ),
        Metric(
            "brier",
            "Brier score",
            brier,
            summed_brier,
            better="lower",
            within=_POSITIVE,
            shown_in=("leaderboard", "discrimination", "errors", "classes", "external", "model file"),
        ),
        Metric(
            "scaled_brier",
            "Scaled Brier score",
            scaled_brier,
            style=".1%",
            better="higher",
            within=(-math.inf, 1),
            shown_in=("discrimination", "errors"),
            for_follow_up=True,
        ),
        Metric(
            "log_loss",
            "Log loss",
            binary_log_loss,
            log_loss,
            better="lower",
            within=_POSITIVE,
            shown_in=("discrimination", "errors", "classes", "model file"),
        ),
        Metric(
            "mean_risk",
            "Mean predicted",
            lambda held: Influence(float(held.sampling.enrolled.average(held.risk))),
            style=".1%",
            shown_in=("means",),
        ),
        Metric(
            "observed_expected",
            "O:E ratio",
            observed_expected,
            style=".2f",
            ideal=1,
            pooled_on=LOG,
            shown_in=("calibration", "errors", "groups", "external"),
        ),
        Metric(
            "calibration_intercept",
            "Calibration intercept",
            calibration_intercept,
            style=".2f",
            ideal=0,
            pooled_on=LINEAR,
            shown_in=("leaderboard", "calibration", "means", "external", "model file"),
        ),
        Metric(
            "calibration_slope",
            "Calibration slope",
            calibration_slope,
            style=".2f",
            ideal=1,
            pooled_on=LINEAR,
            follows_training=True,
            shown_in=("leaderboard", "calibration", "means", "groups", "external", "model file"),
        ),
        Metric("ici", "ICI", ici, better="lower", shown_in=("calibration", "errors")),
        Metric(
            "ranked_probability_score",
            "Ranked probability score",
            None,
            ranked_probability_score,
            better="lower",
            within=_POSITIVE,
            needs="grades",
            shown_in=("classes",),
        ),
        Metric("accuracy", "Accuracy", None, accuracy, ".1%", "higher", shown_in=("leaderboard", "classes")),
        Metric("macro_precision", "Macro precision", None, partial(macro, "precision"), ".1%", "higher"),
        Metric("macro_recall", "Macro recall", None, partial(macro, "recall"), ".1%", "higher"),
        Metric(
            "macro_f1", "Macro F1", None, partial(macro, "f1"), better="higher", shown_in=("leaderboard", "classes")
        ),
    )
}
AUC_INTERVALS = {
    "delong": Convention("DeLong", "DeLong's method", auc),
    "hanley_mcneil": Convention("Hanley-McNeil", "Hanley and McNeil's formula", hanley_mcneil),
}
SLOPE_METHODS = {
    "free_intercept": Convention("free intercept", "with a free intercept", calibration_slope),
    "frozen_intercept": Convention("frozen intercept", "with the intercept frozen first", frozen_intercept_slope),
}
# One model less another on the same people, each with the function whose difference it is.
DIFFERENCES = {
    metric.key: metric
    for metric in (
        Metric("auc_difference", "AUC difference", auc, within=(-1, 1), needs="ranks"),
        Metric("idi", "IDI", discrimination_slope),
        Metric("brier_difference", "Brier difference", brier, style=".4f"),
        Metric("log_loss_difference", "Log loss difference", None, log_loss, ".4f"),
    )
}


def metrics_in(place: Place | None = None, all_classes: bool = False) -> tuple[str, ...]:
    """The keys of those shown in a place, or anywhere, for one event or for all the classes together."""
    shown = [each for each in METRICS.values() if place is None or place in each.shown_in]
    return tuple(each.key for each in shown if (each.of_classes if all_classes else each.of_event))
