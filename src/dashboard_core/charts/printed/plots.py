"""The plots of a printed figure, with their axes and titles."""

import math
from dataclasses import dataclass

from dashboard_core.charts.lettering import LINE_SPACING, bold, is_bold, plain, text
from dashboard_core.charts.printed.rows import NARROWEST_PLOT, placed_on, rows_of, write_rows
from dashboard_core.charts.printed.sheet import EDGE, GAP, TICK, Sheet
from dashboard_core.charts.printed.ticks import with_ticks
from dashboard_core.charts.theme import Spec

PANEL_GAP, NARROWEST_PANEL, TALLEST_PLOT, SHAPE = 14, 100, 400, 0.72
KEPT = ("range", "type", "tickmode", "tickvals", "ticktext", "showgrid", "zeroline", "zerolinecolor", "visible")


@dataclass
class Panel:
    suffix: str
    title: str
    x: Spec
    y: Spec
    traces: list[Spec]


def panels_of(layout: Spec, traces: list[Spec]) -> list[Panel]:
    """A grid keeps its panels' whole titles in `meta`. Any other chart is one panel."""
    if "meta" not in layout:
        for trace in traces:
            trace.pop("yaxis", None)
        return [Panel("", "", layout.get("xaxis", {}), layout.get("yaxis", {}), traces)]
    panels = []
    for place, (title, x_title) in enumerate(layout["meta"]["panels"]):
        suffix = str(place + 1) if place else ""
        own = [trace for trace in traces if trace["xaxis"] == f"x{suffix}"]
        panels.append(
            Panel(suffix, title, layout[f"xaxis{suffix}"] | {"title": {"text": x_title}}, layout["yaxis"], own)
        )
    return panels


def place_panels(sheet: Sheet, panels: list[Panel], opposite: Spec, top: float, right: float) -> float:
    """Places the panels, as many across as fit, and returns their foot. They share the first one's y axis."""
    first, everything = panels[0], [trace for panel in panels for trace in panel.traces]
    numbers = sheet.blocks(opposite["ticktext"]) if "overlaying" in opposite else []
    right -= max(each.width for each in numbers) + GAP if numbers else 0
    rows = rows_of(sheet, first.y["ticktext"], everything, numbers, right) if "ticktext" in first.y else None
    # The title's lines depend on the plot's height, which depends on the room that they leave.
    y_title, left = sheet.block(""), 0.0
    for _ in range(3):
        y_axis = first.y if rows else with_ticks(first.y, everything, "y", TALLEST_PLOT, sheet.size)
        labels = rows.labels if rows else sheet.blocks(y_axis["ticktext"])
        gutter = max([0.0, *(label.width + GAP for label in labels if not is_bold(label.markup))]) + GAP * (not rows)
        left = max(left, EDGE + y_title.height + GAP * bool(y_title.height) + gutter)
        across, wide = _across(sheet, panels, right - left, bool(rows))
        is_square = first.x.get("range") is not None and first.x["range"] == first.y.get("range")
        wide = min(wide, TALLEST_PLOT) if is_square else wide
        high = rows.heights.sum() if rows else wide if is_square else min(wide * SHAPE, TALLEST_PLOT * SHAPE)
        y_title = sheet.block(_title(first.y), max(high, 9 * sheet.size))
    y_axis = placed_on(rows, everything) if rows else with_ticks(first.y, everything, "y", high, sheet.size)
    titles = sheet.blocks([bold(panel.title) if panel.title else "" for panel in panels], wide + PANEL_GAP - GAP)
    has_one_title = len({_title(panel.x) for panel in panels}) == 1
    for start in range(0, len(panels), across):
        line = list(zip(panels[start : start + across], titles[start:], strict=False))
        top += max(title.height + GAP * bool(title.height) for _, title in line) + max(y_title.width - high, 0) / 2
        sheet.write(y_title, EDGE + y_title.height / 2, top + high / 2, textangle=-90)
        if rows:
            write_rows(sheet, rows, top, left)
        depth = 0.0
        for column, (panel, title) in enumerate(line):
            x = left + column * (wide + _panel_gap(sheet, bool(rows)))
            sheet.write(title, x, top - GAP / 2 - title.height / 2, "left")
            x_axis, under = _x_axis(sheet, panel, panels, x, wide, top + high)
            own = sheet.block("" if has_one_title else _title(panel.x), wide + PANEL_GAP)
            sheet.write(own, x + wide / 2, top + high + under + own.height / 2)
            depth = max(depth, under + own.height)
            sheet.axes[f"xaxis{panel.suffix}"] = _kept(x_axis) | {"domain": [x, x + wide], "anchor": f"y{panel.suffix}"}
            shown = {"showticklabels": not (rows or column), "domain": [top, top + high], "anchor": f"x{panel.suffix}"}
            sheet.axes[f"yaxis{panel.suffix}"] = (
                _kept(y_axis) | shown | ({"showline": False, "ticks": ""} if rows else {})
            )
        top += high + max(depth, (y_title.width - high) / 2) + GAP
    shared = sheet.block(_title(first.x) if has_one_title else "", right - EDGE)
    middle = left + (across * (wide + _panel_gap(sheet, bool(rows))) - _panel_gap(sheet, bool(rows))) / 2
    sheet.write(
        shared, min(max(middle, EDGE + shared.width / 2), right - shared.width / 2), top - GAP + shared.height / 2
    )
    return top + shared.height - GAP / 2


