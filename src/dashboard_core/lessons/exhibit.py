"""What a lesson shows, as data: a row of panels, the marks in them, and a scoreboard of numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

# A trace is one of many faint lines. A word and a figure are centred text, small and large.
Curve = Literal["band", "guide", "line", "outline", "trace", "truth", "interval", "point", "corner"]
Shape = Curve | Literal["label", "word", "figure"]
Numbers = dict[str, dict[str, float]]
NO_MODEL = -1

# Each metric's heading, and its format.
HEADINGS = {
    "auc": ("AUC", ".3f"),
    "true_auc": ("True AUC", ".3f"),
    "wins": ("Draws won", ".0f"),
    "win_share": ("Share won", ".0%"),
    "counted": ("People counted", ",.0f"),
    "found": ("Cases found", ",.0f"),
    "false_alarms": ("False alarms", ",.0f"),
    "net_found": ("Net cases", "z,.0f"),
    "true_risk": ("True risk", ".1%"),
    "mean_risk": ("Mean risk", ".1%"),
    "observed": ("Observed", ".1%"),
    "intercept": ("Cal. intercept", "z.2f"),
    "slope": ("Cal. slope", "z.2f"),
    "brier": ("Brier", ".3f"),
    "error": ("Error, points", ".1f"),
    "idi": ("IDI", "z.3f"),
    "flagged": ("Flagged", ",.0f"),
    "net_benefit": ("Net benefit", "z.3f"),
    "accuracy": ("Accuracy", ".1%"),
    "sensitivity": ("Sensitivity", ".1%"),
    "seen": ("Cases seen before", ".0%"),
    "ppv": ("PPV", ".1%"),
    "marker": ("Mean marker", ".1f"),
}


@dataclass(frozen=True)
class Panel:
    """Formats are D3's. An axis with no format has no numbers."""

    title: str
    across: str
    up: str
    across_format: str = "%"
    up_format: str = "%"


@dataclass(frozen=True, eq=False)
class Mark:
    """One line, band or set of points. `model` is a row of the scoreboard, and gives the colour."""

    shape: Shape
    x: ArrayLike
    y: ArrayLike
    model: int = NO_MODEL
    y2: ArrayLike = math.nan
    text: str = ""


@dataclass(frozen=True, eq=False)
class Exhibit:
    """`numbers` maps each model to its metrics. `reading` says what they show; `notes` explain any gaps."""

    panels: dict[Panel, list[Mark]]
    numbers: Numbers
    reading: str = ""
    notes: tuple[str, ...] = ()


def corners(across: tuple[float, float], up: tuple[float, float]) -> Mark:
    """Unseen points that hold a panel's axes still while its curves move."""
    return Mark("corner", across, up)


def table_panel(title: str) -> Panel:
    return Panel(title, "", "", "", "")


def table_marks(rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[str]]) -> list[Mark]:
    """A small table, drawn in a `table_panel`. Its headings take the first row and column."""
    width, depth = len(columns) + 1, len(rows) + 1
    marks = [corners((0, width), (-depth, 0))]
    marks += [Mark("guide", [x, x], [-depth, 0]) for x in range(1, width)]
    marks += [Mark("guide", [0, width], [-y, -y]) for y in range(1, depth)]
    marks += [Mark("word", x + 1.5, -0.5, text=column) for x, column in enumerate(columns)]
    for y, (row, values) in enumerate(zip(rows, cells, strict=True)):
        marks.append(Mark("word", 0.5, -y - 1.5, text=row))
        marks += [Mark("figure", x + 1.5, -y - 1.5, text=value) for x, value in enumerate(values)]
    return marks


def shown(metric: str, value: float) -> str:
    return "–" if math.isnan(value) else format(value, HEADINGS[metric][1]).replace("-", "−")
