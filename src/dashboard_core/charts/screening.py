"""Screening plans against the threshold, what becomes of the records, and one person's risk."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.theme import COLOURS, GREY, Palette, Spec, Style
from dashboard_core.stats.net_benefit import FEWEST_TRUE_POSITIVES
from dashboard_core.wording.words import word

# In the order of the fates: came with the outcome, came without it, stayed away, missed, rightly left, not eligible.
FATE_MARKERS = (
    {"color": COLOURS[4], "symbol": "square"},
    {"color": COLOURS[0], "symbol": "square"},
    {"color": COLOURS[5], "symbol": "circle"},
    {"color": COLOURS[1], "symbol": "diamond"},
    {"color": Style(GREY).faint(0.4), "symbol": "circle"},
    {"color": Style(GREY).faint(0.5), "symbol": "circle-open"},
)
ICONS_ACROSS = 50
MOST_DRIVERS = 10
Marks = dict[str, pd.Series]


def cost(curve: pd.DataFrame, palette: Palette, model: str, marks: Marks) -> go.Figure:
    """`marks` are plans to point out, by name."""
    rows = _drawn(curve, marks)
    at_random = rows["cost_at_random"].iloc[0]
    traces = [
        theme.band(model, palette, rows["threshold"], rows["cost_lower"], rows["cost_upper"]),
        _level(rows, at_random, "Inviting at random"),
        theme.curve(model, palette, rows["threshold"], rows["cost"], showlegend=False),
    ]
    top = 1.15 * np.nanmax([at_random, 1, *(plan["cost"] for plan in marks.values())])
    yaxis = theme.axis("Expected cost", range=[0, top], tickformat="~s", hoverformat=",.0f")
    return _against_threshold([*traces, *_marked(marks, "cost")], rows, yaxis)


def chance(curve: pd.DataFrame, palette: Palette, model: str, marks: Marks, wanted: float) -> go.Figure:
    rows = _drawn(curve, marks)
    traces = [
        _level(rows, wanted, "Chance wanted"),
        theme.curve(model, palette, rows["threshold"], rows["chance_of_target"], showlegend=False),
    ]
    yaxis = theme.percent_axis("Chance of reaching the target", 1.03)
    return _against_threshold([*traces, *_marked(marks, "chance_of_target")], rows, yaxis)


def _drawn(curve: pd.DataFrame, marks: Marks) -> pd.DataFrame:
    """The highest thresholds rest on a case or two, and would take up most of the axis."""
    steady = curve["threshold"][(curve["held_out_flagged"] * curve["ppv"] >= FEWEST_TRUE_POSITIVES)]
    last = max([curve["threshold"].head(2).max(), *steady, *(plan["threshold"] for plan in marks.values())])
    return curve[curve["threshold"] <= last]


def _level(rows: pd.DataFrame, value: float, name: str) -> Spec:
    return theme.guide([0, rows["threshold"].max()], [value, value], name=name, showlegend=True)


def _marked(marks: Marks, measure: str) -> list[Spec]:
    looks = {"Recommended": {"symbol": "star", "size": 17, "color": COLOURS[4]}, "Example": {"size": 11, "color": GREY}}
    ring = {"symbol": "circle-open", "size": 14, "color": COLOURS[6], "line": {"width": 3}}
    return [
        {"type": "scatter", "mode": "markers", "x": [plan["threshold"]], "y": [plan[measure]], "name": name}
        | {"marker": looks.get(name, ring), "cliponaxis": False}
        for name, plan in marks.items()
    ]


def _against_threshold(traces: list[Spec], rows: pd.DataFrame, yaxis: Spec) -> go.Figure:
    xaxis = theme.percent_axis("Risk threshold", rows["threshold"].max() or 1)
    return theme.figure(traces, 360, xaxis=xaxis, yaxis=yaxis, showlegend=True).update_legends(traceorder="normal")


def reach(table: pd.DataFrame) -> go.Figure:
    """Each group's share of the records, beside its shares of the list and of the cases found."""
    parts = {"share_of_records": GREY, "share_of_list": COLOURS[0], "share_of_cases_found": COLOURS[4]}
    bars = [
        {"type": "bar", "orientation": "h", "x": table[key], "y": list(range(len(table))), "name": word(key).label}
        | {"marker": {"color": colour}, "hovertemplate": "%{x:.1%}<extra></extra>"}
        for key, colour in parts.items()
    ]
    xaxis = theme.percent_axis("", theme.round_top(table[list(parts)].max(axis=None)))
    yaxis = theme.label_axis([theme.text(name) for name in table["group"]])
    return theme.figure(bars, 110 + 42 * len(table), xaxis=xaxis, yaxis=yaxis, showlegend=True)


