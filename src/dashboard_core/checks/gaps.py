"""Predictors that few people have."""

from collections.abc import Iterator

from dashboard_core.checks.finding import KEEP, LEAVE_OUT, Finding
from dashboard_core.checks.subject import Subject

WORTH_A_NOTE, WORTH_A_QUESTION = 0.5, 0.9


def check(subject: Subject) -> Iterator[Finding]:
    for name in subject.predictors:
        share = subject.cohort.frame[name].isna().to_numpy()[subject.task.rows].mean()
        seen = f'"{name}" is missing in {min(share, 0.99):.0%} of rows'
        if not WORTH_A_NOTE < share < 1:
            continue
        if share < WORTH_A_QUESTION:
            yield Finding("mostly_missing", name, "note", f"{seen}. Those gaps are filled by imputation.")
        elif subject.answered(name, KEEP.key):
            yield Finding(
                "mostly_missing", name, "warning", f"{seen}, and was kept. Its effect rests on the few others."
            )
        else:
            yield Finding(
                "mostly_missing",
                name,
                "question",
                f"{seen}. It would be filled in for nearly everyone, and its effect would rest on the few who have it.",
                (LEAVE_OUT, KEEP),
            )
