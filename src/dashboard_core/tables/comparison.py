"""Is one model, or one set of predictors, really better than another on the same people?"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import derive_seed
from dashboard_core.cache import remembered_for
from dashboard_core.errors import InputError, one_of, some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, Repeats, paired
from dashboard_core.outcomes.task import Task
from dashboard_core.stats.estimate import Estimate, holm, over_repeats
from dashboard_core.stats.improvement import bootstrap_idi
from dashboard_core.stats.metrics import DIFFERENCES, METRICS, Metric
from dashboard_core.tables.performance import auc_convention
from dashboard_core.tables.rows import Row, cells, from_rows, sizes

SAME_RANKING = "No test: the two put people in the same order."
RECALIBRATED = "No test: recalibration changes the size of risks, and is not meant to change their order."


def comparison(
    results: Results, reference: str | None = None, pairs: str = "reference", metrics: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each model less the reference, or with `pairs="all"` every pair. Holm's family is always `family`."""
    against = results.study.fit(results.task, reference).name if reference else results.reference
    chosen = [(name, against) for name in results.models if name != against]
    if one_of("kind of pairs", pairs, ("reference", "all")) == "all":
        chosen = [(later, earlier) for earlier, later in combinations(results.models, 2)]
    wanted, rows = _wanted(results, metrics), []
    for model, other in chosen:
        for metric, row in zip(wanted, _differences(results, model, results, other, wanted), strict=True):
            alike, tests = stand_ins(results, metric), family(results, metric)
            row |= {"model": model, "reference": other}
            if alike[model] == alike[other]:
                is_remade = any(fit.recalibrates for fit in results.only(model, other).fits)
                row |= cells(Estimate(row["estimate"], note=RECALIBRATED if is_remade else SAME_RANKING))
                row["p_value"] = math.nan
            elif (pair := frozenset((alike[model], alike[other]))) in tests:
                row["p_holm"] = np.maximum(tests[pair], row["p_value"])
                row["convention"] = _with_family(row["convention"], len(tests), "every pair of models")
            rows.append(row)
    return from_rows(rows, "model reference metric estimate lower upper p_value p_holm convention note")


def with_every_model(results: Results) -> Results:
    return results.only(*(fit.name for fit in results.study.fits_of(results.task)))


def stand_ins(results: Results, metric: Metric) -> dict[str, str]:
    """For each of the task's models, the first that the metric cannot tell from it. That is usually itself."""
    fits = results.study.fits_of(results.task)

    def find() -> dict[str, str]:
        found: dict[str, str] = {}
        for fit in fits:
            # A recalibration's AUC differs from its parent's only because each fold has a shift of its own.
            alike = (name for name in found if name == fit.recalibrates or _rank_alike(results, name, fit.name))
            found[fit.name] = found.get(next(alike, ""), fit.name)
        return found

    if metric.needs != "ranks":
        return {fit.name: fit.name for fit in fits}
    return remembered_for(results.study, ("stand-ins", results.task.key, results.view), find)


def family(results: Results, metric: Metric) -> dict[frozenset[str], float]:
    """Holm's p for each pair of the task's models that can be tested, whichever of them are on show."""

    def adjust() -> dict[frozenset[str], float]:
        pairs = list(combinations(dict.fromkeys(stand_ins(results, metric).values()), 2))
        tests = [difference(metric, results.in_view(one), results.in_view(other)) for one, other in pairs]
        adjusted = holm([test.p_value for test in tests])
        return {frozenset(pair): p for pair, p in zip(pairs, adjusted.tolist(), strict=True) if not math.isnan(p)}

    return remembered_for(results.study, ("family", results.task.key, results.view, metric.key), adjust)


def predictor_set_comparison(
    results: Results, reference_set: str | None = None, metrics: Sequence[str] | None = None
) -> pd.DataFrame:
    """Each model less itself on the reference set (by default the first), among the people tested with both."""
    key = results.task.key
    if reference_set:
        results.study.find_tasks(predictor_set=reference_set)
    siblings = results.study.find_tasks(key.outcome, None, key.cohort)
    base = next((task for task in siblings if reference_set in (None, task.key.predictor_set)), results.task)
    return across_sets(results, base, _wanted(results, metrics))


