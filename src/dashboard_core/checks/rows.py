"""Rows that are not each a different person. They are kept together unasked, since that is always safe."""

from collections.abc import Iterator

from dashboard_core.checks.finding import Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.data.people import find_identifier, taken_as_identifier
from dashboard_core.phrases import counted


def check(subject: Subject) -> Iterator[Finding]:
    sampling, column = subject.task.target.observed(subject.task.rows).sampling, subject.spec.validation.id_column
    if column or not sampling.has_repeats:
        return
    if found := find_identifier(subject.cohort):
        yield Finding("repeated_people", found, "note", taken_as_identifier(found))
    else:
        yield Finding(
            "copied_rows",
            "",
            "warning",
            f"{counted(subject.task.rows.size - sampling.people, 'row')} are exact copies of another, far more than "
            "chance would give. Copies count as one person and stay on one side of every split. They still count in "
            "the share with the outcome, so if they were added to balance the classes, use the original file.",
        )
