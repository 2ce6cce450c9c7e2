"""How a chart is described: the table behind it, how it is drawn, and how to read it."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.catalogue import TABLES
from dashboard_core.charts.theme import Palette, nothing_to_draw
from dashboard_core.evaluation.results import Results
from dashboard_core.study.study import Study

Options = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    """`draw(table, palette, **options)` is a pure function of the table named, built with `defaults` for its options.

    A chart `by_class` needs one class of a multiclass outcome. One `across_tasks` can show several tasks at once.
    """

    title: str
    reading: str
    table: str
    draw: Callable[..., go.Figure]
    defaults: Mapping[str, Any] = field(default_factory=dict)
    by_class: bool = True
    across_tasks: bool = False
    if_empty: str = "There is nothing to draw for these models."

    def split(self, options: Options) -> tuple[Options, Options]:
        """The table's options, and the drawing's."""
        own = tuple(inspect.signature(self.draw).parameters)[2:]
        for_table = {name: value for name, value in options.items() if name not in own}
        return {**self.defaults, **for_table}, {name: value for name, value in options.items() if name in own}

    def numbers(self, results: Results, **options: Any) -> pd.DataFrame:
        if "model" in options and options["model"] is not None:
            results = results.only(results.study.fit(results.task, options["model"]).name)
        class_name = results.event_view.name if self.by_class else None
        table = TABLES[self.table].of(results, **self.split(options)[0])
        return table if class_name is None else table[table["class"] == class_name].reset_index(drop=True)

    def figure(self, table: pd.DataFrame, study: Study, **options: Any) -> go.Figure:
        if table.empty:
            return nothing_to_draw(self.if_empty)
        return self.draw(
            table, Palette(study.model_names), **self.split({"horizon": _horizon(table, study), **options})[1]
        )

    def of(self, results: Results, **options: Any) -> go.Figure:
        return self.figure(self.numbers(results, **options), results.study, **options)


def _horizon(table: pd.DataFrame, study: Study) -> str:
    """Such as "5 years", for a drawing that takes a `horizon`: a figure is often read without its caption."""
    outcomes = set(table.get("outcome", ()))
    found = {
        task.target.follow_up.words() for task in study.tasks if task.key.outcome in outcomes and task.target.follow_up
    }
    return found.pop() if len(found) == 1 else ""
