"""The numbers at risk under a printed curve over time."""

from dashboard_core.charts.lettering import bold
from dashboard_core.charts.printed.sheet import GAP, Sheet
from dashboard_core.charts.theme import Spec


def write_at_risk(sheet: Sheet, lines: list[Spec], top: float) -> float:
    """Each group's name, and under it its numbers at their times. Returns their foot."""
    for line in lines:
        (left, right), (first, last) = sheet.axes["xaxis"]["domain"], sheet.axes["xaxis"]["range"]
        name = sheet.block(bold(f"At risk: {line['name'].lower()}"))
        sheet.write(name, left, top + name.height / 2, "left")
        for time, number in zip(line["x"], line["text"], strict=True):
            place = left + (right - left) * (time - first) / (last - first)
            sheet.write(sheet.block(number), place, top + 1.5 * name.height)
        top += 2 * name.height + GAP / 2
    return top
