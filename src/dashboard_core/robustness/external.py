"""External validation: a second file goes through a study's frozen models, and becomes a study of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.checks import informative_censoring
from dashboard_core.checks.subject import Subject
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.people import taken_as_identifier, with_identifier
from dashboard_core.data.prepare import sources
from dashboard_core.data.read import Source, read_cohort
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.phrases import quoted
from dashboard_core.robustness.external_tables import provenance_of, with_final_as_fit
from dashboard_core.robustness.follow_up import competing_warnings, followed_long_enough, with_follow_up_questions
from dashboard_core.robustness.newcomers import REPEATED, only_newcomers, without
from dashboard_core.robustness.second_file import (
    columns_used,
    in_the_studys_terms,
    needs_to_validate,
    not_validated,
    optional_columns,
    target_in,
    use_to_validate,
    with_durations,
)
from dashboard_core.scoring.flaws import FAR, MISSING, UNREADABLE, UNSEEN, flaws_of, unreadable_after
from dashboard_core.scoring.matching.answers import settled
from dashboard_core.scoring.matching.file import SecondFile
from dashboard_core.scoring.matching.opening import NO_ANSWERS, Chosen, open_second
from dashboard_core.scoring.matching.questions import column_questions, value_findings
from dashboard_core.scoring.matching.repeats import copied_rows, identifier_in, repeat_questions
from dashboard_core.scoring.matching.words import matching_in_words
from dashboard_core.spec import Matching, Reading, StudySpec
from dashboard_core.study.needs import inputs_of
from dashboard_core.study.study import Development, Fit, Predictions, Study
from dashboard_core.study.versions import versions
from dashboard_core.tables.tested import weighting
from dashboard_core.training.plan import eligible_rows
from dashboard_core.training.training import given_fit

FLAWS = {
    UNREADABLE: "could not be read, and were filled in",
    UNSEEN: "have a level that the models never saw, and were filled in",
    FAR: "are far outside the range in training. Check the units",
    MISSING: "are missing, far more than in training, and were filled in",
}
# The share of a predictor's values that is worth a note; for missing ones, the rise since training.
NOTABLE = {UNREADABLE: 0.0, UNSEEN: 0.0, FAR: 0.01, MISSING: 0.2}
KEPT_BACK = "This model holds rows of the original cohort, so only its risks for the new people are kept here."


def validate(
    study: Study,
    source: Source,
    name: str = "",
    reading: Reading | None = None,
    *,
    id_column: str | None = None,
    independent_rows: bool = False,
    weights: str | None = None,
    prevalence: float | None = None,
    matching: Chosen = None,
    **which_tasks: str | None,
) -> Study:
    """Nothing is fitted. `which_tasks` may name an outcome, a predictor set and a cohort.

    The result holds the new file, the models and aggregates of the original cohort, but none of its rows. The
    identifier and the weights are those of the study if the file has those columns; an empty name means none.
    """
    file = file_to_validate(study, source, name, matching, Matching(reading=reading or Reading()), **which_tasks)
    return validation_of(study, file, id_column, independent_rows, weights, prevalence, **which_tasks)


def file_to_validate(
    study: Study,
    source: Source,
    name: str = "",
    matching: Chosen = None,
    answers: Matching = NO_ANSWERS,
    **which_tasks: str | None,
) -> SecondFile:
    tasks = _finished(study, which_tasks)
    needs = needs_to_validate(study, tasks, optional_columns(study))
    return open_second(source, needs, use_to_validate(study, tasks), matching, answers, name)


def validation_of(
    study: Study,
    file: SecondFile,
    id_column: str | None = None,
    independent_rows: bool = False,
    weights: str | None = None,
    prevalence: float | None = None,
    **which_tasks: str | None,
) -> Study:
    """It raises `UnmatchedError` while a question about the file is open."""
    study, tasks = with_final_as_fit(with_durations(study)), _finished(study, which_tasks)
    if prevalence is not None and len({task.key.outcome for task in tasks}) > 1:
        raise InputError("A prevalence is for one outcome, and the study has several. Choose one.")
    tasks, file, notes = _possible(study, tasks, file)
    matched = file.whole()
    found = value_findings(file, matched, use_to_validate(study, tasks))
    notes += settled(with_follow_up_questions(study, tasks, file, matched, found))
    raw = read_cohort(file.source, file.layout, file.name)
    cohort = in_the_studys_terms(raw, file, matched, study.cohort)
    given = _with_people(_spec_for(study, cohort, file), cohort, id_column, independent_rows, weights, prevalence)
    person = given.validation.id_column or identifier_in(file)
    copies = copied_rows(raw, person) & cohort.kept
    settled(repeat_questions(file, copies, None, "some people would count twice"))
    cohort = without(cohort, copies & (file.matching.repeats == "drop"), REPEATED)
    cohort, overlap = only_newcomers(study, tasks, file, cohort, person, bool(given.validation.id_column))
    spec = with_identifier(cohort, given).changed(combinations=[task.key for task in tasks])
    notes += overlap
    if (identifier := spec.validation.id_column) and identifier != given.validation.id_column:
        notes.append(taken_as_identifier(identifier))
    unreadable = unreadable_after(file.steps, matched.unreadable, cohort.frame[list(file.needs.names)])
    new_tasks = followed_long_enough(
        [_task(study, task, cohort, spec, pd.DataFrame(unreadable), notes) for task in tasks]
    )
    spec = spec.changed(combinations=[task.key for task in new_tasks])
    if said := matching_in_words(file):
        new_tasks = [replace(task, notes=(" ".join(["To match the study:", *said]), *task.notes)) for task in new_tasks]
    fits = [
        _frozen(fit, cohort, new) if fit.candidate else given_fit(cohort, new, fit.name)
        for new in new_tasks
        for fit in study.fits_of(new)
        if fit.developments or fit.name in spec.risk_columns
    ]
    failures = tuple(each for each in study.failures if each.task in spec.combinations)
    external = Study(cohort, spec, tuple(new_tasks), tuple(fits), failures, versions())
    return replace(external, provenance=provenance_of(study, external))


def _finished(study: Study, which_tasks: Mapping[str, str | None]) -> list[Task]:
    if not (tasks := [task for task in study.find_tasks(**which_tasks) if study.fits_of(task)]):
        raise InputError("The study has no finished model to validate.")
    return tasks


def _possible(study: Study, tasks: Sequence[Task], file: SecondFile) -> tuple[list[Task], SecondFile, list[str]]:
    """The tasks whose columns the file has, the file as they need it, and why any others were left out."""

    def lacking(names: Sequence[str]) -> list[str]:
        return [name for name in sources(file.steps, names) if name in file.absent]

    gaps = {task.key: lacking(columns_used(study, task)) for task in tasks}
    possible = [task for task in tasks if not gaps[task.key]] or list(tasks)
    # A study of existing risks alone has nothing to validate without them.
    optional = [name for name in optional_columns(study) if not lacking([name])]
    optional += study.spec.risk_columns if not (study.spec.candidates or optional) else ()
    file = replace(file, needs=needs_to_validate(study, possible, [n for n in optional if n in study.cohort.frame]))
    settled(column_questions(file))
    notes = [not_validated(task, f"The file lacks {quoted(gaps[task.key])}") for task in tasks if task not in possible]
    return possible, file, notes


def _spec_for(study: Study, cohort: Cohort, file: SecondFile) -> StudySpec:
    """Existing risks carry over only if the new file has them."""
    spec = study.spec
    graded = {name: [f"{name}_{task.target.classes[0]}" for task in study.tasks] for name in spec.risk_columns}
    risks = [name for name, firsts in graded.items() if any(each in cohort.frame for each in (name, *firsts))]
    if not (risks or spec.candidates):
        raise InputError(f'The file lacks the risk column "{spec.risk_columns[0]}". Add or rename it.')
    return spec.changed(
        risk_columns=risks,
        reference=None if spec.reference in set(spec.risk_columns) - set(risks) else spec.reference,
        validation=spec.validation.changed(split_column=None, test_if=()),
        reading=cohort.reading,
        prepare=file.steps,
        matchings=file.to_save.among(spec.matchings),
    )


def _with_people(
    spec: StudySpec,
    cohort: Cohort,
    id_column: str | None,
    independent_rows: bool,
    weights: str | None,
    prevalence: float | None,
) -> StudySpec:
    """A stated prevalence belongs to one sample, so it never carries over."""

    def column(given: str | None, before: str | None) -> str | None:
        return (given or None) if given is not None else before if before in cohort.frame else None

    validation = spec.validation.changed(
        id_column=id_column if independent_rows else column(id_column, spec.validation.id_column),
        independent_rows=independent_rows or (spec.validation.independent_rows and not id_column),
        weight_column=column(weights, spec.validation.weight_column),
    )
    return spec.changed(validation=validation, outcomes=[each.changed(prevalence=prevalence) for each in spec.outcomes])


def _task(
    study: Study, task: Task, cohort: Cohort, spec: StudySpec, unreadable: pd.DataFrame, notes: Sequence[str]
) -> Task:
    target = target_in(cohort, spec, study, task)
    rows, flow = eligible_rows(cohort, spec, task.key, target)
    if not rows.size:
        reason = next(step.reason for step in flow if not step.remaining)
        raise InputError(f'No row of the file is left to validate "{task.key.outcome}" on. {reason}.')
    warnings = (*notes, *_flaw_notes(study, task, cohort.frame.take(rows), unreadable.take(rows)))
    if (before := weighting(study.spec, task.key.outcome)) and not weighting(spec, task.key.outcome):
        warnings += (
            f"The original study was {before}, and this file is not. If it is a weighted or case-control "
            "sample too, validate again with its weights or prevalence.",
        )
    own = ("The outcome was deseasonalised with the new cohort's own seasonal wave.",) if target.season else ()
    warnings += tuple(competing_warnings(task.target.observed(task.rows).follow_up, target.observed(rows).follow_up))
    new = Task(task.key, target, task.predictors, rows, "external", (Split(rows[:0], rows),), flow, own, warnings)
    found = list(informative_censoring.check(Subject(cohort, spec, new, {})))
    more_notes, more = (tuple(each.message for each in found if each.severity == kind) for kind in ("note", "warning"))
    return replace(new, notes=own + more_notes, warnings=warnings + more)


def _flaw_notes(study: Study, task: Task, frame: pd.DataFrame, unreadable: pd.DataFrame) -> Iterator[str]:
    for name, predictor in inputs_of(study, task).items():
        for flaw, rows in flaws_of(predictor, frame[name], unreadable[name].to_numpy()).items():
            if rows.mean() > NOTABLE[flaw] + (predictor.missing_share if flaw == MISSING else 0):
                yield f'{rows.sum():,} of {rows.size:,} values of "{name}" {FLAWS[flaw]}.'


def _frozen(fit: Fit, cohort: Cohort, task: Task) -> Fit:
    model, rows = fit.model, task.rows
    probabilities = model.predict(cohort.frame[[each.name for each in model.inputs]].take(rows))
    if not np.isfinite(probabilities).all():
        raise InputError(f'Some risks from "{fit.name}" are not numbers. Look for extreme values in the predictors.')
    tested = Predictions(rows, task.target.labels[rows], probabilities)
    frozen = Fit(task.key, fit.name, (tested,), fit.candidate, notes=fit.notes, recalibrates=fit.recalibrates)
    if model.holds_rows:
        return replace(frozen, notes=(*fit.notes, KEPT_BACK))
    # The tuning folds' predictions were for the original's people.
    no_one = Predictions(rows[:0], tested.labels[:0], probabilities[:0])
    return replace(frozen, developments=(Development(model, fit.developments[-1].trials, no_one),))
