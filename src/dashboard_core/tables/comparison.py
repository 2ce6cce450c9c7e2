"""Is one model, or one set of predictors, really better than another on the same people?"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import derive_seed
from dashboard_core.errors import InputError, one_of, some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, Repeats, paired
from dashboard_core.stats.estimate import Estimate, holm, over_repeats
from dashboard_core.stats.improvement import bootstrap_idi
from dashboard_core.stats.metrics import DIFFERENCES, Metric
from dashboard_core.tables.performance import auc_convention
from dashboard_core.tables.rows import Row, cells, from_rows, sizes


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
        from_rows(rows, "model reference_set metric estimate lower upper p_value p_holm n convention note people")
    )


def _differences(results: Results, model: str, others: Results, reference: str, keys: Sequence[str]) -> list[Row]:
    first, second = results.in_view(model), others.in_view(reference)
    if first.rows is not second.rows:
        first, second = first.among(np.isin(first.rows, second.rows)), second.among(np.isin(second.rows, first.rows))
    widening, seed = (
        max(first.paired_widening, second.paired_widening),
        derive_seed(results.study.spec.seed, "bootstrap"),
    )
    conventions = {
        "auc_difference": auc_convention(first.sampling, widening),
        "idi": "paired bootstrap" * first.sampling.is_plain,
    }
    shared = sizes(first.sampling)
    return [
        {**shared, "metric": key, **cells(found), "p_value": found.p_value, "convention": conventions.get(key, "")}
        for key in keys
        if (DIFFERENCES[key].of_event if results.view else DIFFERENCES[key].of_classes)
        for found in [_difference(DIFFERENCES[key], first, second, widening, seed)]
    ]


def _difference(metric: Metric, model: Repeats[Any], reference: Repeats[Any], widening: float, seed: int) -> Estimate:
    if not model.rows.size:
        return Estimate(note="Not estimable: no one was tested with both.")
    if metric.needs == "risks" and not (model.is_risk and reference.is_risk):
        return Estimate(note=NOT_A_RISK)
    estimates = []
    for ours, theirs in paired(model.repeats, reference.repeats):
        found = (metric.influence(ours) - metric.influence(theirs)).estimate(widening, metric.within, test=True)
        estimates.append(bootstrap_idi(found, ours, theirs, widening, seed) if metric.key == "idi" else found)
    return over_repeats(estimates)


def _with_holm(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(p_holm=table.groupby("metric")["p_value"].transform(holm))


def study_comparison(results: Results, reference: Results, metrics: Sequence[str] | None = None) -> pd.DataFrame:
    """Each model less its namesake in another study, among the people tested in both. With no namesake, it is less
    that study's reference model.
    """
    _require_pairs(results, reference)
    wanted = some_of("metric", metrics, DIFFERENCES)
    rows = [
        {"model": name, "reference": other, **row}
        for name in results.models
        for other in [name if name in reference.models else reference.reference]
        for row in _differences(results, name, reference, other, wanted)
    ]
    return _with_holm(
        from_rows(rows, "model reference metric estimate lower upper p_value p_holm n convention note people")
    )


def _require_pairs(first: Results, second: Results) -> None:
    one, other = first.study, second.study
    is_same_file = one.record.people and one.record.people == other.record.people
    if not is_same_file and one.cohort.as_read.fingerprint != other.cohort.as_read.fingerprint:
        raise InputError("These studies are of different files, so their people cannot be paired.")
    if not (rows := np.intersect1d(first.rows, second.rows)).size:
        raise InputError("No one was tested in both studies, so there are no pairs to compare.")
    ours, theirs = first.task.target.observed(rows), second.task.target.observed(rows)
    if ours.class_count != theirs.class_count or not np.array_equal(ours.labels, theirs.labels):
        raise InputError("These studies predict different outcomes, so a paired comparison would mean nothing.")
    if not (np.allclose(ours.weight, theirs.weight) and np.array_equal(ours.sampling.person, theirs.sampling.person)):
        raise InputError("These studies weight or group their rows differently, so they cannot be paired.")