def across_sets(results: Results, base: Task, metrics: Sequence[Metric]) -> pd.DataFrame:
    """Holm's family is every model that both tasks built from their predictors, whichever of them are on show."""
    ours = with_every_model(results)
    other = Results.of(results.study, base, ours.models, results.view.name if results.view else None)
    rows = [
        {"model": fit.name, "reference_set": base.key.predictor_set, **row}
        for fit in other.fits
        if base is not results.task
        for row in _differences(ours, fit.name, other, fit.name, metrics)
    ]
    untested = {fit.name for fit in other.fits if not fit.uses_predictor_set or fit.recalibrates}
    rows = [row | {"p_value": math.nan} if row["model"] in untested else row for row in rows]
    table = _with_holm(rows, "reference_set")
    return table[table["model"].isin(results.models)].reset_index(drop=True)


def _differences(results: Results, model: str, others: Results, reference: str, metrics: Sequence[Metric]) -> list[Row]:
    first, second = results.in_view(model), others.in_view(reference)
    if first.rows is not second.rows:
        first, second = first.among(np.isin(first.rows, second.rows)), second.among(np.isin(second.rows, first.rows))
    conventions = {
        "auc_difference": auc_convention(first.sampling, max(first.paired_widening, second.paired_widening)),
        "idi": "paired bootstrap" * first.sampling.is_plain,
    }
    shared, seed = sizes(first.sampling), derive_seed(results.study.spec.seed, "bootstrap")
    return [
        {**shared, **cells(found), "metric": key, "p_value": found.p_value, "convention": conventions.get(key, "")}
        for metric in metrics
        for key, found in [(metric.key, difference(metric, first, second, seed))]
    ]


def _wanted(results: Results, keys: Sequence[str] | None) -> list[Metric]:
    metrics = [DIFFERENCES[key] for key in some_of("metric", keys, DIFFERENCES)]
    return [each for each in metrics if (each.of_event if results.view else each.of_classes)]


def difference(metric: Metric, model: Repeats[Any], reference: Repeats[Any], seed: int | None = None) -> Estimate:
    """The IDI's bootstrap moves only its limits, so a test alone needs no `seed`."""
    if not model.rows.size:
        return Estimate(note="Not estimable: no one was tested with both.")
    if metric.needs == "risks" and not (model.is_risk and reference.is_risk):
        return Estimate(note=NOT_A_RISK)
    estimates, widening = [], max(model.paired_widening, reference.paired_widening)
    for ours, theirs in paired(model.repeats, reference.repeats):
        found = (metric.influence(ours) - metric.influence(theirs)).estimate(widening, metric.within, test=True)
        if metric.key == "idi" and seed is not None:
            found = bootstrap_idi(found, ours, theirs, widening, seed)
        estimates.append(found)
    return over_repeats(estimates)


def _rank_alike(results: Results, one: str, other: str) -> bool:
    first, second = results.held_out(one), results.held_out(other)
    return abs(first.measure(METRICS["auc"]).value - second.measure(METRICS["auc"]).value) < 1e-12 and all(
        np.array_equal(np.unique_inverse(ours).inverse_indices, np.unique_inverse(theirs).inverse_indices)
        for ours, theirs in paired(first.risks, second.risks)
    )


def _with_family(convention: str, tests: int, over: str) -> str:
    stated = f"Holm p allows for {tests:,} tests, one for {over}" * (tests > 1)
    return "; ".join(filter(None, [convention, stated]))


def _with_holm(rows: list[Row], against: str) -> pd.DataFrame:
    table = from_rows(rows, f"model {against} metric estimate lower upper p_value p_holm n convention note people")
    tests = table.groupby("metric")["p_value"]
    stated = map(partial(_with_family, over="each model"), table["convention"], tests.transform("count"))
    return table.assign(p_holm=tests.transform(holm), convention=list(stated))


def study_comparison(results: Results, reference: Results, metrics: Sequence[str] | None = None) -> pd.DataFrame:
    """Each model less its namesake in another study, among the people tested in both. With no namesake, it is less
    that study's reference model.
    """
    _require_pairs(results, reference)
    rows = [
        {"model": name, "reference": other, **row}
        for name in results.models
        for other in [name if name in reference.models else reference.reference]
        for row in _differences(results, name, reference, other, _wanted(results, metrics))
    ]
    return _with_holm(rows, "reference")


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
