"""Performance against the number of predictors."""

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.lettering import text
from dashboard_core.charts.theme import Palette
from dashboard_core.errors import one_of
from dashboard_core.wording.words import word


def fewer_predictors(table: pd.DataFrame, palette: Palette, model: str | None = None, metric: str = "auc") -> go.Figure:
    """The steps are evenly spaced, so that hundreds of predictors do not squeeze the first few together."""
    rows = theme.one_model(table, model)
    rows = rows[rows["metric"] == one_of("metric", metric, list(rows["metric"].unique()))]
    name, places, full = rows["model"].iloc[0], pd.Series(range(len(rows))), rows["estimate"].iloc[-1]
    whiskers = theme.whiskers(rows["estimate"], rows["lower"], rows["upper"], palette[name].colour)
    hover = {"text": rows["added"].map(text).tolist(), "hovertemplate": "%{y:.3f}, adding %{text}<extra></extra>"}
    line = theme.curve(name, palette, places, rows["estimate"], mode="lines+markers", error_y=whiskers, **hover)
    ticks = {"tickmode": "array", "tickvals": places.tolist(), "ticktext": [f"{n:,}" for n in rows["predictors"]]}
    ends = [-0.4, len(rows) - 0.6]
    return theme.figure(
        [theme.guide(ends, [full, full]), line],
        xaxis=theme.axis("Number of predictors", range=ends, **ticks),
        yaxis=theme.axis(f"Held-out {word(metric).label} (95% CI)"),
        showlegend=False,
    )
