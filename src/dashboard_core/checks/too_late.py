"""Predictors that may not be known until the outcome is."""

from collections.abc import Iterator

from dashboard_core.checks.finding import IN_TIME, TOO_LATE, Finding
from dashboard_core.checks.follow_up import follow_up_column, may_be_follow_up
from dashboard_core.checks.subject import Subject, behind, words_of

LATER_WORDS = set(
    words_of(
        "death died dead deceased alive mortality survived survival outcome endpoint event censored recur recurrence "
        "relapse progression readmitted readmission discharge discharged complication complications stay los postop"
    )
)
# These make it someone else's event, or an earlier one.
EARLIER_WORDS = set(words_of("prior previous prev past history hx baseline pre family father mother parent sibling"))
LEAST_LINK = 0.6
# Nearly three standard errors of an AUC under chance are about this over the root of the rarer class's count.
CHANCE_LINK = 0.8


def check(subject: Subject) -> Iterator[Finding]:
    cohort, outcome, screen = subject.cohort, subject.outcome, subject.screen
    is_by_default = not subject.spec.predictor_set(subject.task.key.predictor_set).columns
    giveaways = {} if is_by_default else screen.giveaways(outcome, list(subject.predictors))
    parts, follow_up = behind(cohort, outcome.columns), follow_up_column(subject)
    for name in subject.predictors:
        choices = () if subject.answered(name, IN_TIME.key) else (TOO_LATE, IN_TIME)
        if name in giveaways:
            yield Finding("too_late", name, "warning", f'"{name}" is a predictor, although {giveaways[name]}.', choices)
        if not choices:
            yield Finding("too_late", name, "note", confirmation(name))
        elif name not in (follow_up, *giveaways) and (reason := _doubt(subject, name, parts)):
            message = (
                f'"{name}" {reason}. Is it known at the moment of prediction? If not, it would flatter the models.'
            )
            yield Finding("too_late", name, "question", message, choices)


def confirmation(name: str) -> str:
    return f'"{name}" was confirmed as known at the moment of prediction.'


def _doubt(subject: Subject, name: str, parts_of_outcome: set[str]) -> str:
    if {name, *behind(subject.cohort, [name])} & parts_of_outcome:
        return "goes into working out the outcome"
    words = {*words_of(name), *words_of(subject.cohort.column(name).label)}
    is_named = words & LATER_WORDS or words_of(name) in (["status"], ["vital", "status"])
    if not ((is_named and not words & EARLIER_WORDS) or may_be_follow_up(name)):
        return ""
    fewest = max(subject.task.class_counts(subject.screen.rows).min(), 1)
    if (strength := subject.screen.strength(name)) < max(LEAST_LINK, 0.5 + CHANCE_LINK / fewest**0.5):
        return ""
    return f"is named like something that comes later, and alone it has an AUC of {strength:.2f}"
