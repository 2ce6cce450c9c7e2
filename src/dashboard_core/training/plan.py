"""From a cohort and a design to tasks. Whatever would stop training is refused here, before any starts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dashboard_core.arrays import Flags, Ints
from dashboard_core.checks import usable
from dashboard_core.checks.design import check_design
from dashboard_core.checks.examining import CHECKS, examine, refuse_open_questions
from dashboard_core.checks.finding import Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.filters import describe, matches
from dashboard_core.data.people import weights_of, with_identifier
from dashboard_core.data.prepare import prepared
from dashboard_core.errors import InputError
from dashboard_core.outcomes.given import given_risks
from dashboard_core.outcomes.splits import fit_to_split
from dashboard_core.outcomes.targets import observe
from dashboard_core.outcomes.task import FlowStep, Split, Target, Task
from dashboard_core.spec import Combination, StudySpec
from dashboard_core.study.study import Study
from dashboard_core.study.versions import versions
from dashboard_core.training.splitting import with_splits


def plan_study(cohort: Cohort, spec: StudySpec) -> Study:
    """The study with its tasks, and no model yet."""
    subjects = subjects_of(cohort, spec)
    found = [examine(subject) for subject in subjects]
    refuse_open_questions([finding for findings in found for finding in findings])
    cohort = subjects[0].cohort
    spec = with_identifier(cohort, spec).changed(reading=cohort.reading, prepare=cohort.steps)
    unsplit = [_with_findings(subject.task, findings) for subject, findings in zip(subjects, found, strict=True)]
    tasks = {
        task.key: task
        for outcome in spec.outcomes
        for task in with_splits(cohort, spec, [each for each in unsplit if each.key.outcome == outcome.name])
    }
    return Study(cohort, spec, tuple(tasks[key] for key in spec.task_keys), versions=versions())


def subjects_of(cohort: Cohort, spec: StudySpec) -> list[Subject]:
    """Each task's rows and predictors. A design with no steps takes the cohort as it has been prepared."""
    cohort = prepared(cohort, spec.prepare or cohort.steps)
    check_design(cohort, spec)
    settled = with_identifier(cohort, spec)
    outcomes = dict.fromkeys(key.outcome for key in spec.task_keys)
    targets = {name: observe(cohort, settled, spec.outcome(name)) for name in outcomes}
    subjects = []
    for key in spec.task_keys:
        rows, flow = eligible_rows(cohort, spec, key, targets[key.outcome])
        if not rows.size:
            reason = next(step.reason for step in flow if not step.remaining)
            raise InputError(f'No row is left to study "{key.outcome}" in; the study needs at least 10. {reason}.')
        predictors, left_out = _predictors(cohort, spec, key)
        task = Task(key, targets[key.outcome], predictors, rows, "given", (Split(rows[:0], rows),), flow)
        subjects.append(Subject(cohort, spec, task, left_out))
    return subjects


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
    yield from ((reason, ~rows) for reason, rows in cohort.dropped)
    for wanted_by, condition in spec.filters(key):
        yield f"Did not meet: {describe(condition)}", matches(cohort, condition, wanted_by)
    yield "Outcome missing", target.labels >= 0
    if column := spec.validation.weight_column:
        yield f"No weight above 0 in {column}", weights_of(cohort, column) > 0
    for name in spec.risk_columns:
        yield f"No value for {name}", ~np.isnan(given_risks(cohort, name, target.classes)[0].sum(axis=1))
    for name in spec.score_columns:
        yield f"No value for {name}", cohort.values(name, "The list of scores").notna().to_numpy()
    if spec.candidates and spec.validation.test_if:
        yield from fit_to_split(cohort, spec.validation.test_if, target)


def _with_findings(task: Task, findings: Sequence[Finding]) -> Task:
    notes, warnings = ([each.message for each in findings if each.severity == kind] for kind in ("note", "warning"))
    return replace(task, notes=tuple(notes), warnings=tuple(warnings), checked_for=tuple(CHECKS.values()))


def _predictors(cohort: Cohort, spec: StudySpec, key: Combination) -> tuple[tuple[str, ...], dict[str, str]]:
    """The predictors, and why other columns that would have been are left out."""
    outcome, entry = spec.outcome(key.outcome), spec.predictor_set(key.predictor_set)
    refused = usable.refused(cohort, spec, outcome)
    derived = [name for name in spec.risk_columns if refused.get(name) == usable.DERIVED]
    _require_usable(cohort, derived, refused, "The list of existing risks")
    _require_usable(cohort, spec.score_columns, refused, "The list of scores")
    if all(candidate.predictors for candidate in spec.candidates):
        return spec.score_columns, {}
    reasons = usable.put_aside(spec, outcome) if entry.columns else usable.left_out(cohort, spec, outcome)
    wanted = dict.fromkeys(entry.columns or (column.name for column in cohort.columns))
    if not (names := tuple(name for name in wanted if name not in reasons)):
        raise InputError(f'No column is left to predict "{outcome.name}" from. Name the predictors yourself.')
    _require_usable(cohort, names, refused, f'The predictor set "{entry.name}"')
    in_a_role = {name for name in refused if refused[name] != usable.DERIVED}
    return names, {name: why for name, why in reasons.items() if name in wanted and name not in in_a_role}


def _require_usable(cohort: Cohort, names: Sequence[str], refused: dict[str, str], wanted_by: str) -> None:
    for name in names:
        cohort.values(name, wanted_by)
        if name in refused:
            raise InputError(f'{wanted_by} holds "{name}", but {refused[name]}. Take it out.')
        if reason := usable.UNUSABLE_KINDS.get(cohort.column(name).kind):
            raise InputError(f'{wanted_by} holds "{name}", but {reason}. Take it out, or correct its kind.')
