"""Small charts in a grid, one for each model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from dashboard_core.charts.lettering import bold, shortened, text, wrapped
from dashboard_core.charts.theme import Spec, figure

GAP_PIXELS = 76


@dataclass(frozen=True)
class Panel:
    title: str
    traces: Sequence[Spec]
    xaxis: Spec
    yaxis: Spec


def grid(panels: Sequence[Panel], most_across: int, panel_height: int, **layout: Any) -> go.Figure:
    """Only the first column keeps its y labels and title, and an x title that all share is written once."""
    foot = 16 * max(name.count("<br>") for name in panels[0].xaxis.get("ticktext", [""]))
    gap = GAP_PIXELS + foot + 20 * (len({panel.xaxis["title"]["text"] for panel in panels}) > 1)
    down = math.ceil(len(panels) / most_across)
    across = math.ceil(len(panels) / down)
    height = down * (panel_height + gap) - gap
    traces, titles, line = [], [], 110 // across
    x_titles = [panel.xaxis["title"]["text"] for panel in panels]
    is_shared = len(set(x_titles)) == 1
    names = shortened([panel.title for panel in panels], int(1.7 * line))
    for index, panel in enumerate(panels):
        row, column = divmod(index, across)
        suffix = str(index + 1) if index else ""
        left, right = column * 1.025 / across, min((column + 1) * 1.025 / across - 0.025, 1)
        top = 1 - row * (panel_height + gap) / height
        xaxis = {**panel.xaxis, "domain": [left, right], "anchor": f"y{suffix}"}
        yaxis = {**panel.yaxis, "domain": [max(top - panel_height / height, 0), top], "anchor": f"x{suffix}"}
        layout[f"xaxis{suffix}"] = xaxis | ({"title": {"text": ""}} if is_shared else {})
        layout[f"yaxis{suffix}"] = yaxis | ({"title": {"text": ""}, "showticklabels": False} if column else {})
        traces += [{**trace, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in panel.traces]
        place = {"xref": "paper", "yref": "paper", "x": left, "y": top, "xanchor": "left", "yanchor": "bottom"}
        titles.append({"text": bold(wrapped(names[index], line)), "showarrow": False, "align": "left", **place})
    if is_shared:
        place = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0, "yanchor": "top", "yshift": -24 - foot}
        titles.append({"text": x_titles[0], "showarrow": False, "font": {"size": 14}, **place})
    margin = {"l": 10, "r": 16, "t": 50, "b": 56 + foot}
    layout["meta"] = {"panels": [[text(panel.title), title] for panel, title in zip(panels, x_titles, strict=True)]}
    return figure(traces, height + 110 + foot, showlegend=False, margin=margin, **{"annotations": titles, **layout})
