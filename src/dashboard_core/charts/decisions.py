"""What acting on the models would achieve, threshold by threshold."""

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import Palette, Spec, by_model
from dashboard_core.wording.words import label_of

MOST_BANDS = 3


def decision_curves(table: pd.DataFrame, palette: Palette, standardised: bool = False, horizon: str = "") -> go.Figure:
    column, title = ("standardised", "Standardised net benefit") if standardised else ("net_benefit", "Net benefit")
    # Acting on everyone plunges far below zero, so the scale follows the benefits and not the harms.
    top = max(table[column].fillna(0).max(), 1e-4)
    yaxis = theme.axis(title, range=[-0.15 * top, 1.06 * top], hoverformat=".4f")
    return _against_threshold(table, _curves(table, palette, column), yaxis, horizon)


def avoided_tests(table: pd.DataFrame, palette: Palette, horizon: str = "") -> go.Figure:
    table = table[table["model"] != "none"]
    top = max(table["avoided_per_100"].fillna(0).max(), 1)
    yaxis = theme.axis("Tests avoided per 100 people", range=[-0.1 * top, 1.06 * top], hoverformat=".1f")
    return _against_threshold(table, _curves(table, palette, "avoided_per_100"), yaxis, horizon)


def net_benefit_difference(table: pd.DataFrame, palette: Palette, horizon: str = "") -> go.Figure:
    traces = [theme.guide([0, 1], [0, 0])]
    if table["model"].nunique() <= MOST_BANDS:
        traces += [
            theme.band(name, palette, each["threshold"], each["lower"], each["upper"]) for name, each in by_model(table)
        ]
    title = f"Net benefit less that of {theme.text(label_of(table['reference'].iloc[0]))}"
    return _against_threshold(
        table, traces + _curves(table, palette, "difference"), theme.axis(title, hoverformat=".4f"), horizon
    )


def _curves(table: pd.DataFrame, palette: Palette, column: str) -> list[Spec]:
    drawn = table.dropna(subset=column)
    return [theme.curve(model, palette, rows["threshold"], rows[column]) for model, rows in by_model(drawn)]


def _against_threshold(table: pd.DataFrame, traces: list[Spec], yaxis: Spec, horizon: str) -> go.Figure:
    xaxis = theme.percent_axis(
        f"Threshold of risk by {horizon}" if horizon else "Risk threshold", table["threshold"].max()
    )
    return theme.figure(traces, xaxis=xaxis, yaxis=yaxis, hovermode="x unified", showlegend=True)
