"""A chart's printed form: on white, at a journal's column width, with every name whole.

Plotly lets words collide and run off the page. So each is measured here, and given its place in pixels.
"""

import math

import numpy as np
import plotly.graph_objects as go

from dashboard_core.charts.lettering import FAMILY, bold
from dashboard_core.charts.printed.at_risk import write_at_risk
from dashboard_core.charts.printed.plots import panels_of, place_panels
from dashboard_core.charts.printed.sheet import EDGE, GAP, TICK, Sheet
from dashboard_core.charts.theme import AT_RISK, Spec
from dashboard_core.errors import one_of

# 85 and 178 mm at 96 pixels an inch, with type of 7 and 8 points.
WIDTHS = {"single": 321, "double": 672}
TYPE_SIZES = {"single": 9.4, "double": 10.7}
MARK_SCALES = {"single": 0.62, "double": 0.82}
INK, RULE = "#111111", "#e6e6e6"
LEGEND_SHARE = 0.36
# Plotly's legend: the sample of a line with its gaps, the lowest entry, and the gap under each.
KEY_WIDTH, KEY_HEIGHT, KEY_GAP = 46, 16, 3
AXIS = {"showline": True, "linecolor": INK, "ticks": "outside", "ticklen": TICK, "tickcolor": INK, "gridcolor": RULE}
AXIS |= {"zeroline": False, "tickangle": 0, "ticklabeloverflow": "allow", "fixedrange": True}


def printed(drawn: go.Figure, width: str = "double") -> go.Figure:
    """A new figure, with its own `layout.width` and `layout.height`. One that has a width is laid out already."""
    sheet = Sheet(WIDTHS[one_of("width", width, WIDTHS)], TYPE_SIZES[width])
    paper = {
        "font": {"family": FAMILY, "size": sheet.size, "color": INK},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
    }
    if drawn.layout.width:
        return go.Figure(drawn).update_layout(**paper)
    layout = drawn.layout.to_plotly_json()
    traces = [_lighter(trace.to_plotly_json(), MARK_SCALES[width]) for trace in drawn.data]
    at_risk = [trace for trace in traces if trace.get("legendgroup") == AT_RISK]
    traces = [trace for trace in traces if trace.get("legendgroup") != AT_RISK]
    title = layout.get("title", {}).get("text", "") if traces else layout["annotations"][0]["text"]
    heading = sheet.block(bold(title), sheet.width - 2 * EDGE)
    sheet.write(heading, EDGE, EDGE + heading.height / 2, "left")
    top = bottom = EDGE + heading.height + GAP
    legend: Spec = {}
    if traces:
        keyed = [
            trace for trace in traces if trace.get("name") and trace.get("showlegend", layout.get("showlegend", True))
        ]
        keyed = keyed if layout.get("showlegend", True) else []
        for trace in traces:
            trace["showlegend"] = any(trace is each for each in keyed)
        is_beside = width == "double" and "ticktext" not in layout.get("yaxis", {})
        key_width, key_height, legend = _legend(sheet, keyed, is_beside)
        right = sheet.width - EDGE - key_width * is_beside
        bottom = place_panels(sheet, panels_of(layout, traces), layout.get("yaxis2", {}), top, right)
        bottom = write_at_risk(sheet, at_risk, bottom)
        legend |= {"x": (right if is_beside else EDGE) / sheet.width, "y": top if is_beside else bottom}
        bottom = max(bottom, legend["y"] + key_height)
    height = math.ceil(bottom + EDGE)
    for name, axis in sheet.axes.items():
        start, end = axis["domain"]
        axis["domain"] = (
            [start / sheet.width, end / sheet.width] if name[0] == "x" else [1 - end / height, 1 - start / height]
        )
    hidden = {"visible": False}
    return go.Figure(
        traces,
        {
            **{name: layout[name] for name in ("bargap", "barmode") if name in layout},
            **(sheet.axes or {"xaxis": hidden, "yaxis": hidden}),
            "template": {"layout": {"xaxis": AXIS, "yaxis": AXIS}},
            "width": sheet.width,
            "height": height,
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0, "autoexpand": False},
            **paper,
            "annotations": sheet.words,
            "showlegend": True,
            "legend": legend | {"y": 1 - legend.get("y", 0) / height, "maxheight": max(height, 40)},
        },
    )


def _lighter(trace: Spec, scale: float) -> Spec:
    """With the finer lines and smaller marks of print, and its whole name."""
    for part, measure in (("line", "width"), ("marker", "size"), ("error_x", "thickness"), ("error_y", "thickness")):
        if measure in trace.get(part, {}):
            trace[part][measure] = (np.asarray(trace[part][measure]) * scale).tolist()
    if "meta" in trace:
        trace["name"] = trace.pop("meta")
    return trace


def _legend(sheet: Sheet, traces: list[Spec], is_beside: bool) -> tuple[float, float, Spec]:
    """Its width, height and settings. Under a plot, it has as many columns as fit."""
    room = (LEGEND_SHARE if is_beside else 1) * sheet.width - 2 * EDGE
    traces = sorted(traces, key=lambda trace: trace.get("legendrank", 1000))
    names = sheet.blocks([trace["name"] for trace in traces], room - KEY_WIDTH - GAP)
    if not names:
        return 0, 0, {}
    for trace, name in zip(traces, names, strict=True):
        trace["name"] = name.markup
    width = max(name.width for name in names) + KEY_WIDTH
    across = 1 if is_beside else max(int(room // (width + GAP)), 1)
    lines = [names[start : start + across] for start in range(0, len(names), across)]
    height = sum(max(KEY_HEIGHT, *(name.height for name in line)) + KEY_GAP for line in lines) + 2 * GAP
    look = {"xanchor": "left", "yanchor": "top", "traceorder": "normal", "bgcolor": "rgba(0,0,0,0)"}
    columns = {"orientation": "h", "entrywidthmode": "pixels", "entrywidth": room / across - KEY_WIDTH}
    return width, height, {**look, "font": {"size": sheet.size}, **(columns if across > 1 else {})}
