"""Who is in a cohort or a study: Table 1, and the participant flow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.groups import column_groups
from dashboard_core.data.people import identifier_of, people_of, weights_of
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.spec import Validation
from dashboard_core.stats.sampling import Sampling
from dashboard_core.tables.table_one import MAX_GROUPS, describe_groups, headed_by
from dashboard_ui import workspace
from dashboard_ui.results import show
from dashboard_ui.results.choosers import CHOOSER_WIDTH
from dashboard_ui.widgets.remembered import remembered, remembered_several, remembered_value

AVERAGES = {"mean": "Mean (SD)", "median": "Median (IQR)"}
READING = (
    "Percentages are of those with a value. SMD is the standardised mean difference between the groups: "
    "above 0.1 they differ noticeably, whatever the p-value."
)


def table_one(cohort: Cohort) -> None:
    """Table 1 of all the kept rows, before any study."""
    cohort = cohort.without_dropped
    usable = [each.name for each in cohort.columns if each.kind in ("number", "category") and not each.question]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = _group_by("table_one_groups", usable, "No groups")
        is_measurement = by and cohort.column(by).kind == "number" and cohort.frame[by].nunique() > MAX_GROUPS
        bands = _cuts(f"{cohort.frame[by].median():g}", by) if by and is_measurement else None
        style = _style()
    chosen = remembered_several(st.multiselect, "Columns to describe", "described", usable, placeholder="All of them")
    columns = tuple(name for name in chosen or usable if name != by)
    mine = workspace.current()
    validation = mine.draft.validation if mine.draft else Validation()
    person, weights = identifier_of(cohort, validation), validation.weight_column

    def describe() -> pd.DataFrame:
        weight, groups = weights_of(cohort, weights), column_groups(cohort.values(by), bands) if by else None
        sampling = Sampling.of(len(cohort), weight, people_of(cohort, person))
        described = [name for name in columns if chosen or name not in (person, weights)]
        table = describe_groups(cohort, described, groups, np.flatnonzero(weight), **style, sampling=sampling)
        table = headed_by(table, by)
        return table.assign(weighting=f"weighted by {weights}") if weights else table

    table = mine.memo(("table one", by, bands, columns, bool(chosen), person, weights, *style.values()), describe)
    st.caption(READING)
    show.frame(table, "table_one", cohort=cohort.name, by=by)


def participants(results: Results) -> None:
    """The flow, any seasonal wave or events over time, and Table 1 of one task."""
    target = results.task.target
    show.table("flow", results)
    if target.season is not None:
        show.chart("season", results)
    if target.follow_up:
        show.chart("cumulative_incidence", results)
    st.subheader("Characteristics of the participants", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bands = None
        if target.marker is not None and _group_by("task_groups", [f"Bands of {target.marker_name}"], "Outcome"):
            outcome = results.study.spec.outcome(results.task.key.outcome)
            cuts = [cut for cut in (outcome.below, outcome.at_least, *outcome.cuts) if cut is not None]
            bands = _cuts(", ".join(f"{cut:g}" for cut in cuts), outcome.name)
        style = _style()
    st.caption(READING)
    show.table("table_one", results, "", bands=bands, **style)


def _group_by(key: str, options: Sequence[str], otherwise: str) -> str:
    choices = ["", *options]
    return remembered(st.selectbox, "Group by", key, choices, "", format_func=lambda name: name or otherwise, width=300)


def _cuts(default: str, of: str) -> tuple[float, ...]:
    typed = remembered_value(
        st.text_input, "Cut at", f"cuts {of}", default, placeholder="25, 50, 75", width=CHOOSER_WIDTH
    )
    try:
        return tuple(float(part) for part in typed.replace(",", " ").split())
    except ValueError:
        raise InputError("Cuts are numbers with commas between them, such as 25, 50, 75.") from None


def _style() -> dict[str, Any]:
    average = remembered(
        st.selectbox, "Numbers as", "average", list(AVERAGES), "mean", format_func=AVERAGES.get, width=170
    )
    return {"average": average, "tests": remembered_value(st.toggle, "Add p-values", "table_one_tests", False)}
