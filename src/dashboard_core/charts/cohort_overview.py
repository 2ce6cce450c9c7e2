"""Where a cohort's values are missing. Column names are data here, never field names, so any name draws."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dashboard_core.data.cohort import Cohort

if TYPE_CHECKING:
    import altair as alt

MOST_COLUMNS = 30
STRETCHES = 60
COLOUR = "#1a8bab"


def missing_by_column(cohort: Cohort) -> pd.DataFrame:
    """The columns that lack any value, the emptiest first."""
    missing = cohort.frame.isna().sum()
    missing = missing[missing > 0].sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"column": missing.index, "missing": missing.array, "share": missing.array / len(cohort)})


def missing_along_rows(cohort: Cohort, columns: list[str]) -> pd.DataFrame:
    """The share missing in each stretch of the file. `first` and `last` count data rows from 1."""
    edges = np.linspace(0, len(cohort), min(STRETCHES, len(cohort)) + 1).astype(int)
    shares = np.add.reduceat(cohort.frame[columns].isna().to_numpy(int), edges[:-1]) / np.diff(edges)[:, None]
    return pd.DataFrame(
        {
            "column": np.tile(columns, len(shares)),
            "first": np.repeat(edges[:-1] + 1, len(columns)),
            "last": np.repeat(edges[1:], len(columns)),
            "share": shares.ravel(),
        }
    )


def missing_bars(table: pd.DataFrame) -> alt.LayerChart:
    """From `missing_by_column`."""
    import altair as alt

    room_for_labels = table["share"].max() * 1.2
    bars = alt.Chart(table).encode(
        x=alt.X("share:Q", title="Rows without a value")
        .axis(format="~%", tickCount=5)
        .scale(domain=[0, room_for_labels], nice=False),
        y=alt.Y("column:N", title=None, sort=None).axis(labelLimit=220),
        tooltip=[alt.Tooltip("column:N", title="Column"), alt.Tooltip("missing:Q", title="Missing", format=",")],
    )
    labels = bars.mark_text(align="left", dx=4, color="#7d8b97").encode(text=alt.Text("share:Q", format=".2~p"))
    return (bars.mark_bar(color=COLOUR) + labels).properties(height=alt.Step(22))


def missing_map(table: pd.DataFrame) -> alt.Chart:
    """From `missing_along_rows`."""
    import altair as alt

    return (
        alt.Chart(table.assign(before=table["first"] - 1))
        .mark_rect(color=COLOUR)
        .encode(
            x=alt.X("before:Q", title="Row of the file").axis(format=",d", tickCount=5, grid=False).scale(nice=False),
            x2="last:Q",
            y=alt.Y("column:N", title=None, sort=None).axis(labelLimit=220),
            opacity=alt.Opacity("share:Q", legend=None).scale(type="sqrt", domain=[0, 1], range=[0, 1]),
            tooltip=[
                alt.Tooltip("column:N", title="Column"),
                alt.Tooltip("first:Q", title="From row", format=","),
                alt.Tooltip("last:Q", title="To row", format=","),
                alt.Tooltip("share:Q", title="Missing", format=".0%"),
            ],
        )
        .properties(height=alt.Step(22))
    )
