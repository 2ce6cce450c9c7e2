"""Leaving out of a validation the rows that are not new people: copies, and the original cohort's own."""

from collections.abc import Sequence

import numpy as np

from dashboard_core.arrays import Flags, Ints
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.prepare import prepared, sources
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import counted
from dashboard_core.robustness.overlap import NO_ONE, original_rows
from dashboard_core.scoring.matching.answers import Answer, Question, UnmatchedError
from dashboard_core.scoring.matching.file import SecondFile
from dashboard_core.spec import Matching, Step
from dashboard_core.study.needs import inputs_of
from dashboard_core.study.study import Study

REPEATED = "Repeats an earlier row"
TRAINED = "Trained the models"
TESTED = "Already counted in the original study's results"
FLATTERS = "{} of people who trained the models, and kept as you asked. These results flatter the models."
NO_ONE_NEW = (
    "This file has no one who was not in the original study. Those who trained the models were left out, so these "
    "results only repeat the held-out ones, and are no external validation."
)


def without(cohort: Cohort, rows: Flags, reason: str) -> Cohort:
    """As a step, so that a saved study leaves out the same rows."""
    if not (rows := rows & cohort.kept).any():
        return cohort
    return prepared(cohort, (*cohort.steps, Step(drop_rows=tuple((np.flatnonzero(rows) + 1).tolist()), reason=reason)))


def only_newcomers(
    study: Study, tasks: Sequence[Task], file: SecondFile, cohort: Cohort, person: str | None, is_named: bool
) -> tuple[Cohort, list[str]]:
    """The cohort without the original's people, and any warnings. `is_named` says that the design names `person`."""
    predictors = sources(study.cohort.steps, [name for task in tasks for name in inputs_of(study, task)])
    altered = [step.name for step in file.own_steps]
    rows = original_rows(study.cohort.as_read, cohort.as_read, predictors, altered, person)
    trained = _among(rows, [(task, task.training_sets[-1]) for task in tasks]) & cohort.kept
    tested = _among(rows, [(task, task.rows) for task in tasks]) & cohort.kept & ~trained
    warnings = _shared_numbers(study.cohort, cohort, person, rows) if is_named else []
    if file.matching.keep_overlap:
        return cohort, warnings + [FLATTERS.format(counted(int(trained.sum()), "row is", "rows are"))] * bool(
            trained.any()
        )
    if not (trained | tested).any():
        return cohort, warnings
    if (cohort.kept & (rows == NO_ONE)).any():
        found = f"{counted(int((trained | tested).sum()), 'row')} of people in the original cohort"
        return without(without(cohort, trained, TRAINED), tested, TESTED), [f"{found} had to be left out.", *warnings]
    if tested.any():
        return without(cohort, trained, TRAINED), [NO_ONE_NEW]
    keep = Answer("--keep-overlap", "Use them anyway, only to try the steps", change=Matching(keep_overlap=True))
    message = "Everyone in this file trained the models, so it cannot validate them. Give a file of other people."
    raise UnmatchedError([Question("overlap", "", "question", message, (keep,))])


def _among(rows: Ints, groups: Sequence[tuple[Task, Ints]]) -> Flags:
    """Another row of the same person counts too."""
    found = np.zeros(rows.size, bool)
    for task, members in groups:
        person = task.target.everyone.sampling.person
        found |= np.isin(person[rows], person[members])
    return found & (rows != NO_ONE)


def _shared_numbers(original: Cohort, cohort: Cohort, person: str | None, rows: Ints) -> list[str]:
    if person is None or person not in original.frame:
        return []
    known = original.frame[person].dropna().astype("str")
    others = cohort.values(person, "The person identifier")[(rows == NO_ONE) & cohort.kept].dropna().astype("str")
    if not (both := int(others.isin(known).sum())):
        return []
    return [f'{both:,} rows share their "{person}" with the original. If they are the same people, remove them.']
