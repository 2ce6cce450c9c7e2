"""What a report is made of. Every format is written from the same blocks, and treats their words as plain text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts.printed import printed
from dashboard_core.tables.readable import MARKER_GAP, MARKERS, as_shown

# The tallest figure that leaves room for its caption on an A4 page, at 96 pixels an inch.
TALLEST_FIGURE = 860
NARROW_LINE = 34
SHORT_TABLE = 11
MOST_COLUMNS_ON_A_PAGE = 8
LEFT_TO_AUTHOR = "Left to the author"

_NUMBER = r"[-−]?\d[\d,.]*(e[+-]\d+)?%?"
_ESTIMATE = re.compile(rf"{_NUMBER}( \({_NUMBER} to {_NUMBER}\))?[{MARKERS}{MARKER_GAP}]*")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """`lead` opens it in bold. An `author` paragraph is a gap that the run cannot fill."""

    text: str
    lead: str = ""
    style: Literal["plain", "bullet", "warning", "author", "code"] = "plain"

    @property
    def is_narrow(self) -> bool:
        """Whether its lines are short enough to print in columns."""
        lengths = [len(line) for line in self.text.splitlines()]
        return sum(length > NARROW_LINE for length in lengths) <= len(lengths) / 10


Paragraphs = Iterator[Paragraph]


def gap(words: str) -> Paragraph:
    return Paragraph(f"[Author: describe {words}]", style="author")


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` are all text. `name` is that of the catalogue's table behind it, if there is one."""

    name: str
    label: str
    title: str
    cells: pd.DataFrame
    notes: tuple[str, ...] = ()

    @property
    def is_short(self) -> bool:
        """Whether it should stay on one page."""
        return len(self.cells) <= SHORT_TABLE


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    label: str
    title: str
    reading: str
    drawn: go.Figure

    @property
    def file_name(self) -> str:
        return f"{self.label.lower().replace(' ', '_')}_{self.name}"

    @property
    def caption(self) -> str:
        return f"{self.label}. {self.title}"

    @property
    def shrink(self) -> float:
        """The scale at which it fits on a printed page."""
        return min(TALLEST_FIGURE / self.drawn.layout.height, 1.0)


Block = Heading | Paragraph | Table | Figure


@dataclass
class Report:
    """Tables and figures are numbered as they are added, after `prefix`: "S" in the supplement."""

    title: str
    subtitle: str
    blocks: list[Block] = field(default_factory=list)
    prefix: str = ""
    _counts: Counter[str] = field(default_factory=Counter)

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]

    def add(self, *blocks: Block) -> None:
        self.blocks += blocks

    def add_table(self, name: str, title: str, long: pd.DataFrame, without: Sequence[str] = (), note: str = "") -> None:
        """A long table in its reader's form. A metric that has no value is left out, and so is a table of none."""
        if {"metric", "estimate"} <= set(long):
            long = long[long["metric"].isin(long.loc[long["estimate"].notna(), "metric"])]
        if len(long):
            shown = as_shown(long, without)
            self.add_cells(name, title, shown.cells, *filter(None, [note, *shown.notes]))

    def add_cells(self, name: str, title: str, cells: pd.DataFrame, *notes: str) -> None:
        self.add(Table(name, self._label("Table"), title, cells, notes))

    def add_figure(self, name: str, title: str, reading: str, drawn: go.Figure) -> None:
        self.add(Figure(name, self._label("Figure"), title, reading, printed(drawn)))

    def _label(self, kind: str) -> str:
        series = f"{kind} {self.prefix}"
        self._counts[series] += 1
        return f"{series}{self._counts[series]}"


def unbroken(cell: str) -> str:
    """An interval may drop to the next line, but never breaks in the middle, nor between a number and its sign."""
    if _ESTIMATE.fullmatch(cell):
        value, space, interval = re.sub(r"(?<!e)-", "−", cell).partition(" ")
        return value + space + interval.replace(" ", "\u00a0")
    return cell.replace("(95% CI)", "(95%\u00a0CI)")
