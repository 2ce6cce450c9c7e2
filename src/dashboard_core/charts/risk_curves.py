"""Predicted risks on the way to the horizon."""

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import Palette


def risk_curves(table: pd.DataFrame, palette: Palette, model: str | None = None) -> go.Figure:
    """A line for each person."""
    rows = theme.one_model(table, model)
    styles, unit = Palette(rows["person"].unique().tolist()), rows["unit"].iloc[0]
    lines = [
        theme.curve(str(name), styles, own["time"], own["risk"]) for name, own in rows.groupby("person", sort=False)
    ]
    xaxis = theme.axis(f"{unit.capitalize() or 'Time'} of follow-up", range=[0, rows["time"].max()])
    yaxis = theme.percent_axis("Predicted risk", theme.round_top(rows["risk"].max()))
    return theme.figure(lines, xaxis=xaxis, yaxis=yaxis, hovermode="x unified", showlegend=len(lines) > 1)
