"""External validation: a second file goes through a study's frozen models, and becomes a study of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.people import with_identifier
from dashboard_core.data.read import Source, read_cohort
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.robustness.external_tables import provenance_of
from dashboard_core.robustness.second_file import columns_needed, read_matched, reading_for, target_in, with_columns
from dashboard_core.scoring.flaws import FAR, MISSING, UNREADABLE, UNSEEN, flaws_of
from dashboard_core.spec import Reading, StudySpec
from dashboard_core.study.study import Development, Fit, Predictions, Study
from dashboard_core.study.versions import versions
from dashboard_core.tables.tested import weighting
from dashboard_core.training.plan import eligible_rows, identifier_notes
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
    **which_tasks: str | None,
) -> Study:
    """Nothing is fitted. `which_tasks` may name an outcome, a predictor set and a cohort.

    The result holds the new file, the models and aggregates of the original cohort, but none of its rows. The
    identifier and the weights are those of the study if the file has those columns; an empty name means none.
    """
    tasks = [task for task in study.find_tasks(**which_tasks) if study.fits_of(task)]
    if not tasks:
        raise InputError("The study has no finished model to validate.")
    if prevalence is not None and len({task.key.outcome for task in tasks}) > 1:
        raise InputError("A prevalence is for one outcome, and the study has several. Choose one.")
    reading = reading or reading_for(study, source)
    as_read = read_cohort(source, reading, name)
    given = _with_people(_spec_for(study, as_read), as_read, id_column, independent_rows, weights, prevalence)
    spec = with_identifier(as_read, given)
    tasks, matched, unreadable, notes = _match(study, tasks, source, as_read)
    notes += _overlap(study, as_read, spec) + identifier_notes(given.validation.id_column, spec.validation)
    cohort = with_columns(as_read, study.cohort, matched)
    spec = spec.changed(combinations=[task.key for task in tasks])
    new_tasks = [_task(study, task, cohort, spec, unreadable, notes) for task in tasks]
    fits = [
        _frozen(fit, cohort, new) if fit.candidate else given_fit(cohort, new, fit.name)
        for new in new_tasks
        for fit in study.fits_of(new)
        if fit.developments or fit.name in spec.risk_columns
    ]
    failures = tuple(each for each in study.failures if each.task in spec.combinations)
    external = Study(cohort, spec, tuple(new_tasks), tuple(fits), failures, versions())
    return replace(external, provenance=provenance_of(study, external))


def _spec_for(study: Study, cohort: Cohort) -> StudySpec:
    """Existing risks carry over only if the new file has them."""
    spec = study.spec
    graded = {name: [f"{name}_{task.target.classes[0]}" for task in study.tasks] for name in spec.risk_columns}
    risks = [name for name, firsts in graded.items() if any(each in cohort.frame for each in (name, *firsts))]
    if not (risks or spec.candidates):
        raise InputError(f'The file lacks the risk column "{spec.risk_columns[0]}". Add or rename it.')
    return spec.changed(
        risk_columns=risks,
        reference=None if spec.reference in set(spec.risk_columns) - set(risks) else spec.reference,
        validation=spec.validation.changed(split_column=None),
        reading=cohort.reading,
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


def _match(
    study: Study, tasks: Sequence[Task], source: Source, as_read: Cohort
) -> tuple[list[Task], pd.DataFrame, pd.DataFrame, list[str]]:
    """The tasks whose columns the file has, those columns, their unreadable cells, and why others were left out."""
    found: dict[tuple[str, ...], tuple[pd.DataFrame, pd.DataFrame]] = {}
    kept, refusals = [], {}
    for task in tasks:
        names = tuple(columns_needed(study, task))
        try:
            if names not in found:
                found[names] = read_matched(study.cohort, source, as_read.reading, names, as_read.name)
            kept.append(task)
        except InputError as error:
            refusals[f"Not validated: {', '.join(name for _, name in task.key)}. {error}"] = error
    if not kept:
        raise next(iter(refusals.values()))
    matched, unreadable = (
        pd.DataFrame({name: frame[name] for frame in frames for name in frame})
        for frames in zip(*found.values(), strict=True)
    )
    return kept, matched, unreadable, list(refusals)


def _overlap(study: Study, cohort: Cohort, spec: StudySpec) -> list[str]:
    if cohort.fingerprint == study.cohort.fingerprint:
        return ["This is the very file that trained the models, so these results flatter them."]
    if (person := spec.validation.id_column) and person in study.cohort.frame:
        known = study.cohort.frame[person].dropna().astype("str")
        if both := int(cohort.values(person, "The person identifier").dropna().astype("str").isin(known).sum()):
            return [
                f'{both:,} rows share their "{person}" with the original. If they are the same people, remove them.'
            ]
    return []


def _task(
    study: Study, task: Task, cohort: Cohort, spec: StudySpec, unreadable: pd.DataFrame, notes: Sequence[str]
) -> Task:
    target, outcome = target_in(cohort, spec, study, task), spec.outcome(task.key.outcome)
    if outcome.column and (lost := int(unreadable[outcome.column].sum())):
        raise InputError(
            f'{lost:,} cells of the outcome "{outcome.column}" are not numbers, as they were in the original file. '
            "Recode them, or leave them empty."
        )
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
    return Task(task.key, target, task.predictors, rows, "external", (Split(rows[:0], rows),), flow, own, warnings)


def _flaw_notes(study: Study, task: Task, frame: pd.DataFrame, unreadable: pd.DataFrame) -> Iterator[str]:
    inputs = {each.name: each for fit in study.fits_of(task) if fit.developments for each in fit.model.inputs}
    for name, predictor in inputs.items():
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
