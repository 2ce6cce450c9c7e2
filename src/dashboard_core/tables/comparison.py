"""Is one model, or one set of predictors, really better than another on the same people?"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, derive_seed
from dashboard_core.errors import one_of, some_of
from dashboard_core.evaluation.results import NOT_A_RISK, HeldOut, Results, paired
from dashboard_core.stats.auc import auc_difference
from dashboard_core.stats.classes import log_losses
from dashboard_core.stats.estimate import Estimate, holm, mean_of, over_repeats
from dashboard_core.stats.improvement import brier_difference, idi
from dashboard_core.study.study import Fit
from dashboard_core.tables.performance import auc_convention
from dashboard_core.tables.rows import Row, cells, from_rows

EVENT_DIFFERENCES = ("auc_difference", "idi", "brier_difference")
DIFFERENCES = (*EVENT_DIFFERENCES, "log_loss_difference")


def comparison(
    results: Results, reference: str | None = None, pairs: str = "reference", metrics: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each model less the reference, or with `pairs="all"` every pair. Holm's family is one metric's rows."""
    wanted = some_of("metric", metrics, DIFFERENCES)
    against = results.study.fit(results.task, reference).name if reference else results.reference
    chosen = [(name, against) for name in results.models if name != against]
    if one_of("kind of pairs", pairs, ("reference", "all")) == "all":
        chosen = [(later, earlier) for earlier, later in combinations(results.models, 2)]
    rows = [
        {"model": model, "reference": other, **row}
        for model, other in chosen
        for row in _differences(results, model, results, other, wanted)
    ]
    return _with_holm(from_rows(rows, "model reference metric estimate lower upper p_value p_holm convention note"))


def predictor_set_comparison(
    results: Results, reference_set: str | None = None, metrics: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each model less itself on the reference set (by default the first), among the people tested with both."""
    key, rows = results.task.key, []
    wanted = some_of("metric", metrics, DIFFERENCES)
    if reference_set:
        results.study.find_tasks(predictor_set=reference_set)
    siblings = results.study.find_tasks(key.outcome, None, key.cohort)
    base = next((task for task in siblings if reference_set in (None, task.key.predictor_set)), results.task)
    other = Results.of(results.study, base, results.models, results.view.name if results.view else None)
    for name in other.models if base is not results.task else ():
        shared = {"model": name, "reference_set": base.key.predictor_set}
        rows += [{**shared, **row} for row in _differences(results, name, other, name, wanted)]
    return _with_holm(
        from_rows(rows, "model reference_set metric estimate lower upper p_value p_holm n convention note")
    )


def _differences(results: Results, model: str, others: Results, reference: str, metrics: Sequence[str]) -> list[Row]:
    fit, other = results.study.fit(results.task, model), others.study.fit(others.task, reference)
    ours, theirs = fit.held_out[0].rows, other.held_out[0].rows
    in_both, also = np.isin(ours, theirs), np.isin(theirs, ours)
    wanted = [metric for metric in metrics if (metric in EVENT_DIFFERENCES) == (results.view is not None)]
    if not in_both.any():
        estimates = dict.fromkeys(wanted, Estimate(note="Not estimable: no one was tested with both."))
    elif results.view is None:
        estimates = {metric: _log_loss_difference(fit, in_both, other, also) for metric in wanted}
    else:
        first, second = results.held_out(model), others.held_out(reference)
        if not (in_both.all() and also.all()):
            first, second = first.among(in_both), second.among(also)
        seed = derive_seed(results.study.spec.seed, "bootstrap")
        estimates = {metric: _difference(metric, first, second, seed) for metric in wanted}
    conventions = {"auc_difference": auc_convention(results), "idi": "paired bootstrap"}
    return [
        {"metric": metric, **cells(estimate), "p_value": estimate.p_value, "n": int(in_both.sum())}
        | {"convention": conventions.get(metric, "")}
        for metric, estimate in estimates.items()
    ]


def _difference(metric: str, model: HeldOut, reference: HeldOut, seed: int) -> Estimate:
    if metric == "auc_difference":
        return over_repeats([auc_difference(*pair) for pair in paired(model.placements, reference.placements)])
    if not (model.is_risk and reference.is_risk):
        return Estimate(note=NOT_A_RISK)
    pairs = paired(model.risks, reference.risks)
    if metric == "idi":
        return over_repeats([idi(model.event, risk, other, seed) for risk, other in pairs])
    return over_repeats([brier_difference(model.event, risk, other) for risk, other in pairs])


def _log_loss_difference(fit: Fit, rows: Flags, other: Fit, other_rows: Flags) -> Estimate:
    ours = [log_losses(each.labels, each.probabilities)[rows] for each in fit.held_out]
    theirs = [log_losses(each.labels, each.probabilities)[other_rows] for each in other.held_out]
    return over_repeats([mean_of(first - second, test=True) for first, second in paired(ours, theirs)])


def _with_holm(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(p_holm=table.groupby("metric")["p_value"].transform(holm))
