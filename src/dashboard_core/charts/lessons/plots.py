"""An exhibit's panels: curves in an SVG that stretches, and words placed over it by percentages."""

from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from dashboard_core.arrays import Floats
from dashboard_core.charts.printed.ticks import round_numbers
from dashboard_core.lessons.exhibit import NO_MODEL, Exhibit, Mark, Panel

SIDE = 1000
# From the back to the front. A corner only holds the axes.
LAYERS = ("band", "trace", "guide", "line", "outline", "truth", "interval", "point")
WORDS = ("label", "word", "figure")
# What the narrowest plot has room for.
MOST_TICKS_UP, MOST_LETTERS_ACROSS = 5, 18
CROWD = 18  # More points than this in a plot are drawn small.


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    is_up: bool

    @classmethod
    def holding(cls, values: Floats, is_up: bool) -> "Axis":
        known = values[np.isfinite(values)]
        low, high = (known.min(), known.max()) if known.size else (0.0, 1.0)
        spare = 0 if high > low else abs(high) / 10 or 1
        return cls(low - spare, high + spare, is_up)

    def place(self, values: ArrayLike) -> Floats:
        share = (np.asarray(values, float) - self.low) / (self.high - self.low)
        return SIDE * (1 - share if self.is_up else share)

    def ticks(self, style: str) -> dict[str, float]:
        """Each label's place, for the closest round numbers that fit."""
        if not style:
            return {}
        form = {"tickformat": style, "dtick": 1 if style.endswith("d") else None}
        closer: list[tuple[str, float]] = []
        for values, labels in round_numbers(self.low, self.high, form):
            ticks = list(zip(labels, self.place(values), strict=True))
            if self._fits(labels):
                break
            closer = ticks
        # Two ticks say little, and every other one of the closer set may be three.
        return dict(max(ticks, closer[::2], key=len) if len(ticks) < 3 else ticks)

    def _fits(self, labels: list[str]) -> bool:
        return len(labels) <= MOST_TICKS_UP if self.is_up else len(" ".join(labels)) < MOST_LETTERS_ACROSS


def plots_html(exhibit: Exhibit) -> str:
    """The legend is for narrow screens, where the scoreboard is too far away to serve as one."""
    plots = "".join(_plot(panel, marks) for panel, marks in exhibit.panels.items())
    legend = "".join(f"<span>{name_html(model, name)}</span>" for model, name in enumerate(exhibit.numbers))
    return f'<div class="plots of-{len(exhibit.panels)}">{plots}</div><div class="legend">{legend}</div>'


def name_html(model: int, name: str) -> str:
    symbol = _dots("M8 8h.01", f"point model-{model}")
    return f'<svg class="symbol" viewBox="0 0 16 16" aria-hidden="true">{symbol}</svg>{escape(name)}'


def _plot(panel: Panel, marks: list[Mark]) -> str:
    points = [np.array(np.broadcast_arrays(np.atleast_1d(mark.x), mark.y, mark.y2), float) for mark in marks]
    everything = np.hstack([np.empty((3, 0)), *points])
    across, up = Axis.holding(everything[0], is_up=False), Axis.holding(everything[1:], is_up=True)
    placed = [
        (mark, across.place(x), up.place(y), up.place(y2)) for mark, (x, y, y2) in zip(marks, points, strict=True)
    ]
    below, beside = across.ticks(panel.across_format), up.ticks(panel.up_format)
    grid = "".join([*(f"M{x:.0f} 0V{SIDE}" for x in below.values()), *(f"M0 {y:.0f}H{SIDE}" for y in beside.values())])
    paths = [_path(*each) for layer in LAYERS for each in placed if each[0].shape == layer]
    words = [_word("tick-across", label, x, SIDE) for label, x in below.items()]
    words += [_word("tick-up", label, 0, y) for label, y in beside.items()]
    words += [_word(mark.shape, mark.text, x[0], y[0]) for mark, x, y, _ in placed if mark.shape in WORDS]
    room = max(map(len, beside), default=0)
    dots = sum(x.size for mark, x, _, _ in placed if mark.shape == "point")
    classes = "plot" + " bare" * (not panel.across and not panel.up) + " crowded" * (dots > CROWD)
    # Screen readers get the scoreboard, and are spared every tick.
    return (
        f'<figure class="{classes}" style="--tick-letters:{room}">'
        f"<figcaption>{escape(panel.title)}</figcaption>"
        f'<div class="name-up">{escape(panel.up)}</div><div class="area" aria-hidden="true">'
        f'<svg viewBox="0 0 {SIDE} {SIDE}" preserveAspectRatio="none"><path class="grid" d="{grid}"/>{"".join(paths)}'
        f'</svg>{"".join(words)}</div><div class="name-across">{escape(panel.across)}</div></figure>'
    )


def _word(kind: str, text: str, x: float, y: float) -> str:
    if not np.isfinite(x + y):
        return ""
    return f'<span class="{kind}" style="left:{x / SIDE:.1%};top:{y / SIDE:.1%}">{escape(text)}</span>'


def _path(mark: Mark, x: Floats, y: Floats, y2: Floats) -> str:
    classes = mark.shape + f" model-{mark.model}" * (mark.model != NO_MODEL)
    known = np.flatnonzero(np.isfinite(x + y + (y2 if mark.shape in ("band", "interval") else 0)))
    if mark.shape == "point":
        return _dots("".join(f"M{x[at]:.0f} {y[at]:.0f}h.01" for at in known), classes)
    if mark.shape == "interval":
        steps = [f"M{x[at]:.0f} {y[at]:.0f}V{y2[at]:.0f}" for at in known]
    else:
        # A gap in the numbers is a gap in the curve.
        runs = [run for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if run.size]
        back = [f" {_pairs(x[run], y2[run], -1)}Z" if mark.shape == "band" else "" for run in runs]
        steps = [f"M{_pairs(x[run], y[run])}{closing}" for run, closing in zip(runs, back, strict=True)]
    return f'<path class="{classes}" d="{"".join(steps)}"/>'


def _pairs(x: Floats, y: Floats, direction: int = 1) -> str:
    return " ".join(map(str, np.column_stack([x, y])[::direction].round().astype(int).ravel().tolist()))


def _dots(steps: str, classes: str) -> str:
    """A dot is the cap of a stroke with no length, so it keeps its shape however the plot is stretched."""
    return f'<g class="{classes}">' + "".join(f'<path class="{part}" d="{steps}"/>' for part in ("rim", "dot")) + "</g>"
