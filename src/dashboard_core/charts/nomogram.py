"""A nomogram, laid out at the width of a page so that no two labels meet."""

from dataclasses import dataclass, field

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import theme
from dashboard_core.charts.lettering import Block, bold, shortened, text, typeset
from dashboard_core.charts.theme import COLOURS, GREY, Spec

WIDTH, SIZE, LEFT, RIGHT = 672, 10.7, 215, 640
TICK, GAP, LONGEST_NAME, WIDEST_LEVEL = 4, 7, 120, 130
READING = (
    "Read each answer's points off the top scale, straight above it. Add them up, and read the risk straight below "
    "that total. A scale that turns back goes on in the line beneath."
)


@dataclass
class _Lane:
    """The labels on one side of a scale, each with its mark's place."""

    labels: list[tuple[float, Block]] = field(default_factory=list)

    @property
    def height(self) -> float:
        return max((block.height + TICK + 1 for _, block in self.labels), default=0)

    def takes(self, x: float, block: Block) -> bool:
        middle = _middle(x, block)
        if is_free := all(
            abs(middle - _middle(at, other)) >= (block.width + other.width) / 2 + GAP for at, other in self.labels
        ):
            self.labels.append((x, block))
        return is_free


def _middle(x: float, block: Block) -> float:
    return min(max(x, LEFT - 36 + block.width / 2), WIDTH - 2 - block.width / 2)


@dataclass
class _Drawing:
    """In pixels from the top left corner."""

    foot: float = GAP
    words: list[Spec] = field(default_factory=list)
    strokes: dict[str, list[tuple[float | None, float | None]]] = field(default_factory=dict)

    def write(self, block: Block, x: float, y: float, align: str = "center") -> None:
        look = {"xanchor": align, "align": align, "yanchor": "middle", "borderpad": 0, "font": {"size": SIZE}}
        self.words.append({"text": block.markup, "x": x, "y": y, "showarrow": False, "borderwidth": 0, **look})

    def stroke(self, colour: str, *ends: tuple[float, float]) -> None:
        self.strokes.setdefault(colour, []).extend([*ends, (None, None)])

    def scale(self, title: Block, kind: str, marks: list[tuple[str, float]]) -> None:
        """Every level is named, on more lines if need be. A number with no room is left out, ends last of all."""
        lanes, is_level = [_Lane(), _Lane()], kind == "level"
        names = shortened([name for name, _ in marks], LONGEST_NAME)
        named = [
            (x, typeset(text(name), SIZE, WIDEST_LEVEL)) for name, (_, x) in zip(names, marks, strict=True) if name
        ]
        if kind == "number":
            for end in (named[0], *named[1:][-1:]):
                if not lanes[1].takes(*end):
                    lanes[0].takes(*end)
            named = named[1:-1]
        for each in named:
            if not any(lane.takes(*each) for lane in (lanes if is_level or kind == "risk" else lanes[:1])) and is_level:
                lanes += [_Lane([each]), _Lane()]
        colour, places = COLOURS[0] if kind in ("number", "level") else GREY, [x for _, x in marks]
        for above, below in zip(lanes[::2], lanes[1::2], strict=True):
            y = self.foot + max(above.height, title.height / 2)
            if title.height:
                self.write(title, 2, y, "left")
            self.stroke(colour, (min(places), y), (max(places), y))
            for side, lane in ((-1, above), (1, below)):
                for x, block in lane.labels:
                    self.stroke(colour, (x, y), (x, y + side * TICK))
                    self.write(block, _middle(x, block), y + side * (TICK + 1 + block.height / 2))
            self.foot, title = y + max(below.height, title.height / 2) + GAP, typeset("", SIZE)
        self.foot += GAP / 2


def draw_nomogram(table: pd.DataFrame) -> go.Figure:
    drawing, is_total = _Drawing(), table["kind"].isin(["total", "risk"])
    longest = is_total.map(table["points"].groupby(is_total).max())
    placed = table.assign(x=LEFT + (RIGHT - LEFT) * table["points"] / longest)
    for cause, section in placed.groupby("cause", sort=False):
        if cause:
            heading = typeset(bold(text(cause)), SIZE, RIGHT)
            drawing.write(heading, 2, drawing.foot + GAP + heading.height / 2, "left")
            drawing.foot += heading.height + 2 * GAP
        for (kind, name, line), rows in section.groupby(["kind", "scale", "line"], sort=False):
            words = text(shortened([name], LONGEST_NAME)[0]) + ", continued" * bool(line)
            title = typeset(words if kind in ("number", "level") else bold(words), SIZE, LEFT - 46)
            drawing.foot += 2 * GAP * (kind == "total" and not cause)
            drawing.scale(title, kind, list(zip(rows["value"], rows["x"], strict=True)))
    lines = [
        {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "line": {"color": colour, "width": 1.2}}
        | dict(zip("xy", map(list, zip(*ends, strict=True)), strict=True))
        for colour, ends in drawing.strokes.items()
    ]
    height, hidden = round(drawing.foot), {"visible": False, "fixedrange": True}
    axes = {"xaxis": {"range": [0, WIDTH], **hidden}, "yaxis": {"range": [height, 0], **hidden}}
    margin = dict.fromkeys("lrtb", 0)
    return theme.figure(lines, height, width=WIDTH, margin=margin, annotations=drawing.words, showlegend=False, **axes)
