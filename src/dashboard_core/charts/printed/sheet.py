"""The page of a printed figure, on which words and axes are placed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from dashboard_core.charts.lettering import Block, bold, is_bold, plain, shortened, text, typeset
from dashboard_core.charts.theme import Spec

EDGE, GAP, TICK = 4, 6, 3
LONGEST_LABEL = 160


@dataclass
class Sheet:
    """What has been placed so far, in pixels from the top left corner."""

    width: int
    size: float
    words: list[Spec] = field(default_factory=list)
    axes: dict[str, Spec] = field(default_factory=dict)

    def block(self, markup: str, room: float = math.inf) -> Block:
        return typeset(markup, self.size, room)

    def blocks(self, labels: Sequence[str], room: float = math.inf) -> list[Block]:
        whole = map(text, shortened([plain(label) for label in labels], LONGEST_LABEL))
        return [self.block(bold(new) if is_bold(old) else new, room) for old, new in zip(labels, whole, strict=True)]

    def write(self, block: Block, x: float, middle: float, align: str = "center", **more: object) -> None:
        if block.height:
            place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xshift": x, "yshift": -middle}
            look = {"xanchor": align, "align": align, "yanchor": "middle", "borderpad": 0, "borderwidth": 0}
            self.words.append({"text": block.markup, "showarrow": False, **place, **look, **more})
