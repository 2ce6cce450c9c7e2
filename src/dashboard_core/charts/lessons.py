"""The lessons' chart: a row of panels over a scoreboard, in Vega-Lite.

Building a chart in Altair costs far more than a lesson's statistics, so a specification is built once and holds no
data. It draws `lessons.exhibit.marks_table`, whose every number is already worked out.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from dashboard_core.lessons.exhibit import NO_MODEL, SCOREBOARD, Panel
from dashboard_core.lessons.lesson import Slider

if TYPE_CHECKING:
    import altair as alt

DATASET = "marks"
SELECTION = "slider"
# After Okabe and Ito: distinct with any colour blindness, on white and on black. Width and symbol differ too.
COLOURS = {NO_MODEL: "#808a94", 0: "#1683c7", 1: "#e06c00", 2: "#009e73"}
WIDTHS = (1.5, 6.5, 3.2, 2)
SYMBOLS = ("circle", "circle", "diamond", "triangle-up")
INK = "currentColor"  # Follows the page's light or dark theme.

WIDTH = 1120
AXIS_ROOM = 72
PANEL_HEIGHT = 200
NAME_ROOM = 150
ROW_HEIGHT = 26


def with_slider_at(spec: dict[str, Any], position: float) -> dict[str, Any]:
    return {**spec, "params": [{**spec["params"][0], "value": [{"position": position}]}]}


@cache
def lesson_chart(panels: tuple[Panel, ...], models: int, slider: Slider | None = None) -> dict[str, Any]:
    """Shared between callers, who must not change it. With a slider, the browser switches between its positions."""
    import altair as alt

    width = WIDTH // len(panels) - AXIS_ROOM
    row = alt.hconcat(*(_panel(place, panel, width) for place, panel in enumerate(panels)), spacing=AXIS_ROOM)
    # Streamlit stretches a plain view to the page's width, and leaves a nested one alone.
    below = alt.hconcat(_scoreboard(models, slider))
    chart = alt.vconcat(row.properties(bounds="flush"), below, data=alt.NamedData(DATASET), spacing=14)
    if slider:
        chart = chart.transform_filter(f"datum.always || datum.position === {SELECTION}_position")
    text = {"labelColor": INK, "titleColor": INK, "labelFontSize": 14, "titleFontSize": 15, "titleFontWeight": 400}
    return (
        chart.properties(
            background="transparent",
            autosize="pad",
            padding={"left": 2, "right": 4, "top": 2, "bottom": 2},
            usermeta={"embedOptions": {"renderer": "svg"}},
        )
        .configure_axis(**text, titlePadding=6, labelPadding=4, gridColor=COLOURS[NO_MODEL], gridOpacity=0.18)
        .configure_title(color=INK, fontSize=17, anchor="start", frame="group", offset=10)
        .configure_view(stroke=None)
        .to_dict(validate=False)
    )


def _by_model(channel: Any, values: Any, kind: str = "N") -> Any:
    return channel(f"model:{kind}", scale={"domain": list(COLOURS), "range": list(values)}, legend=None)


def _layer(panel: int, *shapes: str) -> alt.Chart:
    import altair as alt

    # Vega-Lite runs the first filter once for all of a panel's layers.
    in_panel = alt.Chart().transform_filter(f"datum.panel === {panel}")
    return in_panel.transform_filter(" || ".join(f"datum.shape === '{shape}'" for shape in shapes))


def _panel(place: int, panel: Panel, width: int) -> alt.LayerChart:
    import altair as alt

    scale = {"nice": False, "zero": False}
    across = {"format": panel.across_format, "tickCount": 3} if panel.across_format else None
    x = alt.X("x:Q", title=panel.across, scale=scale, axis=across)
    up = {"format": panel.up_format, "tickCount": 4} if panel.up_format else {"values": []}
    y = alt.Y("y:Q", title=panel.up, scale=scale, axis=up if panel.up else None)
    colour = _by_model(alt.Color, COLOURS.values())
    paths = {"color": colour, "detail": "path:N"}
    # Screen readers get the scoreboard, and are spared every point of every curve.
    quiet = {"aria": False, "tooltip": None}
    layers = [
        _layer(place, "corner").mark_point(opacity=0, **quiet),
        _layer(place, "band").mark_area(opacity=0.2, order=False, **quiet).encode(y2="y2:Q", **paths),
        _layer(place, "guide", "line")
        .mark_line(order=False, strokeJoin="round", **quiet)
        .encode(strokeWidth=_by_model(alt.StrokeWidth, WIDTHS, "Q"), **paths),
        _layer(place, "outline").mark_line(order=False, strokeWidth=2, **quiet).encode(**paths),
        _layer(place, "trace").mark_line(order=False, strokeWidth=1.2, opacity=0.45, **quiet).encode(**paths),
        _layer(place, "word").mark_text(fontSize=15, color=INK, **quiet).encode(text="text:N"),
        _layer(place, "figure").mark_text(fontSize=26, fontWeight=600, color=INK, **quiet).encode(text="text:N"),
        _layer(place, "truth")
        .mark_line(strokeDash=[5, 4], strokeWidth=1.6, color=INK, **quiet)
        .encode(detail="path:N"),
        _layer(place, "interval").mark_rule(strokeWidth=2, **quiet).encode(y2="y2:Q", color=colour),
        _layer(place, "point")
        .mark_point(filled=True, size=150, opacity=1, stroke=INK, strokeWidth=1, **quiet)
        .encode(color=colour, shape=_by_model(alt.Shape, SYMBOLS)),
        _layer(place, "label")
        .mark_text(align="right", baseline="top", dx=-4, dy=5, fontSize=14, color=INK, **quiet)
        .encode(text="text:N"),
    ]
    return alt.layer(*layers, title=panel.title, width=width, height=PANEL_HEIGHT).encode(x=x, y=y)


def _scoreboard(models: int, slider: Slider | None) -> alt.LayerChart:
    """It names each model beside its symbol, so it is the legend too."""
    import altair as alt

    width = WIDTH - AXIS_ROOM
    x = alt.X("x:Q", axis=None, scale={"domain": [0, 1], "range": [NAME_ROOM, width]})
    y = alt.Y("y:Q", axis=None, scale={"domain": [models + 0.5, -0.5]})
    symbols = _layer(SCOREBOARD, "name").mark_point(filled=True, size=190, opacity=1, aria=False, tooltip=None)
    if slider:
        binding = alt.binding_range(min=slider.low, max=slider.high, step=slider.step, name=slider.label)
        start = [{"position": slider.start}]
        symbols = symbols.add_params(
            alt.selection_point(SELECTION, fields=["position"], bind=binding, value=start, toggle=False)
        )

    def words(shape: str, across: Any, **style: Any) -> alt.Chart:
        text = _layer(SCOREBOARD, shape).mark_text(color=INK, tooltip=None, **style)
        return text.encode(x=across, text="text:N", description="text:N")

    return alt.layer(
        symbols.encode(
            x=alt.value(6), color=_by_model(alt.Color, COLOURS.values()), shape=_by_model(alt.Shape, SYMBOLS)
        ),
        words("name", alt.value(22), align="left", fontSize=19, fontWeight=600, limit=NAME_ROOM + 60),
        words("heading", x, align="right", fontSize=15, opacity=0.8),
        words("cell", x, align="right", fontSize=20, fontWeight=600),
        width=width,
        height=ROW_HEIGHT * (models + 1),
    ).encode(y=y)
