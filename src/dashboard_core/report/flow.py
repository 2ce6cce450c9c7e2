"""The participant flow, as the diagram that journals ask for."""

import plotly.graph_objects as go

from dashboard_core.arrays import Ints
from dashboard_core.charts import theme
from dashboard_core.charts.lettering import bold, text, typeset
from dashboard_core.charts.printed import TYPE_SIZES, WIDTHS
from dashboard_core.outcomes.task import Task

LINE_PIXELS, PADDING, GAP = 14, 16, 26
INK = {"color": "#55626e", "width": 1}
LEFT, CENTRE, RIGHT = 0.17, 0.36, 0.79


class _Diagram:
    """Boxes at a share of the width, and at pixels from the top."""

    def __init__(self) -> None:
        self.notes: list[theme.Spec] = []
        self.lines: list[theme.Spec] = []

    def box(self, x: float, top: float, lines: list[str], width: float = 0.32) -> float:
        words = "<br>".join(
            typeset(line, TYPE_SIZES["double"], width * WIDTHS["double"] - PADDING).markup for line in lines
        )
        height = (words.count("<br>") + 1) * LINE_PIXELS + PADDING
        corners = {"x0": x - width / 2, "x1": x + width / 2, "y0": top, "y1": top + height}
        self.lines.append({"type": "rect", **corners, "line": INK, "fillcolor": "#f4f7f9", "layer": "below"})
        self.notes.append({"x": x, "y": top + height / 2, "text": words, "showarrow": False})
        return top + height

    def line(self, x0: float, y0: float, x1: float, y1: float) -> None:
        self.lines.append({"type": "line", "x0": x0, "y0": y0, "x1": x1, "y1": y1, "line": INK})

    def arrow(self, x0: float, y0: float, x1: float, y1: float) -> None:
        look = {"arrowhead": 2, "arrowwidth": 1.2, "arrowcolor": INK["color"], "text": ""}
        self.notes.append({"x": x1, "y": y1, "ax": x0, "ay": y0, "axref": "x", "ayref": "y", **look})


def flow_diagram(task: Task) -> go.Figure:
    diagram, (first, *steps) = _Diagram(), task.flow
    bottom = diagram.box(CENTRE, 2, [bold(text(f"{first.reason}: {first.remaining:,}"))])
    excluded = [text(f"{step.reason} ({step.excluded:,})") for step in steps if step.excluded]
    heading = f"<b>Excluded: {first.remaining - task.rows.size:,}</b>"
    foot = diagram.box(RIGHT, bottom + GAP / 2, [heading, *excluded], 0.4) + GAP / 2
    diagram.arrow(CENTRE, (bottom + foot) / 2, RIGHT - 0.2, (bottom + foot) / 2)
    diagram.arrow(CENTRE, bottom, CENTRE, foot)
    bottom = diagram.box(CENTRE, foot, _people("Analysed", task, task.rows))
    if task.method == "holdout":
        fork, split = bottom + GAP / 2, task.splits[0]
        diagram.line(CENTRE, bottom, CENTRE, fork)
        diagram.line(LEFT, fork, 2 * CENTRE - LEFT, fork)
        for x, name, rows in ((LEFT, "Training", split.train), (2 * CENTRE - LEFT, "Held out to test", split.test)):
            diagram.arrow(x, fork, x, fork + GAP)
            bottom = diagram.box(x, fork + GAP, _people(name, task, rows))
    height, fixed = int(bottom) + 4, {"visible": False, "fixedrange": True}
    return theme.figure(
        [],
        height,
        width=WIDTHS["double"],
        margin=dict.fromkeys("lrtb", 0),
        xaxis={**fixed, "range": [0, 1]},
        yaxis={**fixed, "range": [height, 0]},
        shapes=diagram.lines,
        annotations=diagram.notes,
    )


def _people(name: str, task: Task, rows: Ints) -> list[str]:
    counts = zip(task.target.classes, task.class_counts(rows), strict=True)
    classes = [f"{text(label)}: {count:,}" for label, count in counts]
    if len(classes) == 2:
        without, events = task.class_counts(rows)
        classes = [f"With the outcome: {events:,}", f"Without: {without:,}"]
    sampling = task.target.observed(rows).sampling
    if sampling.follow_up:
        classes = [f"{text(fate)}: {each.sum():,}" for fate, each in sampling.follow_up.fates.items() if each.any()]
    return [f"<b>{name}: {rows.size:,}</b>", *[f"rows of {sampling.people:,} people"] * sampling.has_repeats, *classes]
