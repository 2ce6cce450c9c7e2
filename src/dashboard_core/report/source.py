"""The report's only way to a study's tables and charts, so that nothing about one person gets past it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dashboard_core.cache import remembered_for
from dashboard_core.catalogue import TABLES
from dashboard_core.charts import CHARTS, THINNED
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.explain.importance import METHODS
from dashboard_core.outcomes.task import Task
from dashboard_core.report.content import Report
from dashboard_core.report.privacy import aggregates_only
from dashboard_core.robustness.site_tables import site_columns
from dashboard_core.spec import Combination
from dashboard_core.study.disclosure import identifying_columns, rare_in_training, rare_levels, without_identifiers
from dashboard_core.study.study import Fit, Study
from dashboard_core.tables.rows import checked_thresholds

MOST_TASKS_IN_DETAIL = 4
IF_NOT_PEOPLE = "If its values are not people, train with the person identifier named, or with rows marked independent."
QUICK_IMPORTANCE = tuple(name for name, method in METHODS.items() if not method.slow)


@dataclass(frozen=True)
class Choices:
    """The tasks to report, the columns that define subgroups, and the risks at which people are flagged."""

    outcome: str | None = None
    predictor_set: str | None = None
    cohort: str | None = None
    subgroups: Sequence[str] = ()
    thresholds: Sequence[float] = ()


class ReportSource:
    """`tasks` has the results of each chosen task on which a model finished."""

    def __init__(self, study: Study, choices: Choices) -> None:
        self.hidden = identifying_columns(study)
        self.study = without_identifiers(study, self.hidden)
        self.withholds_design = self.study.spec != study.spec
        self.chosen = self.study.find_tasks(choices.outcome, choices.predictor_set, choices.cohort)
        self.tasks = [Results.of(self.study, task) for task in self.chosen if study.fits_of(task)]
        self.subgroups, self.thresholds = tuple(dict.fromkeys(choices.subgroups)), tuple(choices.thresholds)
        self._known: dict[Hashable, pd.DataFrame] = {}
        if not self.tasks:
            raise InputError("No model has finished, so there is nothing to report. Train the study first.")
        if self.thresholds:
            checked_thresholds(self.thresholds, allow_one=False)
        for name in self.subgroups:
            if study.cohort.column(name).name in self.hidden:
                raise InputError(f'"{name}" could identify people, so a report cannot list its groups. {IF_NOT_PEOPLE}')

    @property
    def in_detail(self) -> bool:
        """Whether the tasks are few enough for each to have all its figures."""
        return len(self.tasks) <= MOST_TASKS_IN_DETAIL

    @property
    def fits(self) -> list[Fit]:
        return [fit for results in self.tasks for fit in results.fits]

    @property
    def has_risks(self) -> bool:
        """False if every model is a score that only ranks people."""
        return any(fit.held_out[0].is_risk for fit in self.fits)

    def name_of(self, results: Results) -> str:
        """What tells this task from the study's others; nothing if it is the only one."""
        tasks = self.study.tasks
        parts = [part for part in Combination.model_fields if len({getattr(task.key, part) for task in tasks}) > 1]
        return " · ".join(getattr(results.task.key, part) for part in parts)

    def titled(self, title: str, results: Results) -> str:
        several_classes = len(results.task.target.classes) > 2
        about = [self.name_of(results), results.view.name if results.view and several_classes else ""]
        return ": ".join(filter(None, [title, " · ".join(filter(None, about))]))

    def table(self, name: str, results: Results, **options: Any) -> pd.DataFrame:
        entry = TABLES[name]
        if entry.holds_rows:
            raise ValueError(f'The table "{name}" has a line for each person, so it cannot go in a report.')
        options = {**self._usual(name), **options}
        key = (name, results.task.key, results.models, results.view, repr(sorted(options.items())))
        if key not in self._known:
            table = aggregates_only(name, entry.over([results], **options), self.hidden, self._rare(results.task))
            if name == "sites" and options["by"] in self.hidden:
                table = table[table["part"] != "site"]
            self._known[key] = table
        return self._known[key]

    def draw(
        self,
        report: Report,
        name: str,
        results: Results,
        table: pd.DataFrame | None = None,
        title: str = "",
        **options: Any,
    ) -> None:
        """Adds a chart of the catalogue, from its own table or a part of it. One with nothing to draw is left out."""
        chart = CHARTS[name]
        table = self.table(chart.table, results, **chart.defaults) if table is None else table
        if len(table):
            drawn = chart.figure(table, self.study, **options)
            report.add_figure(name, self.titled(title or chart.title, results), chart.reading, drawn)

    def every_table(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Each table of the catalogue that has rows and describes no single person, over every task and class."""
        for name, entry in TABLES.items():
            parts = [] if entry.holds_rows else [part for each in self.tasks for part in self._parts(name, each)]
            if parts := [part for part in parts if len(part)]:
                yield name, pd.concat(parts, ignore_index=True)

    def _rare(self, task: Task) -> dict[str, frozenset[str]]:
        """Levels that few people have, in the rows that trained the models or in those analysed."""

        def find() -> dict[str, frozenset[str]]:
            trained, study = rare_in_training(self.study, task), self.study
            return {name: rare_levels(study, name, task.rows) | trained.get(name, set()) for name in task.predictors}

        return remembered_for(self, task.key, find)

    def _parts(self, name: str, results: Results) -> list[pd.DataFrame]:
        if name.startswith("subgroup"):
            return [self.table(name, results, by=column).assign(by=column) for column in self.subgroups]
        if name == "sites":
            return [self.table(name, results, by=column).assign(by=column) for column in site_columns(results.fits)]
        if name == "importance":
            methods = [("permutation",), QUICK_IMPORTANCE] if self.in_detail else [QUICK_IMPORTANCE]
            return [self.table(name, results, methods=each) for each in methods]
        return [self.table(name, results)]

    def _usual(self, name: str) -> dict[str, Any]:
        if "points" in TABLES[name].options:
            return dict(THINNED)
        at = dict.fromkeys(("classification", "instability"), self.thresholds)
        at |= dict.fromkeys(("subgroups", "added_value"), self.thresholds[:1])
        return {"thresholds": at[name]} if at.get(name) else {}


def main_views(results: Results) -> list[Results]:
    """The events that get figures: each cut between ordered grades, or else each class."""
    target = results.task.target
    views = class_views(target)
    if target.ordered:
        views = tuple(view for view in views if view.members[-1] == len(target.classes) - 1)
    return [results.viewing(view) for view in sorted(views, key=lambda view: view.members[0])]


def subgroup_columns(study: Study) -> list[str]:
    hidden = identifying_columns(study)
    return [column.name for column in study.cohort.columns if column.name not in hidden and not column.question]
