"""Every check before training. Each is a function of a subject that yields findings, and a new one joins this list."""

from collections.abc import Iterable, Iterator

from dashboard_core.cache import remembered_for
from dashboard_core.checks import (
    censoring,
    codes,
    follow_up,
    forms,
    gaps,
    missing_codes,
    record_numbers,
    rows,
    scores,
    too_late,
    unknown_outcome,
    weights,
)
from dashboard_core.checks.finding import Finding, OpenQuestionsError
from dashboard_core.checks.subject import Subject
from dashboard_core.data.prepare import in_words

# What changes the outcome or the rows comes first, since it may change what the rest find.
CHECKS = (
    missing_codes,
    unknown_outcome,
    forms,
    follow_up,
    censoring,
    rows,
    weights,
    record_numbers,
    too_late,
    codes,
    gaps,
    scores,
)


def examine(subject: Subject) -> tuple[Finding, ...]:
    spec = subject.spec
    design = spec.model_dump_json(exclude={"title", "candidates", "reference", "matchings", "seed"})
    key = ("findings", subject.task.key, subject.predictors, design, spec.score_columns)
    return remembered_for(subject.cohort, key, lambda: tuple(_findings(subject)))


def refuse_open_questions(findings: Iterable[Finding]) -> None:
    if questions := [each for each in dict.fromkeys(findings) if each.severity == "question"]:
        raise OpenQuestionsError(questions)


def _findings(subject: Subject) -> Iterator[Finding]:
    for each in CHECKS:
        yield from each.check(subject)
    for step in (step for step in subject.cohort.steps if step.answers):
        yield Finding(step.answers, step.name or "", "note", f"In answer to a check: {in_words(step)}")
    for name, reason in subject.left_out.items():
        yield Finding("left_out", name, "note", f'"{name}" was left out: {reason}.')
