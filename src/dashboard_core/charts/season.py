"""The marker through the year."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import COLOURS, Palette, Style
from dashboard_core.outcomes.season import DAYS_IN_YEAR, MIDDLE_DAYS
from dashboard_core.tables.season import MONTHS


def season(table: pd.DataFrame, palette: Palette) -> go.Figure:
    first, days = table.iloc[0], np.arange(1, 367, 5)
    wave = first["level"] + first["amplitude"] * np.cos(2 * np.pi * (days - first["peak_day"]) / DAYS_IN_YEAR)
    measured, adjusted = Style(COLOURS[0]), Style(COLOURS[1], symbol="diamond")
    by_month = {"type": "scatter", "mode": "markers", "x": table["day"].to_numpy(), "hoverinfo": "y+name"}
    whiskers = theme.whiskers(table["mean"], table["lower"], table["upper"], measured.colour)
    traces = [
        {"type": "scatter", "mode": "lines", "x": days, "y": wave, "name": "Fitted wave", "line": measured.line},
        {
            **by_month,
            "y": table["mean"].to_numpy(),
            "name": "As measured",
            "marker": measured.marker,
            "error_y": whiskers,
        },
        {**by_month, "y": table["adjusted_mean"].to_numpy(), "name": "Deseasonalised", "marker": adjusted.marker},
    ]
    xaxis = theme.axis(tickvals=MIDDLE_DAYS, ticktext=MONTHS, range=[0, 366], showgrid=False)
    return theme.figure(traces, xaxis=xaxis, yaxis=theme.axis(f"Mean {theme.text(first['marker'])}", hoverformat=".4g"))
