"""Curves over the time of follow-up."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import AT_RISK, COLOURS, GREY, Palette, Spec, Style, by_model

MOST_BANDS = 2
PLOT_PIXELS, AXIS_PIXELS, LINE_PIXELS = 270, 74, 19
# From blue to vermilion, as risk rises.
BY_RISK = tuple(COLOURS[place] for place in (0, 5, 2, 1, 3, 4))


def cumulative_incidence(table: pd.DataFrame, palette: Palette) -> go.Figure:
    groups = dict(list(table.groupby("group", sort=False)))
    styles = [Style(COLOURS[0]), Style(GREY, "dot")]
    traces = [trace for rows, style in zip(groups.values(), styles, strict=False) for trace in _observed(rows, style)]
    if (horizon := table["horizon"].iloc[0]) <= table["time"].max():
        traces.append(theme.guide([horizon, horizon], [0, 1], name="Horizon", showlegend=True))
    return _with_numbers_at_risk(table, traces, [("Everyone", next(iter(groups.values())), styles[0])])


def risk_groups(table: pd.DataFrame, palette: Palette, model: str | None = None) -> go.Figure:
    table = theme.one_model(table, model)
    groups = list(table.groupby("group", sort=False))
    styles = [Style(BY_RISK[round(at * (len(BY_RISK) - 1) / max(len(groups) - 1, 1))]) for at in range(len(groups))]
    lines = [(str(name), rows, style) for (name, rows), style in zip(groups, styles, strict=True)][::-1]
    traces = [trace for _, rows, style in lines for trace in _observed(rows, style)]
    for place, (_, rows, style) in enumerate(lines):
        if len(end := rows.dropna(subset="mean_risk")):
            marker = {"color": style.colour, "symbol": "diamond-open", "size": 11, "line": {"width": 2}}
            point = {"x": end["time"].to_numpy(), "y": end["mean_risk"].to_numpy(), "marker": marker}
            traces.append({"type": "scatter", "mode": "markers", **point, "name": "Predicted", "showlegend": not place})
    return _with_numbers_at_risk(table, traces, lines)


def auc_over_time(table: pd.DataFrame, palette: Palette) -> go.Figure:
    end, few = table["time"].max(), table["model"].nunique() <= MOST_BANDS
    traces = [theme.guide([0, end], [0.5, 0.5])]
    for model, rows in by_model(table):
        traces += [theme.band(model, palette, rows["time"], rows["lower"], rows["upper"])] * few
        traces.append(theme.curve(model, palette, rows["time"], rows["auc"], mode="lines+markers"))
    xaxis = theme.axis(_time_title(table), range=[0, 1.02 * end])
    return theme.figure(traces, xaxis=xaxis, yaxis=theme.axis("AUC", hoverformat=".3f"))


def _observed(rows: pd.DataFrame, style: Style) -> list[Spec]:
    name, marked = rows["group"].iloc[0], rows.dropna(subset="lower")
    shared = {"type": "scatter", "name": name, "legendgroup": name}
    line = {"x": rows["time"].to_numpy(), "y": rows["observed"].to_numpy(), "line": {**style.line, "shape": "hv"}}
    points = {"x": marked["time"].to_numpy(), "y": marked["observed"].to_numpy(), "marker": {**style.marker, "size": 5}}
    whiskers = theme.whiskers(marked["observed"], marked["lower"], marked["upper"], style.faint(0.7))
    return [
        {**shared, "mode": "lines", **line},
        {**shared, "mode": "markers", **points, "error_y": whiskers, "showlegend": False},
    ]


def _with_numbers_at_risk(
    table: pd.DataFrame, traces: list[Spec], lines: Sequence[tuple[str, pd.DataFrame, Style]]
) -> go.Figure:
    """The numbers stand under the time axis, a line for each group and one for their heading."""
    for place, (name, rows, _) in enumerate(lines, start=1):
        counted = rows.dropna(subset="at_risk")
        numbers = {
            "x": counted["time"].tolist(),
            "y": [place] * len(counted),
            "text": counted["at_risk"].map("{:,.0f}".format).tolist(),
        }
        hidden = {"name": name, "legendgroup": AT_RISK, "showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
        traces.append({"type": "scatter", "mode": "text", **numbers, "yaxis": "y2", **hidden})
    foot = LINE_PIXELS * (len(lines) + 1)
    height, end, times = (
        PLOT_PIXELS + AXIS_PIXELS + foot - LINE_PIXELS,
        table["time"].max(),
        lines[0][1].dropna(subset="at_risk")["time"],
    )
    top = theme.round_top(table.filter(["observed", "upper", "mean_risk"]).max().max())
    ticks = {
        "tickvals": times.tolist(),
        "ticktext": [f"{time:,.0f}" if time >= 100 else f"{time:.3g}" for time in times],
    }
    labels = ["<b>At risk</b>", *(name for name, _, _ in lines)]
    return theme.figure(
        traces,
        height + 80,
        xaxis=theme.axis(_time_title(table), range=[-0.04 * end, 1.04 * end], showgrid=False, ticks="outside", **ticks),
        yaxis=theme.percent_axis("Share who have had it", top, domain=[1 - PLOT_PIXELS / height, 1]),
        yaxis2=theme.label_axis(labels, domain=[0, foot / height], anchor="x", fixedrange=True, automargin=True),
    )


def _time_title(table: pd.DataFrame) -> str:
    return f"{table['unit'].iloc[0].capitalize() or 'Time'} from the start of follow-up"