def _panel_gap(sheet: Sheet, has_rows: bool) -> float:
    """Wide enough for the last tick's label beside the next panel's first."""
    return PANEL_GAP + sheet.size * (1.5 if has_rows else 1)


def _across(sheet: Sheet, panels: list[Panel], room: float, has_rows: bool) -> tuple[int, float]:
    """How many panels go in a line, and how wide each is."""
    gap = _panel_gap(sheet, has_rows)
    least = max(
        NARROWEST_PLOT if has_rows else max(NARROWEST_PANEL, sheet.width / 4),
        3 * sheet.size * len(panels[0].x.get("ticktext", ())),
    )
    room -= 1.4 * sheet.size  # The last tick's label hangs over the end.
    down = math.ceil(len(panels) / max((room + gap) // (least + gap), 1))
    across = math.ceil(len(panels) / down)
    return across, (room + gap) / across - gap


def _x_axis(
    sheet: Sheet, panel: Panel, panels: list[Panel], left: float, wide: float, foot: float
) -> tuple[Spec, float]:
    """The axis, and the depth of its labels. Names stand upright where they would not fit side by side."""
    if not panel.x.get("visible", True):
        return panel.x, 0
    if "ticktext" not in panel.x:
        leader = panel.x.get("matches", f"x{panel.suffix}")
        alike = [each for each in panels if each.x.get("matches", f"x{each.suffix}") == leader]
        axis = with_ticks(panel.x, [trace for each in alike for trace in each.traces], "x", wide, sheet.size)
        return axis, TICK + sheet.size * LINE_SPACING + GAP
    (low, high), names = panel.x["range"], panel.x["ticktext"]
    slot = wide / len(names) - 2
    labels = sheet.blocks(names, slot)
    is_upright = any(sheet.block(text(word)).width > slot for name in names for word in plain(name).split())
    for ems in (6, 8, 10, 13, 16, 20, math.inf) if is_upright else ():
        labels = sheet.blocks(names, ems * sheet.size)
        if max(label.height for label in labels) <= slot:
            break
    for label, at in zip(labels, panel.x["tickvals"], strict=True):
        middle = foot + TICK + 1 + (label.width if is_upright else label.height) / 2
        sheet.write(label, left + wide * (at - low) / (high - low), middle, textangle=-90 * is_upright)
    for trace in panel.traces:
        if trace.get("mode") == "text":
            widest = max(sheet.block(each).width for each in trace["text"])
            trace["textfont"] = {"size": sheet.size * min(slot / widest, 1)}
    depth = max(label.width if is_upright else label.height for label in labels)
    return {**panel.x, "ticktext": [" "] * len(names)}, TICK + depth + GAP


def _title(axis: Spec) -> str:
    return axis.get("title", {}).get("text", "")


def _kept(axis: Spec) -> Spec:
    return {name: axis[name] for name in KEPT if name in axis}
