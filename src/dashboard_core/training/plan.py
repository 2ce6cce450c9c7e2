"""From a cohort and a design to tasks. Whatever would stop training is refused here, before any starts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Flags, Ints
from dashboard_core.checks import usable
from dashboard_core.checks.design import check_design
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.filters import describe, matches
from dashboard_core.data.people import weights_of, with_identifier
from dashboard_core.errors import InputError
from dashboard_core.outcomes.given import given_risks
from dashboard_core.outcomes.splits import Splitter, given_split
from dashboard_core.outcomes.targets import observe
from dashboard_core.outcomes.task import FlowStep, Split, Target, Task
from dashboard_core.spec import EVERYONE, Combination, Outcome, PredictorSet, StudySpec, Validation
from dashboard_core.study.study import Study
from dashboard_core.study.versions import versions

FEWEST_IN_A_CLASS = 10
FEWEST_TESTED_FOR_HOLDOUT = 100


def plan_study(cohort: Cohort, spec: StudySpec) -> Study:
    """The study with its tasks, and no model yet."""
    check_design(cohort, spec)
    named, spec = spec.validation.id_column, with_identifier(cohort, spec).changed(reading=cohort.reading)
    tasks = {task.key: task for outcome in spec.outcomes for task in _plan_outcome(cohort, spec, outcome)}
    notes = identifier_notes(named, spec.validation)
    planned = tuple(replace(tasks[key], notes=(*notes, *tasks[key].notes)) for key in spec.task_keys)
    return Study(cohort, spec, planned, versions=versions())


def identifier_notes(named: str | None, validation: Validation) -> list[str]:
    if validation.id_column == named:
        return []
    return [
        f'"{validation.id_column}" names people who have several rows, so it was taken as the person identifier. '
        "If it does not, say so under People and weights, or with --independent-rows."
    ]


def eligible_rows(
    cohort: Cohort, spec: StudySpec, key: Combination, target: Target
) -> tuple[Ints, tuple[FlowStep, ...]]:
    """A task's rows, and the participant flow that leads to them."""
    kept = np.ones(len(cohort), dtype=bool)
    flow = [FlowStep("Rows in the file", 0, len(cohort))]
    for reason, passes in _conditions(cohort, spec, key, target):
        excluded = int(np.sum(kept & ~passes))
        kept &= passes
        flow.append(FlowStep(reason, excluded, int(kept.sum())))
    return np.flatnonzero(kept), tuple(flow)


def _conditions(cohort: Cohort, spec: StudySpec, key: Combination, target: Target) -> Iterator[tuple[str, Flags]]:
    for wanted_by, condition in spec.filters(key):
        yield f"Did not meet: {describe(condition)}", matches(cohort, condition, wanted_by)
    yield "Outcome missing", target.labels >= 0
    if column := spec.validation.weight_column:
        yield f"No weight above 0 in {column}", weights_of(cohort, column) > 0
    for name in spec.risk_columns:
        yield f"No value for {name}", ~np.isnan(given_risks(cohort, name, target.classes)[0].sum(axis=1))


def _plan_outcome(cohort: Cohort, spec: StudySpec, outcome: Outcome) -> list[Task]:
    """Everyone with the outcome is split once and each task takes its part, so that comparisons stay paired."""
    target = observe(cohort, spec, outcome)
    tasks = []
    for key in (key for key in spec.task_keys if key.outcome == outcome.name):
        rows, flow = eligible_rows(cohort, spec, key, target)
        task = Task(key, target, (), rows, "given", (Split(rows[:0], rows),), flow)
        _require(task, rows, FEWEST_IN_A_CLASS if spec.candidates else 1, "")
        tasks.append(task)
    if not tasks or not spec.candidates:
        return tasks
    splitter = Splitter(target, spec.seed)
    splits = _split(cohort, spec, splitter, tasks)
    chosen = {entry.name: entry for task in tasks for entry in [spec.predictor_set(task.key.predictor_set)]}
    predictors = {name: _predictors(cohort, spec, outcome, target, entry) for name, entry in chosen.items()}
    for index, task in enumerate(tasks):
        names, notes, warnings = predictors[task.key.predictor_set]
        tasks[index] = replace(
            task,
            predictors=names,
            notes=notes,
            warnings=warnings,
            method="holdout" if len(splits) == 1 else "cv",
            splits=tuple(_within(split, task.rows) for split in splits),
        )
        _check_splits(tasks[index], spec, splitter)
    return tasks


def _split(cohort: Cohort, spec: StudySpec, splitter: Splitter, tasks: list[Task]) -> tuple[Split, ...]:
    validation = spec.validation
    if validation.split_column:
        used = np.unique(np.concatenate([task.rows for task in tasks]))
        return (given_split(cohort, validation.split_column, used, splitter.target),)
    rows = np.flatnonzero(splitter.target.labels >= 0)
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
        needed = max(validation.tuning_folds, 4)
        _require(task, rows, needed, " in the training rows")
        if validation.tuning_share:
            held = splitter.tuning(rows, validation, index)[0].test
            _require(task, held, 4, " in the validation rows")
    if task.method == "holdout":
        _require(task, task.splits[0].test, 1, " in the test rows")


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
    if len(task.flow) > 2 and not among:
        among = f' for the predictor set "{key.predictor_set}"'
    remedy = "merge that class with a neighbour" if len(classes) > 2 else "a commoner outcome"
    remedy += ", or change the split" if where else ""
    raise InputError(
        f'"{key.outcome}"{among} has {counts[rarest]} {"person" if counts[rarest] == 1 else "people"} {who}{where}; '
        f"the study needs at least {needed}. Choose a larger cohort or {remedy}."
    )


def _predictors(
    cohort: Cohort, spec: StudySpec, outcome: Outcome, target: Target, entry: PredictorSet
) -> tuple[tuple[str, ...], ...]:
    """The predictors, notes on those left out, and warnings about those put in."""
    wanted_by = f'The predictor set "{entry.name}"'
    reasons = {} if entry.columns else usable.left_out(cohort, spec, outcome)
    names = list(dict.fromkeys(entry.columns)) or [each.name for each in cohort.columns if each.name not in reasons]
    if not names:
        raise InputError(f'No column is left to predict "{outcome.name}" from. Name the predictors yourself.')
    refused = usable.refused(spec, outcome)
    for name in names:
        cohort.values(name, wanted_by)
        if name in refused:
            raise InputError(f'{wanted_by} holds "{name}", but {refused[name]}. Take it out.')
        if reason := usable.UNUSABLE_KINDS.get(cohort.column(name).kind):
            raise InputError(f'{wanted_by} holds "{name}", but {reason}. Take it out, or correct its kind.')
    notes = [f'"{name}" was left out: {why}.' for name, why in reasons.items() if name not in refused]
    suspects = usable.giveaways(cohort, outcome, target, names) if entry.columns else {}
    warnings = [
        f'"{name}" is a predictor, although {why}. Check that it is known in time.' for name, why in suspects.items()
    ]
    return tuple(names), tuple(notes), tuple(warnings)
