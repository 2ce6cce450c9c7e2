"""How well does each model rank people, and do its risks mean what they say?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from dashboard_core.errors import one_of, some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks, Repeats
from dashboard_core.stats.auc import auc
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.metrics import AUC_INTERVALS, METRICS, SLOPE_METHODS, Metric, metrics_in
from dashboard_core.stats.sampling import Sampling
from dashboard_core.tables.rows import SIZES, Row, cells, from_rows, sizes

COLUMNS = f"model metric estimate lower upper n events convention note {SIZES}"


def performance(
    results: Results,
    metrics: Sequence[str] | None = None,
    auc_interval: str | None = None,
    slope_method: str | None = None,
) -> pd.DataFrame:
    own = metrics_in(all_classes=results.view is None)
    wanted = [key for key in some_of("metric", metrics, METRICS) if key in own]
    wanted = [key for key in wanted if METRICS[key].needs != "grades" or results.task.target.ordered]
    each = (metric_rows(results, results.in_view(name), wanted, auc_interval, slope_method) for name in results.models)
    return from_rows((row for rows in each for row in rows), COLUMNS)


def calibration_summary(results: Results, slope_method: str | None = None) -> pd.DataFrame:
    return performance(results, metrics_in("means"), slope_method=slope_method)


def auc_table(results: Results, auc_interval: str | None = None) -> pd.DataFrame:
    """The test AUC beside the AUC in the folds that tuned the model, which flatters it a little."""
    rows = []
    for fit in results.fits:
        (test,) = metric_rows(results, results.held_out(fit.name), ["auc"], auc_interval)
        if fit.developments and (tuning := fit.developments[-1].out_of_fold).rows.size:
            held = results.event_view.of(results.task.target.observed(tuning.rows).beside(tuning.probabilities))
            convention = "from the folds used for tuning, so a little optimistic"
            rows.append({**test, **cells(Estimate(auc(held).value)), "metric": "tuning_auc", "convention": convention})
        rows.append(test)
    return from_rows(rows, COLUMNS)


def metric_rows(
    results: Results,
    held: Repeats[Any],
    keys: Sequence[str],
    auc_interval: str | None = None,
    slope_method: str | None = None,
) -> list[Row]:
    """The rows of `performance` for one model. `held` may be a part of the people, from `among`."""
    shared = {"model": held.name, **sizes(held.sampling, held.event if isinstance(held, EventRisks) else None)}
    return [
        {**shared, "metric": key, **cells(held.measure(metric)), "convention": words}
        for key in keys
        if METRICS[key].suits(held.sampling)
        for metric, words in [_by_convention(results, held, key, auc_interval, slope_method)]
    ]


def auc_convention(sampling: Sampling, widening: float, interval: str = "delong") -> str:
    words = [AUC_INTERVALS[interval if sampling.is_plain else "delong"].label]
    words += ["weighted"] * sampling.enrolled.is_weighted + ["by person"] * sampling.has_repeats
    words += ["allowing for censoring"] * (not sampling.known.all())
    return ", ".join(words + ["widened for cross-validation"] * (widening > 1))


def _by_convention(
    results: Results, held: Repeats[Any], key: str, auc_interval: str | None, slope_method: str | None
) -> tuple[Metric, str]:
    spec, metric = results.study.spec, METRICS[key]
    interval = one_of("AUC interval", auc_interval or spec.auc_interval, AUC_INTERVALS)
    slope = SLOPE_METHODS[one_of("slope method", slope_method or spec.slope_method, SLOPE_METHODS)]
    if key == "calibration_slope":
        return replace(metric, of_event=slope.of_event), slope.label
    if key == "calibration_intercept":
        return metric, "calibration-in-the-large, with the slope fixed at 1"
    if key != "auc":
        return metric, ""
    if not isinstance(held, EventRisks):
        return metric, f"mean over the classes; {auc_convention(held.sampling, held.widening)}"
    return replace(metric, of_event=AUC_INTERVALS[interval].of_event), auc_convention(
        held.sampling, held.widening, interval
    )