def questions(table: pd.DataFrame) -> go.Figure:
    rows = table.dropna(subset="cost")
    if rows.empty:
        return theme.nothing_to_draw("No plan has the chance wanted, with questions or without.")
    points = {"type": "scatter", "mode": "markers", "x": rows["questions"], "y": rows["cost"]}
    points |= {"marker": {"color": COLOURS[0], "size": 12}, "hovertext": rows["predictor_set"].map(theme.text)}
    points["error_y"] = theme.whiskers(rows["cost"], rows["cost_lower"], rows["cost_upper"], COLOURS[0])
    most = table["questions"].max()
    xaxis = theme.axis("Questions asked", range=[-0.5, most + 0.5], dtick=1 + most // 12)
    return theme.figure(
        [points], 320, xaxis=xaxis, yaxis=theme.axis("Expected cost", rangemode="tozero", tickformat="~s")
    )


def fates(table: pd.DataFrame) -> go.Figure:
    """One mark for each record, filled in columns from the left."""
    down, ends = table["people"].sum() // ICONS_ACROSS, table["people"].cumsum()
    traces = []
    for row, end, marker in zip(table.itertuples(), ends, FATE_MARKERS, strict=True):
        if row.expected > 0:
            x, y = np.divmod(np.arange(end - row.people, end), down) if row.people else ([None], [None])
            count = f"{row.people:,}" if row.people else "under 1"
            marks = {"x": x, "y": y, "marker": {**marker, "size": 9}, "name": f"{row.fate}: {count}"}
            traces.append({"type": "scatter", "mode": "markers", "hoverinfo": "name", **marks})
    hidden = {"visible": False, "fixedrange": True}
    legend = {"x": 1.01, "y": 1, "itemclick": False, "itemdoubleclick": False, "font": {"size": 14}}
    xaxis, yaxis = {**hidden, "range": [-1, ICONS_ACROSS]}, {**hidden, "range": [down, -1]}
    return theme.figure(traces, 320, xaxis=xaxis, yaxis=yaxis, legend=legend, showlegend=True)


def class_risks(table: pd.DataFrame) -> go.Figure:
    """One person's `risk` of each `class`, beside a typical person's."""
    places = list(range(len(table)))
    bars = {"type": "bar", "orientation": "h", "x": table["risk"], "y": places, "name": "This person"}
    bars |= {"marker": {"color": COLOURS[0]}, "hovertemplate": "%{x:.1%}<extra></extra>"}
    ticks = {"type": "scatter", "mode": "markers", "x": table["typical"], "y": places, "name": "A typical person"}
    ticks["marker"] = {"symbol": "line-ns-open", "size": 20, "color": COLOURS[1], "line": {"width": 3}}
    labels = [f"{theme.text(name)}: {risk:.1%}" for name, risk in table[["class", "risk"]].to_numpy()]
    xaxis = theme.percent_axis("", theme.round_top(table[["risk", "typical"]].max(axis=None)))
    return theme.figure([bars, ticks], 100 + 34 * len(table), xaxis=xaxis, yaxis=theme.label_axis(labels))


def drivers(table: pd.DataFrame) -> go.Figure:
    if table.empty:
        return theme.nothing_to_draw("Nothing here moves the risk from a typical person's. Change an answer.")
    labels = [f"{theme.text(row.predictor)} = {theme.text(row.value)}" for row in table.itertuples()]
    points = (100 * table["change"]).tolist()
    if len(table) > MOST_DRIVERS + 1:
        labels = [*labels[:MOST_DRIVERS], f"{len(table) - MOST_DRIVERS} others"]
        points = [*points[:MOST_DRIVERS], sum(points[MOST_DRIVERS:])]
    bars = {"type": "bar", "orientation": "h", "x": points, "y": list(range(len(points)))}
    bars["marker"] = {"color": [COLOURS[4] if each > 0 else COLOURS[0] for each in points]}
    bars["hovertemplate"] = "%{x:+.2f} points<extra></extra>"
    xaxis = theme.axis("Percentage points of risk", zeroline=True, zerolinecolor=GREY)
    return theme.figure([bars], 100 + 28 * len(points), xaxis=xaxis, yaxis=theme.label_axis(labels))
