"""What each predictor does in one model."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.lettering import text, wrapped
from dashboard_core.charts.theme import COLOURS, DASHES, SYMBOLS, Palette, Spec, Style
from dashboard_core.errors import InputError
from dashboard_core.explain.chi_squared import WHOLE
from dashboard_core.wording.words import number_words

HEIGHT = 320
DODGE = 0.6


def effect(table: pd.DataFrame, palette: Palette, predictor: str | None = None) -> go.Figure:
    """The first model's, on a scale of risk that all its predictors in the table share."""
    table = theme.one_model(table, None)
    rows = table[table["predictor"] == (predictor or table["predictor"].iloc[0])]
    if rows.empty:
        raise InputError(f'The model makes no use of a predictor "{predictor}".')
    # A band may run off the top, since one unsure tail would otherwise flatten every curve. A whisker may not: it
    # would seem to end there.
    top = max(table["risk"].max(), np.fmin(table["upper"].max(), 1.3 * table["risk"].max()))
    top = theme.round_top(np.fmax(top, table["upper"][table["value"].isna()].max()))
    name, risk_axis = rows["predictor"].iloc[0], theme.percent_axis("Risk", top)
    lines, levels = list(rows.groupby("given", sort=False)), rows["level"][rows["value"].isna()].unique().tolist()
    traces: list[Spec] = []
    for place, (given, line) in enumerate(lines):
        style = Style(COLOURS[place % len(COLOURS)], DASHES[place % len(DASHES)], SYMBOLS[place % len(SYMBOLS)])
        named = {"name": text(str(given)), "legendgroup": text(str(given)), "showlegend": len(lines) > 1}
        offset = DODGE * ((place + 0.5) / len(lines) - 0.5)
        traces += [_dots(line, style, offset) | named] if levels else _curve(line, style, named)
    if not levels:
        return theme.figure(traces, HEIGHT + 20 * len(lines[1:]), xaxis=theme.axis(text(name)), yaxis=risk_axis)
    title = {"text": wrapped(name, theme.TITLE_LINE), "font": {"size": 14}}
    height = max(HEIGHT, 130 + 12 * len(levels) * (1 + len(lines))) + 20 * len(lines[1:])
    yaxis = theme.label_axis([text(level) for level in levels], 30)
    return theme.figure(traces, height, xaxis=risk_axis, yaxis=yaxis, title=title).update_layout(margin_t=50)


def _curve(line: pd.DataFrame, style: Style, named: Spec) -> list[Spec]:
    shading = {"fillcolor": style.faint(), "legendgroup": named["legendgroup"]}
    band = theme.band("", Palette(), line["value"], line["lower"], line["upper"], **shading)
    curve = theme.curve("", Palette(), line["value"], line["risk"], line=style.line, **named)
    return [*[band] * bool(line["lower"].notna().any()), curve | {"hovertemplate": "%{x}: %{y:.1%}<extra></extra>"}]


def _dots(line: pd.DataFrame, style: Style, offset: float) -> Spec:
    dots = {"type": "scatter", "mode": "markers", "x": line["risk"].to_numpy(), "y": np.arange(len(line)) + offset}
    whiskers = theme.whiskers(line["risk"], line["lower"], line["upper"], style.colour)
    return dots | {"marker": style.marker, "error_x": whiskers, "hovertemplate": "%{x:.1%}<extra></extra>"}


def chi_squared(table: pd.DataFrame, palette: Palette, most: int = 25) -> go.Figure:
    """The first model's. With a competing event, it is that of the event itself."""
    rows = theme.one_model(table, None)
    rows = rows[(rows["cause"] == rows["cause"].iloc[0]) & (rows["terms"] == WHOLE)].head(most)
    bars = {"type": "bar", "orientation": "h", "x": rows["share"].to_numpy(), "y": np.arange(len(rows))}
    bars["customdata"] = [number_words("p_value", each) for each in rows["p_value"]]
    bars |= {"marker": {"color": COLOURS[0]}, "hovertemplate": "%{y}: %{x:.1%}, p %{customdata}<extra></extra>"}
    xaxis = theme.percent_axis("Share of the model's chi-squared", theme.round_top(rows["share"].max()))
    yaxis = theme.label_axis([text(name) for name in rows["predictor"]])
    return theme.figure([bars], 110 + 24 * len(rows), xaxis=xaxis, yaxis=yaxis, showlegend=False, bargap=0.3)
