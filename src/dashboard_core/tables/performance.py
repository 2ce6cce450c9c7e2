"""How well does each model rank people, and do its risks mean what they say?"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.errors import one_of, some_of
from dashboard_core.evaluation.results import HeldOut, Measure, Results
from dashboard_core.stats import calibration
from dashboard_core.stats.auc import AUC_INTERVALS, auc
from dashboard_core.stats.curves import average_precision
from dashboard_core.stats.estimate import Estimate, over_repeats, share_of
from dashboard_core.stats.thresholds import rank
from dashboard_core.study.study import Fit
from dashboard_core.tables.classes import OVERALL_METRICS, overall_estimate
from dashboard_core.tables.rows import Row, cells, from_rows

COLUMNS = "model metric estimate lower upper n events convention note"
CONVENTIONS = {
    "delong": "DeLong",
    "hanley_mcneil": "Hanley-McNeil",
    "free_intercept": "free intercept",
    "frozen_intercept": "frozen intercept",
}
CALIBRATION_METRICS = ("observed_share", "mean_risk", "calibration_intercept", "calibration_slope")


def _mean_risk(event: Flags, risk: Floats) -> Estimate:
    return Estimate(float(risk.mean()))


# A new metric is a function of events and risks, with a line here and its words in words.py.
RISK_METRICS: dict[str, Measure] = {
    "brier": calibration.brier,
    "log_loss": calibration.binary_log_loss,
    "mean_risk": _mean_risk,
    "observed_expected": calibration.observed_expected,
    "calibration_intercept": calibration.calibration_intercept,
    "calibration_slope": calibration.calibration_slope,
    "ici": calibration.ici,
}
EVENT_METRICS = ("auc", "average_precision", "observed_share", *RISK_METRICS)


def performance(
    results: Results,
    metrics: Sequence[str] | None = None,
    auc_interval: str | None = None,
    slope_method: str | None = None,
) -> pd.DataFrame:
    own = EVENT_METRICS if results.view else OVERALL_METRICS
    known = dict.fromkeys((*own, *EVENT_METRICS, *OVERALL_METRICS))
    wanted = [metric for metric in some_of("metric", metrics, known) if metric in own]
    if results.view is None:
        rows = [row for fit in results.fits for row in _overall_rows(results, fit, wanted)]
    else:
        rows = [
            row for held in results.each() for row in metric_rows(results, held, wanted, auc_interval, slope_method)
        ]
    return from_rows(rows, COLUMNS)


def calibration_summary(results: Results, slope_method: str | None = None) -> pd.DataFrame:
    return performance(results, CALIBRATION_METRICS, slope_method=slope_method)


def auc_table(results: Results, auc_interval: str | None = None) -> pd.DataFrame:
    """The test AUC beside the AUC in the folds that tuned the model, which flatters it a little."""
    rows = []
    for fit in results.fits:
        (test,) = metric_rows(results, results.held_out(fit.name), ["auc"], auc_interval)
        if fit.developments and fit.developments[-1].out_of_fold.rows.size:
            tuning, view = fit.developments[-1].out_of_fold, results.event_view
            area = Estimate(auc(view.event(tuning.labels), view.risk(tuning.probabilities)))
            convention = "from the folds used for tuning, so a little optimistic"
            rows.append({**test, **cells(area), "metric": "tuning_auc", "convention": convention})
        rows.append(test)
    return from_rows(rows, COLUMNS)


def metric_rows(
    results: Results,
    held: HeldOut,
    metrics: Sequence[str] = EVENT_METRICS,
    auc_interval: str | None = None,
    slope_method: str | None = None,
) -> list[Row]:
    """The rows of `performance` for one model. `held` may be a part of the people, from `HeldOut.among`."""
    spec, events, people = results.study.spec, int(held.event.sum()), held.event.size
    interval = one_of("AUC interval", auc_interval or spec.auc_interval, AUC_INTERVALS)
    slope = one_of("slope method", slope_method or spec.slope_method, calibration.SLOPE_METHODS)
    estimates: dict[str, Callable[[], Estimate]] = {
        **{metric: partial(held.measure, measure) for metric, measure in RISK_METRICS.items()},
        "auc": lambda: over_repeats([AUC_INTERVALS[interval](placed) for placed in held.placements]),
        "average_precision": lambda: _average_precision(held),
        "observed_share": lambda: share_of(events, people),
        "calibration_slope": partial(held.measure, calibration.SLOPE_METHODS[slope]),
    }
    conventions = {"auc": auc_convention(results, interval), "calibration_slope": CONVENTIONS[slope]}
    shared = {"model": held.name, "n": people, "events": events}
    return [
        {**shared, "metric": metric, **cells(estimates[metric]()), "convention": conventions.get(metric, "")}
        for metric in metrics
    ]


def auc_convention(results: Results, interval: str = "delong") -> str:
    """Cross-validated risks come from models with overlapping training rows, which the formulas do not allow for."""
    return CONVENTIONS[interval] + (", approximate under cross-validation" if results.task.method == "cv" else "")


def _average_precision(held: HeldOut) -> Estimate:
    rankings = [held.ranking] if held.repeats == 1 else [rank(held.event, risk) for risk in held.risks]
    return over_repeats([average_precision(ranking.every_threshold()) for ranking in rankings])


def _overall_rows(results: Results, fit: Fit, metrics: Sequence[str]) -> list[Row]:
    shared = {"model": fit.name, "n": fit.held_out[0].rows.size, "events": np.nan}
    conventions = {"auc": f"mean over the classes; {auc_convention(results)}"}
    return [
        {**shared, "metric": metric, **cells(overall_estimate(results, fit, metric))}
        | {"convention": conventions.get(metric, "")}
        for metric in metrics
        if metric != "ranked_probability_score" or results.task.target.ordered
    ]
