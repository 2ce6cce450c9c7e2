"""The labels of a printed chart that has a line for each, such as a forest plot."""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.charts.lettering import LINE_SPACING, Block, is_bold
from dashboard_core.charts.printed.sheet import EDGE, GAP, Sheet
from dashboard_core.charts.theme import Spec

LABEL_SHARE, NARROWEST_PLOT = 0.4, 84


@dataclass(frozen=True)
class Rows:
    """The labels of a chart with a line for each, and the numbers that a forest prints opposite them."""

    labels: list[Block]
    numbers: list[Block]
    heights: Floats

    @property
    def middles(self) -> Floats:
        return self.heights.cumsum() - self.heights / 2


def rows_of(sheet: Sheet, names: list[str], traces: list[Spec], numbers: list[Block], right: float) -> Rows:
    room = min(LABEL_SHARE * sheet.width, right - NARROWEST_PLOT - 2 * sheet.size - EDGE - GAP)
    is_table = any(trace["type"] == "heatmap" for trace in traces)
    room = room / 1.6 if is_table else room
    pairs = zip(sheet.blocks(names, room), sheet.blocks(names, sheet.width - 2 * EDGE), strict=True)
    labels = [heading if is_bold(label.markup) else label for label, heading in pairs]
    least = sheet.size * (2 if any(trace["type"] == "box" for trace in traces) else LINE_SPACING)
    is_wrapped = any("<br>" in label.markup for label in labels)
    heights = np.array([max(label.height, least) for label in labels]) + sheet.size * (
        0.4 if numbers and not is_wrapped else 0.8
    )
    return Rows(labels, numbers, np.full_like(heights, max(heights.max(), 2.6 * sheet.size)) if is_table else heights)


def placed_on(rows: Rows, traces: list[Spec]) -> Spec:
    """Moves what was drawn at 0, 1, 2... to the middles of rows that differ in height, and gives their axis."""
    unit = rows.heights.min()
    shifts = rows.middles / unit - 0.5 - np.arange(rows.heights.size)
    for trace in traces:
        if "y" in trace:
            y = np.asarray(trace["y"], float)
            trace["y"] = y + shifts[np.clip(np.round(np.nan_to_num(y)), 0, shifts.size - 1).astype(int)]
        if trace["type"] == "bar":
            trace["width"] = 0.7
    return {"range": [rows.heights.sum() / unit - 0.5, -0.5], "showgrid": False}


def write_rows(sheet: Sheet, rows: Rows, top: float, left: float) -> None:
    """A forest's labels start at the left edge, under their headings. Others end at their bars."""
    for label, middle in zip(rows.labels, top + rows.middles, strict=True):
        if is_bold(label.markup):
            sheet.write(label, EDGE, middle, "left", bgcolor="white")
        else:
            sheet.write(label, *((EDGE, middle, "left") if rows.numbers else (left - GAP, middle, "right")))
    for number, middle in zip(rows.numbers, top + rows.middles, strict=False):
        sheet.write(number, sheet.width - EDGE, middle, "right")
