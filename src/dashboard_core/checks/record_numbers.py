"""A record number chosen as a predictor. If the file was sorted by outcome, it gives the outcome away."""

from collections.abc import Iterator

from dashboard_core.checks.finding import KEEP, LEAVE_OUT, Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.data.people import is_record_number


def check(subject: Subject) -> Iterator[Finding]:
    for name in subject.predictors:
        if not is_record_number(subject.cohort, name):
            continue
        seen = f'"{name}" is a different whole number on every row, as a record number is'
        if subject.answered(name, KEEP.key):
            yield Finding("record_number", name, "note", f"{seen}. It was confirmed as a measurement.")
        else:
            message = f"{seen}. It says nothing of a new person, and can flatter a model if the file was sorted."
            yield Finding("record_number", name, "question", message, (LEAVE_OUT, KEEP))
