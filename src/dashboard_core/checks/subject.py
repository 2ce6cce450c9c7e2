"""What the checks look at: one task's outcome, rows and predictors, before any split."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from dashboard_core.arrays import Ints
from dashboard_core.checks.alone import Screen
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.prepare import inputs, needed
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Outcome, StudySpec


@dataclass(frozen=True, eq=False)
class Subject:
    """`left_out` says why each column that would have been a predictor is not."""

    cohort: Cohort
    spec: StudySpec
    task: Task
    left_out: dict[str, str]

    @property
    def outcome(self) -> Outcome:
        return self.spec.outcome(self.task.key.outcome)

    @property
    def predictors(self) -> tuple[str, ...]:
        return self.task.predictors

    @property
    def used(self) -> tuple[str, ...]:
        """Every column whose values bear on a result."""
        spec = self.spec
        conditions = [*(each for _, each in spec.filters(self.task.key)), *spec.validation.test_if]
        others = [name for name in spec.risk_columns if name in self.cohort.frame]
        others += [*spec.score_columns, *(each.column for each in conditions)]
        return tuple(dict.fromkeys([*self.outcome.columns, *self.predictors, *others]))

    @property
    def labels(self) -> Ints:
        return self.task.target.labels[self.task.rows]

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.cohort, self.task.target, self.task.rows)

    def values(self, name: str) -> pd.Series:
        return self.cohort.frame[name].take(self.task.rows)

    def answered(self, column: str, choice: str) -> bool:
        return self.spec.answered(column, choice, self.outcome)


def words_of(name: str) -> list[str]:
    """A column's name in lower-case words, however they were joined."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def behind(cohort: Cohort, names: Iterable[str]) -> set[str]:
    """The columns that these were worked out from, at any remove."""
    return {name for step in needed(cohort.steps, names) for name in inputs(step)}
