"""Giving tasks their splits, and refusing those that leave too few people."""

from dataclasses import replace
from typing import Literal

import numpy as np

from dashboard_core.arrays import Ints
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.outcomes.splits import Splitter, given_split, meets_all
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.outcomes.times import FEWEST_REACHING, too_few_reach
from dashboard_core.spec import ALL_PREDICTORS, EVERYONE, StudySpec

FEWEST_IN_A_CLASS = 10
FEWEST_TESTED_FOR_HOLDOUT = 100


def with_splits(cohort: Cohort, spec: StudySpec, tasks: list[Task]) -> list[Task]:
    """Everyone with the outcome is split once and each task takes its part, so that comparisons stay paired."""
    for task in tasks:
        _require_follow_up(task, task.rows, FEWEST_REACHING, "")
        _require(task, task.rows, FEWEST_IN_A_CLASS if spec.candidates else 1, "")
    if not tasks or not spec.candidates:
        return tasks
    splitter = Splitter(tasks[0].target, spec.seed)
    splits = _split(cohort, spec, splitter, tasks)
    method: Literal["holdout", "cv"] = "holdout" if len(splits) == 1 else "cv"
    tasks = [replace(task, method=method, splits=tuple(_within(each, task.rows) for each in splits)) for task in tasks]
    for task in tasks:
        _check_splits(task, spec, splitter)
    return tasks


def _split(cohort: Cohort, spec: StudySpec, splitter: Splitter, tasks: list[Task]) -> tuple[Split, ...]:
    validation = spec.validation
    if validation.split_column:
        used = np.unique(np.concatenate([task.rows for task in tasks]))
        return (given_split(cohort, validation.split_column, used, splitter.target),)
    rows = np.flatnonzero(splitter.target.labels >= 0)
    if validation.test_if:
        is_tested = meets_all(cohort, validation.test_if)[rows]
        return (Split(rows[~is_tested], rows[is_tested]),)
    holdout = splitter.hold_out(rows, validation.test_share)
    fewest_tested = min(task.target.observed(_within(holdout, task.rows).test).people_by_class.min() for task in tasks)
    if validation.method == "holdout" or (validation.method == "auto" and fewest_tested >= FEWEST_TESTED_FOR_HOLDOUT):
        return (holdout,)
    repeats = range(validation.repeats)
    return tuple(split for repeat in repeats for split in splitter.folds(rows, validation.folds, repeat=repeat))


def _within(split: Split, rows: Ints) -> Split:
    return Split(split.train[np.isin(split.train, rows)], split.test[np.isin(split.test, rows)], split.repeat)


def _check_splits(task: Task, spec: StudySpec, splitter: Splitter) -> None:
    validation = spec.validation
    for index, rows in enumerate(task.training_sets):
        needed = max(validation.folds_dealt_for_tuning, 4)
        _require_follow_up(task, rows, needed, " in the training rows")
        _require(task, rows, needed, " in the training rows")
        if validation.tuning_share:
            held = splitter.tuning(rows, validation, index)[0].test
            _require(task, held, 4, " in the validation rows")
    if task.method == "holdout":
        _require_follow_up(task, task.splits[0].test, 4, " in the test rows")
        _require(task, task.splits[0].test, 1, " in the test rows")


def _require_follow_up(task: Task, rows: Ints, needed: int, where: str) -> None:
    if reason := too_few_reach(task.target.observed(rows).sampling, needed, where):
        among = f' in the cohort "{task.key.cohort}"' if task.key.cohort != EVERYONE else ""
        raise InputError(f'"{task.key.outcome}"{among}: {reason}')


def _require(task: Task, rows: Ints, needed: int, where: str) -> None:
    counts = task.target.observed(rows).people_by_class
    rarest = int(np.argmin(counts))
    if counts[rarest] >= needed:
        return
    key, classes = task.key, task.target.classes
    who = (
        f'in the class "{classes[rarest]}"' if len(classes) > 2 else ("without the outcome", "with the outcome")[rarest]
    )
    among = f' in the cohort "{key.cohort}"' if key.cohort != EVERYONE else ""
    if key.predictor_set != ALL_PREDICTORS and len(task.flow) > 2 and not among:
        among = f' for the predictor set "{key.predictor_set}"'
    remedy = "merge that class with a neighbour" if len(classes) > 2 else "a commoner outcome"
    remedy = f"{('an earlier', 'a later')[rarest]} horizon" if task.target.follow_up else remedy
    remedy += ", or change the split" if where else ""
    raise InputError(
        f'"{key.outcome}"{among} has {counts[rarest]} {"person" if counts[rarest] == 1 else "people"} {who}{where}; '
        f"the study needs at least {needed}. Choose a larger cohort or {remedy}."
    )
