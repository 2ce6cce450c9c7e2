"""Would another sample of the same size have given people other risks, and how flattering is the fit?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.learners import learner
from dashboard_core.stats.instability import crossing_share, mean_absolute_difference, optimism as mean_optimism
from dashboard_core.study.robustness import Instability, optimism_metrics
from dashboard_core.tables.classification import usual_threshold
from dashboard_core.tables.performance import metric_rows
from dashboard_core.tables.rows import Thresholds, checked_thresholds, from_blocks, from_rows, sizes

# Someone whom more rebuilds than this put on the other side of the threshold has no settled decision.
UNSETTLED = 0.1


def instability(results: Results, thresholds: Thresholds | None = None) -> pd.DataFrame:
    """`risk_shift` is the mean absolute difference from the model's own risk. Unchecked models have no rows."""
    rows = []
    for name, found, original, rebuilt in _risks(results):
        sampling = results.task.target.observed(found.rows).sampling.enrolled
        for threshold in _thresholds(results, thresholds):
            crossing, shift = crossing_share(original, rebuilt, threshold), mean_absolute_difference(original, rebuilt)
            each = {"risk_shift": shift, "crossing": crossing, "unsettled": crossing > UNSETTLED}
            shared = {"model": name, "rebuilds": len(rebuilt), "threshold": threshold, "note": found.method}
            rows.append(shared | sizes(sampling) | {key: sampling.average(values) for key, values in each.items()})
    return from_rows(rows, "model rebuilds n risk_shift threshold crossing unsettled note people")


def instability_people(results: Results, thresholds: Thresholds | None = None) -> pd.DataFrame:
    """One line a person, in order of risk: the middle 95% of their rebuilt risks, and how often those cross."""
    threshold, *others = _thresholds(results, thresholds)
    if others:
        raise InputError("This table takes one threshold. Give only one.")
    blocks = []
    for name, _, original, rebuilt in _risks(results):
        order = np.argsort(original)
        lower, upper = np.quantile(rebuilt[:, order], [0.025, 0.975], axis=0)
        blocks.append(
            {"model": name, "risk": original[order], "lower": lower, "upper": upper, "threshold": threshold}
            | {"crossing": crossing_share(original, rebuilt, threshold)[order]}
        )
    return from_blocks(blocks, "model risk lower upper threshold crossing")


def optimism(results: Results) -> pd.DataFrame:
    """Harrell's correction, for regression models only: one that can memorise its rows defeats it."""
    view, rows = class_views(results.task.target).index(results.event_view), []
    keys = optimism_metrics(bool(results.task.target.follow_up))
    for fit in results.fits:
        if not (found := fit.instability) or learner(fit.model.algorithm).family != "regression":
            continue
        tested = metric_rows(results, results.held_out(fit.name), keys, slope_method="free_intercept")
        for place, metric in enumerate(keys):
            gap = mean_optimism(found.in_sample[:, view, place], found.in_original[:, view, place])
            apparent = found.apparent[view, place]
            rows.append(
                {"model": fit.name, "metric": metric, "apparent": apparent, "optimism": gap.value, "note": gap.note}
                | {"corrected": apparent - gap.value, "bootstrap_error": gap.se, "held_out": tested[place]["estimate"]}
            )
    return from_rows(rows, "model metric apparent optimism corrected bootstrap_error held_out note")


def _risks(results: Results) -> Iterator[tuple[str, Instability, Floats, Floats]]:
    view = results.event_view
    for fit in results.fits:
        if found := fit.instability:
            yield fit.name, found, view.risk(found.original), np.array([view.risk(each) for each in found.rebuilt])


def _thresholds(results: Results, thresholds: Thresholds | None) -> list[float]:
    return checked_thresholds(usual_threshold(results) if thresholds is None else thresholds).tolist()
