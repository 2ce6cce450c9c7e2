"""What was understood of the file."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard_core.api import profile
from dashboard_core.charts import cohort_overview
from dashboard_core.data.cohort import Cohort
from dashboard_core.phrases import counted
from dashboard_core.wording.captions import Caption
from dashboard_ui import workspace
from dashboard_ui.results import files
from dashboard_ui.widgets.text import literal

KINDS = {"number": "Number", "category": "Category", "date": "Date", "identifier": "Identifier", "text": "Free text"}
DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
PREVIEW_CELLS = 20_000
PREVIEW_ROWS = 200


def summary(cohort: Cohort) -> None:
    origin = cohort.origin
    facts = [
        origin.format,
        origin.sheet and f'sheet "{origin.sheet}"',
        origin.delimiter in DELIMITERS and f"separated by {DELIMITERS[origin.delimiter]}",
        origin.header_row and f"names in row {origin.header_row}",
    ]
    after = f" After {counted(len(cohort.steps), 'step')}, it has {_size(cohort)}." if cohort.steps else ""
    st.markdown(f"**{literal(cohort.name or 'The cohort')}** has {_size(cohort.as_read)}.{after}")
    understood = ", ".join(fact for fact in facts if fact)
    if lines := [*([f"Read as {understood}."] if understood else []), *cohort.notes]:
        st.caption(literal(" ".join(lines)))


def _size(cohort: Cohort) -> str:
    return f"{counted(int(cohort.kept.sum()), 'row')} and {counted(len(cohort.columns), 'column')}"


def columns(cohort: Cohort) -> None:
    table = workspace.current().memo("cohort.profile", lambda: profile(cohort.without_dropped))
    table = table.assign(
        kind=table["kind"].map(KINDS),
        note=[
            "Needs your answer, above." if each.question else note
            for each, note in zip(cohort.columns, table["note"], strict=True)
        ],
        mean=[f"{mean:,.{0 if abs(mean) >= 1000 else 2}f}" if mean == mean else "" for mean in table["mean"]],
    )
    headings: dict[str, Any] = {
        "column": "Column",
        "label": "Label",
        "kind": st.column_config.TextColumn("Kind", width=85),
        "missing": st.column_config.NumberColumn("Missing", format="localized", width=70),
        "distinct": st.column_config.NumberColumn("Distinct", format="localized", width=70),
        "mean": st.column_config.TextColumn("Mean", alignment="right", width=75),
        "levels": st.column_config.TextColumn("Levels, in order", width=300),
        "note": st.column_config.TextColumn("Note", width=260),
    }
    filled = [name for name in headings if (table[name] != "").any()]
    st.dataframe(table[filled], column_config=headings, hide_index=True, row_height=28, alt="How each column was read")
    files.of_table(table[filled], (), Caption("How each column was read", cohort.name), "columns")
    st.caption("Double-click a cell to read all of it. If a kind or an order is wrong, put it right under Corrections.")


def preview(cohort: Cohort) -> None:
    rows = cohort.frame.iloc[
        np.flatnonzero(cohort.kept)[: min(PREVIEW_ROWS, max(10, PREVIEW_CELLS // len(cohort.columns)))]
    ]
    st.dataframe(rows.set_axis(rows.index + 1), placeholder="", row_height=28, alt="The first rows of the cohort")
    how = "prepared, with their numbers in the file" if cohort.steps else "understood"
    st.caption(f"The first {counted(len(rows), 'row')}, as they were {how}. An empty cell is a missing value.")


def missing_values(cohort: Cohort) -> None:
    mine, cohort = workspace.current(), cohort.without_dropped
    every = mine.memo("cohort.missing", lambda: cohort_overview.missing_by_column(cohort))
    if every.empty:
        st.success("No value is missing. If the file uses a code such as -99 for that, add it under Corrections.")
        return
    shown = every.head(cohort_overview.MOST_COLUMNS)
    along = mine.memo("cohort.missing_along", lambda: cohort_overview.missing_along_rows(cohort, [*shown["column"]]))
    left, right = st.columns(2, gap="medium")
    left.altair_chart(cohort_overview.missing_bars(shown), width="stretch", alt="Share missing in each column")
    right.altair_chart(cohort_overview.missing_map(along), width="stretch", alt="Where in the file values are missing")
    st.caption(
        f"Values are missing in {len(every):,} of {counted(len(cohort.columns), 'column')}"
        + (f"; these are the {len(shown)} emptiest. " if len(shown) < len(every) else ". ")
        + "On the right, stronger colour means more missing: a solid block suggests a site or a period that did not "
        "record the column. Training fills in missing predictors from the training rows."
    )
