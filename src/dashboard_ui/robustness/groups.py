"""The tabs that split people by a column: subgroups and sites."""

from collections.abc import Sequence

import streamlit as st

from dashboard_core.api import SitesJob
from dashboard_core.checks.usable import refused
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import quoted
from dashboard_core.robustness.refitting import seconds_to_refit
from dashboard_core.robustness.site_tables import SCALES
from dashboard_core.robustness.sites import MOST_SITES
from dashboard_core.robustness.subgroups import MAIN_METRICS, MOST_CURVES, MOST_GROUPS
from dashboard_core.tables.rows import COUNTS
from dashboard_core.wording.words import word
from dashboard_ui import workspace
from dashboard_ui.results import show
from dashboard_ui.results.choosers import CHOOSER_WIDTH, choose_model, choose_threshold, threshold_chosen
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.robustness.background import run_button
from dashboard_ui.widgets.remembered import remembered, remembered_value
from dashboard_ui.widgets.text import literal


def subgroups(results: Results) -> None:
    cohort, distinct = results.study.cohort, _distinct_values(results)
    banded = ("number", "date")
    names = [name for name, count in distinct.items() if count <= MOST_GROUPS or cohort.column(name).kind in banded]
    if not names:
        st.info("The file has no column that divides these people into groups.", icon=":material/info:")
        return
    usual = next(
        (name for name in (*results.task.predictors, *names) if distinct.get(name, 99) <= MOST_CURVES), names[0]
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = remembered(st.selectbox, "Group by", "subgroups.by", names, usual, width=CHOOSER_WIDTH)
        model, metric = choose_model(results), _choose_metric("subgroups", MAIN_METRICS)
        bands = choose_bands(by) if cohort.column(by).kind == "number" and distinct[by] > 2 else None
        together = len(results.models) > 1 and remembered_value(st.toggle, "All models", "together", False)
    chosen, needs_threshold = results if together else results.only(model), metric == "net_benefit"
    left, right = st.columns([5, 4], gap="medium")
    with left:
        at = threshold_chosen(results) if needs_threshold else None
        show.chart("subgroups", chosen, by=by, bands=bands, metrics=(metric,), thresholds=at, metric=metric)
    with right:
        show.chart("subgroup_calibration", results, by=by, bands=bands, model=model)
    st.subheader("In numbers", anchor=False)
    st.caption("Net benefit depends on the threshold below, and grows with a group's share of events.")

    def in_numbers(chosen: Results) -> None:
        threshold = choose_threshold(chosen)
        numbers = show.numbers("subgroups", chosen, by=by, bands=bands, metrics=MAIN_METRICS, thresholds=threshold)
        show.frame(numbers, "subgroups", without=() if together else ("model",), by=by)

    (in_numbers if needs_threshold else redrawn_alone(in_numbers))(chosen)


def sites(results: Results) -> None:
    st.markdown(
        "The frozen model is judged in each site, and the results are pooled."
        if results.task.method in ("external", "given")
        else "Would the model work somewhere it has never been? Each site is left out in turn, and tested by a model "
        "built and tuned on all the others."
    )
    names = [name for name, count in _distinct_values(results).items() if count <= MOST_SITES]
    last = next((fit.sites[-1].column for fit in results.fits if fit.sites), None)
    with st.container(horizontal=True):
        how = {"width": CHOOSER_WIDTH, "placeholder": "Hospital, region, country"}
        by = remembered(st.selectbox, "Site column", "sites.by", names, last, index=None, **how)
        model = choose_model(results)
        fit = results.study.fit(results.task, model)
        found = fit.sites_by(by)
        metric = _choose_metric("sites", list(SCALES)) if found else None
    study, task, pool = results.study, results.task, workspace.pool()
    seconds = seconds_to_refit(fit, task, _distinct_values(results).get(by, 0), pool.workers)
    run_button("sites", "Validate by site", lambda: SitesJob(study, task, [model], by, pool), by is not None, seconds)
    if others := [each.column for each in fit.sites if each is not found]:
        st.caption(literal(f"Results by {quoted(others)} are kept too. Choose the column to see them."))
    if found:
        st.caption(literal(found.method))
        numbers = show.numbers("sites", results.only(model), by=found.column)
        pooled = numbers[numbers["part"] != "site"]
        show.frame(pooled, "sites_pooled", "Pooled over the sites", without=("model", "part", *COUNTS, "pooled"), by=by)
        show.chart("sites", results, numbers, metric=metric, by=by)
        with st.expander("Every site in numbers"):
            show.frame(numbers[numbers["part"] == "site"], "sites", without=("model", "part"), by=by)


def _distinct_values(results: Results) -> dict[str, int]:
    """For the columns that vary among the task's people, other than those that define its outcome or split."""
    study, task = results.study, results.task

    def count() -> dict[str, int]:
        barred = refused(results.study.cohort, study.spec, study.spec.outcome(task.key.outcome))
        names = [each.name for each in study.cohort.columns if not each.question and each.name not in barred]
        counts = study.cohort.frame[names].take(task.rows).nunique(dropna=False)
        return counts[counts > 1].to_dict()

    return workspace.current().memo(("distinct values", task.key), count)


def _choose_metric(key: str, metrics: Sequence[str]) -> str:
    return remembered(
        st.selectbox, "Measure", f"{key}.metric", metrics, "auc", format_func=lambda each: word(each).label, width=190
    )


def choose_bands(column: str, label: str = "Cut at") -> tuple[float, ...] | None:
    explanation = "Numbers with commas between them. Left empty, a number with many values is cut at its quartiles."
    typed = remembered_value(
        st.text_input, label, f"bands.{column}", "", placeholder="Automatic", help=explanation, width=130
    )
    try:
        return tuple(map(float, typed.replace(",", " ").split())) or None
    except ValueError:
        raise InputError(f'"{label}" takes numbers with commas between them, such as 60, 75.') from None
