"""The report's only way to a study's tables and charts, so that nothing about one person gets past it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.cache import remembered_for
from dashboard_core.catalogue import TABLES
from dashboard_core.charts import CHARTS, THINNED
from dashboard_core.data.groups import usual_bands
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.explain.importance import METHODS
from dashboard_core.outcomes.task import Task
from dashboard_core.report.choices import Choices, with_conventions
from dashboard_core.report.content import Report
from dashboard_core.report.privacy import aggregates_only
from dashboard_core.robustness.external_tables import is_validation_of
from dashboard_core.robustness.site_tables import site_columns
from dashboard_core.robustness.subgroups import groups_of
from dashboard_core.spec import Combination
from dashboard_core.study.disclosure import identifying_columns, rare_in_training, rare_levels, without_identifiers
from dashboard_core.study.study import Fit, Study
from dashboard_core.tables.classification import usual_threshold
from dashboard_core.tables.rows import checked_thresholds

MOST_TASKS_IN_DETAIL = 4
IF_NOT_PEOPLE = "If its values are not people, train with the person identifier named, or with rows marked independent."
# A validation would only repeat what its development says of these.
OF_THE_MODELS = (
    "importance",
    "odds_ratios",
    "hazard_ratios",
    "box_tidwell",
    "points",
    "points_risk",
    "boruta",
    "tuners",
    "trials",
    "generations",
)
# How many of the thresholds each of these tables takes: all, or the first.
AT_THRESHOLDS = {"classification": None, "instability": None, "subgroups": 1, "added_value": 1}
QUICK_IMPORTANCE = tuple(name for name, method in METHODS.items() if not method.slow)


class ReportSource:
    """`tasks` has the results of each chosen task on which a model finished.

    Each of the study's `validations` is a source too, with this one as its `development`. Its `label` names its file.
    """

    def __init__(
        self,
        study: Study,
        choices: Choices,
        validations: Sequence[Study] = (),
        development: "ReportSource | None" = None,
        label: str = "",
    ) -> None:
        self.choices, self.development, self.label = choices, development, label
        self.hidden = identifying_columns(study)
        safe = without_identifiers(study, self.hidden)
        self.study: Study = with_conventions(safe, choices, development.study if development else None)
        self.withholds_design = safe.spec != study.spec
        self.subgroups, self.thresholds = tuple(dict.fromkeys(choices.subgroups)), tuple(choices.thresholds)
        self._known: dict[Hashable, pd.DataFrame] = {}
        if development:
            self.chosen = tuple(task for task in self.study.tasks if development.has(task))
            self.subgroups = tuple(name for name in self.subgroups if name in set(study.cohort.frame) - self.hidden)
        else:
            self.chosen = self.study.find_tasks(choices.outcome, choices.predictor_set, choices.cohort)
        self.tasks = [Results.of(self.study, task) for task in self.chosen if study.fits_of(task)]
        if not development:
            self._check()
        self.validations = self._sources_of(study, validations)

    def _check(self) -> None:
        if not self.tasks:
            raise InputError("No model has finished, so there is nothing to report. Train the study first.")
        if self.thresholds:
            checked_thresholds(self.thresholds, allow_one=False)
        for name in self.subgroups:
            if self.study.cohort.column(name).name in self.hidden:
                raise InputError(f'"{name}" could identify people, so a report cannot list its groups. {IF_NOT_PEOPLE}')
            for results in self.tasks:
                groups_of(results, name, self.bands(name, results))

    def _sources_of(self, study: Study, validations: Sequence[Study]) -> list["ReportSource"]:
        """One that has none of the chosen tasks is left out."""
        sources, names = [], Counter[str]()
        for each in validations:
            name = each.cohort.name or "a second file"
            if not is_validation_of(each, study):
                raise InputError(
                    f"The study of {name} is not an external validation of these models, so they cannot share a "
                    "report. Give the study that trained the models, with validations that were made from it."
                )
            names[name] += 1
            label = name + f" ({names[name]})" * (names[name] > 1)
            sources.append(ReportSource(each, self.choices, development=self, label=label))
        return [source for source in sources if source.tasks]

    @property
    def cohorts(self) -> list["ReportSource"]:
        """This, then each validation."""
        return [self, *self.validations]

    def has(self, task: Task) -> bool:
        return any(each.key == task.key for each in self.chosen)

    def own(self, results: Results) -> Results:
        """This study's results for another's task and class."""
        task = self.study.task(**dict(results.task.key))
        return Results.of(self.study, task, class_name=results.view.name if results.view else None)

    def flagged_at(self, results: Results) -> tuple[float, ...]:
        """A validation keeps its development's thresholds, which are part of what it tests."""
        if self.development and not self.thresholds:
            return self.development.flagged_at(self.development.own(results))
        return self.thresholds or tuple(dict.fromkeys((usual_threshold(results), 0.5)))

    def bands(self, column: str, results: Results) -> Sequence[float] | None:
        """Where a column of subgroups is cut. A validation has the development's cuts, so that the groups compare."""
        if cuts := dict(self.choices.bands).get(column):
            return cuts
        if self.development and self.study.cohort.column(column).kind == "number":
            return self.development.bands(column, self.development.own(results))
        return usual_bands(self.study.cohort.values(column).take(results.rows))

    @property
    def in_detail(self) -> bool:
        """Whether the tasks are few enough for each to have all its figures."""
        return len((self.development or self).tasks) <= MOST_TASKS_IN_DETAIL

    @property
    def fits(self) -> list[Fit]:
        return [fit for results in self.tasks for fit in results.fits]

    @property
    def has_risks(self) -> bool:
        """False if every model is a score that only ranks people."""
        return any(fit.held_out[0].is_risk for fit in self.fits)

    def name_of(self, results: Results) -> str:
        """What tells this task from the study's others; nothing if it is the only one."""
        tasks = (self.development or self).study.tasks
        parts = [part for part in Combination.model_fields if len({getattr(task.key, part) for task in tasks}) > 1]
        return " · ".join(getattr(results.task.key, part) for part in parts)

    def titled(self, title: str, results: Results) -> str:
        several_classes = len(results.task.target.classes) > 2
        about = [self.label, self.name_of(results), results.view.name if results.view and several_classes else ""]
        return ": ".join(filter(None, [title, " · ".join(filter(None, about))]))

    def table(self, name: str, results: Results, **options: Any) -> pd.DataFrame:
        entry = TABLES[name]
        if entry.holds_rows:
            raise ValueError(f'The table "{name}" has a line for each person, so it cannot go in a report.')
        options = {**self._usual(name, results), **options}
        if name.startswith("subgroup"):
            options["bands"] = self.bands(options["by"], results)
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
        """Each table of the catalogue that has rows and describes no single person, over every task and class.

        With validations, a first column names each line's file.
        """
        for name in (name for name, entry in TABLES.items() if not entry.holds_rows):
            parts = [(each, part) for each in self.cohorts for task in each.tasks for part in each._parts(name, task)]
            if parts := [(each, part) for each, part in parts if len(part)]:
                table = pd.concat([part for _, part in parts], ignore_index=True)
                if self.validations:
                    files = [each.label or each.study.cohort.name for each, _ in parts]
                    table.insert(0, "file", np.repeat(files, [len(part) for _, part in parts]))
                yield name, table

    def _rare(self, task: Task) -> dict[str, frozenset[str]]:
        """Levels that few people have, in the rows that trained the models or in those analysed."""

        def find() -> dict[str, frozenset[str]]:
            trained, study = rare_in_training(self.study, task), self.study
            return {name: rare_levels(study, name, task.rows) | trained.get(name, set()) for name in task.predictors}

        return remembered_for(self, task.key, find)

    def _parts(self, name: str, results: Results) -> list[pd.DataFrame]:
        if self.development and name in OF_THE_MODELS:
            return []
        if self.development and name in AT_THRESHOLDS and not results.view:
            return [
                part for view in class_views(results.task.target) for part in self._parts(name, results.viewing(view))
            ]
        if name.startswith("subgroup"):
            return [self.table(name, results, by=column).assign(by=column) for column in self.subgroups]
        if name == "sites":
            return [self.table(name, results, by=column).assign(by=column) for column in site_columns(results.fits)]
        if name in ("effects", "chi_squared"):
            final = self.study.final(results.task)
            return [self.table(name, results.only(final.source))] if final else []
        if name == "importance":
            methods = [("permutation",), QUICK_IMPORTANCE] if self.in_detail else [QUICK_IMPORTANCE]
            return [self.table(name, results, methods=each) for each in methods]
        return [self.table(name, results)]

    def _usual(self, name: str, results: Results) -> dict[str, Any]:
        if "points" in TABLES[name].options:
            return dict(THINNED)
        if name not in AT_THRESHOLDS or not (self.thresholds or (self.development and results.view)):
            return {}
        return {"thresholds": self.flagged_at(results)[: AT_THRESHOLDS[name]]}


def main_views(results: Results) -> list[Results]:
    """The events that get figures: each cut between ordered grades, or else each class."""
    target = results.task.target
    views = class_views(target)
    if target.ordered:
        views = tuple(view for view in views if view.members[-1] == len(target.classes) - 1)
    return [results.viewing(view) for view in sorted(views, key=lambda view: view.members[0])]
