"""Observed against predicted risk."""

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.panels import Panel, grid
from dashboard_core.charts.theme import Palette, Spec, by_model, percent_axis
from dashboard_core.wording.words import label_of

MOST_BANDS = 2
HISTOGRAM_SHARE = 0.16


def calibration(table: pd.DataFrame, palette: Palette, horizon: str = "") -> go.Figure:
    """The curves overlaid. A model with too few distinct risks for a curve shows its grouped points."""
    traces, few = [theme.guide([0, 1], [0, 1])], table["model"].nunique() <= MOST_BANDS
    for model, rows in by_model(table):
        has_curve = (rows["part"] == "curve").any()
        if has_curve:
            traces += _curve(model, palette, rows, with_band=few)
        if few or not has_curve:
            traces.append(_points(model, palette, rows) | {"showlegend": not has_curve})
    xaxis, yaxis = _axes(_top(table), horizon)
    return theme.figure(traces, xaxis=xaxis, yaxis=yaxis)


def calibration_panels(table: pd.DataFrame, palette: Palette, horizon: str = "") -> go.Figure:
    """One panel a model: curve and band, grouped points, and a histogram of risks along the foot."""
    top, panels = _top(table), []
    for model, rows in by_model(table):
        bars = rows[rows["part"] == "histogram"]
        histogram = {
            "type": "bar",
            "x": bars["risk"].to_numpy(),
            "y": (bars["n"] / bars["n"].max() * HISTOGRAM_SHARE * top).to_numpy(),
            "customdata": bars["n"].to_numpy(),
            "marker": {"color": theme.Style(theme.GREY).faint(0.4), "line": {"width": 0}},
            "hovertemplate": "%{customdata:,.0f} people near %{x}<extra></extra>",
        }
        traces = [histogram, theme.guide([0, 1], [0, 1]), *_curve(model, palette, rows), _points(model, palette, rows)]
        panels.append(Panel(label_of(model), traces, *_axes(top, horizon, nticks=6)))
    return grid(panels, 3, 270 if len(panels) > 2 else 360, bargap=0.1)


def _axes(top: float, horizon: str, **look: int) -> list[Spec]:
    titles = f"Predicted risk{f' by {horizon}' * bool(horizon)}", "Observed risk" if horizon else "Observed share"
    return [percent_axis(title, top, **look) for title in titles]


def _curve(model: str, palette: Palette, rows: pd.DataFrame, with_band: bool = True) -> list[Spec]:
    rows = rows[rows["part"] == "curve"]
    line = theme.curve(model, palette, rows["risk"], rows["observed"])
    return [theme.band(model, palette, rows["risk"], rows["lower"], rows["upper"]), line] if with_band else [line]


def _points(model: str, palette: Palette, rows: pd.DataFrame) -> Spec:
    rows = rows[rows["part"] == "group"]
    whiskers = theme.whiskers(rows["observed"], rows["lower"], rows["upper"], palette[model].faint(0.7))
    marker = {**palette[model].marker, "size": 6}
    return theme.curve(model, palette, rows["risk"], rows["observed"], mode="markers", error_y=whiskers, marker=marker)


def _top(table: pd.DataFrame) -> float:
    drawn, points = table[table["part"] != "histogram"], table[table["part"] == "group"]
    return theme.round_top(max(drawn["risk"].max(), drawn["observed"].max(), points["upper"].max()))
