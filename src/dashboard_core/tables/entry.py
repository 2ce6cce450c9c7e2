"""How a table is described, and how it is asked of every matching task and class."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views, view_named
from dashboard_core.study.study import Study
from dashboard_core.tables.readable import TASK_COLUMNS
from dashboard_core.tables.tested import weighting

COMMON_OPTIONS = ("models", "class_name")


@dataclass(frozen=True)
class TableEntry:
    """`build(results, **options)` answers for one task and view. `scope` says which views a multiclass task has:

    `views`: each class against the rest, then each "this grade or worse". `classes`: only the former. `task`: all
    classes together. `both`: all together, then the views. A table that `holds_rows` has a line for each person.
    """

    title: str
    build: Callable[..., pd.DataFrame]
    scope: Literal["views", "classes", "task", "both"] = "views"
    holds_rows: bool = False

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.build).parameters)[1:]

    def of(self, results: Results, **options: Any) -> pd.DataFrame:
        """The table for exactly these results, led by the columns that name the task and class."""
        if unknown := [name for name in options if name not in self.options]:
            known = ", ".join((*self.options, *COMMON_OPTIONS))
            raise InputError(f'The table "{self.title}" has no option "{unknown[0]}". Its options are {known}.')
        if self.scope == "task":
            results = Results.of(results.study, results.task, results.models)
        frame = self.build(results, **options)
        names = {**dict(results.task.key), "class": results.view.name if results.view else ""}
        if words := weighting(results.study.spec, results.task.key.outcome):
            names["weighting"] = words
        frame = frame.assign(**{name: value for name, value in names.items() if name not in frame})
        return frame[[*TASK_COLUMNS, *(name for name in frame if name not in TASK_COLUMNS)]]

    def over(self, each: Sequence[Results], **options: Any) -> pd.DataFrame:
        """The tables of several tasks, end to end. Results with no view stand for all those in `scope`."""
        parts = [self.of(viewed, **options) for results in each for viewed in self._viewed(results)]
        return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)

    def _viewed(self, results: Results) -> list[Results]:
        if results.view or self.scope == "task":
            return [results]
        views = class_views(results.task.target, or_worse=self.scope != "classes")
        return [*([results] if self.scope == "both" else []), *map(results.viewing, views)]


def matching_results(
    study: Study,
    outcome: str | None = None,
    predictor_set: str | None = None,
    cohort: str | None = None,
    models: str | Sequence[str] | None = None,
    class_name: str | None = None,
) -> list[Results]:
    """A model or class need only be in one of the matching tasks."""
    tasks = study.find_tasks(outcome, predictor_set, cohort)
    having = [task for task in tasks if view_named(class_views(task.target), class_name)]
    models = [models] if isinstance(models, str) else models
    found = [Results.of(study, task, models, class_name) for task in having or tasks]
    for name in models or ():
        if not any(name in results.models for results in found):
            study.fit(found[0].task, name)  # Raises, with the reason.
    return found
