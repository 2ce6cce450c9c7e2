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
# Each has the words for what it looks for, which a report's methods quote.
CHECKS = {
    missing_codes: "numbers that stand for missing values",
    unknown_outcome: "unknown outcomes",
    forms: "unfilled forms",
    follow_up: "unequal follow-up",
    censoring: "censoring",
    rows: "repeated people",
    weights: "sampling weights",
    record_numbers: "record numbers among the predictors",
    too_late: "predictors that are known only later",
    codes: "codes taken for amounts",
    gaps: "mostly missing predictors",
    scores: "scores that are not risks",
}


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
