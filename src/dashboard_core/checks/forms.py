"""REDCap exports an unticked box as 0, even on a form that no one has filled in."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.subject import Subject, words_of
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.filters import matches
from dashboard_core.phrases import counted
from dashboard_core.spec import Filter, Step

# Each way of writing a form's status, from unfilled to complete.
STATUSES = (("0", "1", "2"), ("Incomplete", "Unverified", "Complete"))
CHANCE = 0.01


def is_form_status(cohort: Cohort, name: str) -> bool:
    return _unfilled(cohort, name) is not None


def check(subject: Subject) -> Iterator[Finding]:
    cohort, outcome = subject.cohort, subject.outcome
    if len(subject.task.target.classes) > 2 or outcome.is_cut:
        return
    for name in (column.name for column in cohort.columns):
        if (level := _unfilled(cohort, name)) is None:
            continue
        if level not in as_levels(cohort.frame[name]).categories:
            continue
        condition = Filter(column=name, value=level)
        unfilled, event = matches(cohort, condition)[subject.task.rows], subject.labels == 1
        if unfilled.all() or not unfilled.any() or event[unfilled].any():
            continue
        is_tick_box = any("___" in each or "choice=" in each for each in outcome.columns)
        if not is_tick_box and np.power(1 - event[~unfilled].mean(), unfilled.sum()) > CHANCE:
            continue
        seen = f'"{name}" marks the form as incomplete in {counted(unfilled.sum(), "row")}, and none has the outcome'
        if subject.answered(name, "no-event"):
            yield Finding("unfilled_form", name, "note", f"{seen}. They were confirmed to have had no event.")
        else:
            step = Step(drop=(condition,), answers="unfilled_form")
            yield Finding(
                "unfilled_form",
                name,
                "question",
                f"{seen}. A form that was never filled in is exported as if every box said no. Is their outcome known?",
                (Choice("drop", "Not known: leave these rows out", step), Choice("no-event", "They had no event")),
            )


def _unfilled(cohort: Cohort, name: str) -> str | None:
    """What a column of form statuses says of an unfilled form. A 0 or 1 alone may be a finished treatment."""
    if "complete" not in words_of(name)[-1:]:
        return None
    levels = set(as_levels(cohort.frame[name]).categories)
    return next((each[0] for each in STATUSES if each[2] in levels and levels <= set(each)), None)
