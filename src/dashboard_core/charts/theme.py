"""What every Plotly chart shares: safe text, one colour a model, and axes that fit the data."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts.lettering import FAMILY, bold, is_bold, plain, shortened, text, wrapped
from dashboard_core.learners import algorithms_for
from dashboard_core.wording.words import label_of

Spec = dict[str, Any]

# Okabe and Ito's colours, with violet for black and no yellow, so that all show on white and on near-black.
# No more than these stay apart for colour-blind readers, so later models also differ in dash and marker.
COLOURS = ("#1b7fc4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7f5fd0")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")
GREY = "#84909b"
GRID = "rgba(132, 144, 155, 0.2)"
GUIDE = {"color": GREY, "width": 1, "dash": "dash"}
HEIGHT = 420
# The legend group of the numbers at risk, which print sets as text.
AT_RISK = "numbers at risk"
# In letters, on screen. In print, names are whole.
LONGEST_LABEL = 48
TITLE_LINE = 50

_AXIS = {"automargin": True, "zeroline": False, "gridcolor": GRID, "title": {"standoff": 10}}
TEMPLATE = go.layout.Template(layout={"font": {"family": FAMILY}, "xaxis": _AXIS, "yaxis": _AXIS})


@dataclass(frozen=True)
class Style:
    colour: str
    dash: str = "solid"
    symbol: str = "circle"
    width: float = 2.0

    @property
    def line(self) -> Spec:
        return {"color": self.colour, "dash": self.dash, "width": self.width}

    @property
    def marker(self) -> Spec:
        return {"color": self.colour, "symbol": self.symbol, "size": 8}

    def faint(self, opacity: float = 0.16) -> str:
        return f"rgba({', '.join(str(part) for part in bytes.fromhex(self.colour[1:]))}, {opacity})"


STRATEGY_STYLES = {
    "all": Style(GREY, "dash", width=1.5),
    "none": Style(GREY, width=1.5),
    "consensus": Style(GREY, width=4),
}


class Palette:
    """An algorithm has the same style in every study. Models with names of their own take the styles left over."""

    def __init__(self, models: Sequence[str] = ()) -> None:
        usual = algorithms_for(has_follow_up=False)  # Cox regression so takes the style of the logistic it replaces.
        self._places = {name: place for place, name in enumerate(usual) if name in models or not models}
        for name in models:
            self[name]

    def __getitem__(self, model: str) -> Style:
        if model in STRATEGY_STYLES:
            return STRATEGY_STYLES[model]
        if model not in self._places:
            self._places[model] = next(place for place in count() if place not in self._places.values())
        lap, colour = divmod(self._places[model], len(COLOURS))
        return Style(COLOURS[colour], DASHES[lap % len(DASHES)], SYMBOLS[lap % len(SYMBOLS)])


def by_model(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    return ((str(name), rows) for name, rows in table.groupby("model", sort=False))


def one_model(table: pd.DataFrame, model: str | None) -> pd.DataFrame:
    """The rows of that model, or of the first."""
    return table[table["model"] == (model or next(iter(table["model"]), ""))]


def curve(model: str, palette: Palette, x: pd.Series, y: pd.Series, **more: Any) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines" if len(x) > 1 else "markers",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": text(label_of(model)),
        "legendgroup": text(model),
        "line": palette[model].line,
        "marker": palette[model].marker,
        **more,
    }


def band(model: str, palette: Palette, x: pd.Series, lower: pd.Series, upper: pd.Series, **more: Any) -> Spec:
    known = lower.notna() & upper.notna()
    across = np.concatenate([x[known], x[known][::-1]])
    outline = {"x": across, "y": np.concatenate([lower[known], upper[known][::-1]]), "line": {"width": 0}}
    shading = {"fill": "toself", "fillcolor": palette[model].faint(), "legendgroup": text(model)}
    return {"type": "scatter", "mode": "lines", **outline, **shading, "showlegend": False, "hoverinfo": "skip", **more}


def guide(x: Sequence[float], y: Sequence[float], **more: Any) -> Spec:
    """A dashed line to judge the others against."""
    hidden = {"showlegend": False, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "lines", "x": list(x), "y": list(y), "line": GUIDE, **hidden, **more}


def whiskers(value: pd.Series, lower: pd.Series, upper: pd.Series, colour: str) -> Spec:
    lengths = {"array": (upper - value).to_numpy(), "arrayminus": (value - lower).to_numpy()}
    return {"type": "data", **lengths, "color": colour, "thickness": 1.4, "width": 0}


def axis(title: str = "", **more: Any) -> Spec:
    return {
        "title": {"text": title if "<br>" in title else wrapped(plain(title), TITLE_LINE)},
        "showgrid": True,
        "zeroline": False,
        **more,
    }


def percent_axis(title: str, top: float, bottom: float = 0.0, **more: Any) -> Spec:
    """A little wider than its ends, so that a line along an edge is not cut in half."""
    margin = (top - bottom) * 0.012
    return axis(title, range=[bottom - margin, top + margin], tickformat=".2~%", hoverformat=".1%", **more)


def label_axis(labels: Sequence[str], longest: int = LONGEST_LABEL, **more: Any) -> Spec:
    """Labels, already made safe, from the top down at 0, 1, 2... Equal or number-like labels so keep their places."""
    ticks: Spec = {"tickmode": "array", "tickvals": list(range(len(labels))), "ticktext": list(labels)}
    ticks["labelalias"] = _short_forms(labels, longest)
    return axis(**{**ticks, "range": [len(labels) - 0.4, -0.6], "showgrid": False, **more})


def _short_forms(labels: Sequence[str], longest: int) -> dict[str, str]:
    """Of those that are too long."""
    pairs = zip(labels, shortened([plain(label) for label in labels], longest), strict=True)
    return {old: bold(text(new)) if is_bold(old) else text(new) for old, new in pairs if new != plain(old)}


def round_top(value: float) -> float:
    """A round risk just above `value`, so that risks near 3% are not drawn on 0 to 100%."""
    if not value > 0:
        return 1.0
    step = 10 ** math.floor(math.log10(value)) / 2
    return min(math.ceil(value * 1.02 / step) * step, 1.0)


def figure(traces: Sequence[Spec], height: int = HEIGHT, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "x": 0, "yref": "container", "y": 0, "yanchor": "bottom", "tracegroupgap": 0}
    if layout.get("showlegend", True):  # A long legend must not squeeze the plot.
        height += 9 * max(len({trace["legendgroup"] for trace in traces if "legendgroup" in trace}) - 8, 0)
    short = _short_forms([trace["name"] for trace in traces if "name" in trace], LONGEST_LABEL)
    traces = [
        {**each, "name": short[each["name"]], "meta": each["name"]} if each.get("name") in short else each
        for each in traces
    ]
    shared = {"template": TEMPLATE, "legend": legend, "margin": {"l": 10, "r": 16, "t": 24, "b": 10}}
    return go.Figure(list(traces), {**shared, "height": height, "hoverlabel": {"namelength": -1}, **layout})


def nothing_to_draw(reason: str) -> go.Figure:
    hidden = {"visible": False}
    note = {"text": wrapped(reason, 60), "showarrow": False, "font": {"size": 14, "color": GREY}}
    return figure([], 140, xaxis=hidden, yaxis=hidden, annotations=[note])
