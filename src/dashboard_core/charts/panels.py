"""Small charts in a grid, one for each model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from dashboard_core.charts.theme import Spec, figure, wrapped

GAP_PIXELS = 76


@dataclass(frozen=True)
class Panel:
    title: str
    traces: Sequence[Spec]
    xaxis: Spec
    yaxis: Spec


def grid(panels: Sequence[Panel], most_across: int, panel_height: int, **layout: Any) -> go.Figure:
    """Only the first column keeps its y labels and title, and only the last of each column its x title."""
    down = math.ceil(len(panels) / most_across)
    across = math.ceil(len(panels) / down)
    height = down * (panel_height + GAP_PIXELS) - GAP_PIXELS
    traces, titles = [], []
    for index, panel in enumerate(panels):
        row, column = divmod(index, across)
        suffix = str(index + 1) if index else ""
        left, right = column * 1.025 / across, min((column + 1) * 1.025 / across - 0.025, 1)
        top = 1 - row * (panel_height + GAP_PIXELS) / height
        xaxis = {**panel.xaxis, "domain": [left, right], "anchor": f"y{suffix}"}
        yaxis = {**panel.yaxis, "domain": [max(top - panel_height / height, 0), top], "anchor": f"x{suffix}"}
        layout[f"xaxis{suffix}"] = xaxis | ({"title": {"text": ""}} if index + across < len(panels) else {})
        layout[f"yaxis{suffix}"] = yaxis | ({"title": {"text": ""}, "showticklabels": False} if column else {})
        traces += [{**trace, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in panel.traces]
        place = {"xref": "paper", "yref": "paper", "x": left, "y": top, "xanchor": "left", "yanchor": "bottom"}
        title = f"<b>{wrapped(panel.title, 110 // across)}</b>"
        titles.append({"text": title, "showarrow": False, "align": "left", **place})
    margin = {"l": 10, "r": 16, "t": 44, "b": 10}
    return figure(traces, height + 110, showlegend=False, margin=margin, **{"annotations": titles, **layout})
