"""What a check found, and the answers that settle it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from dashboard_core.errors import InputError
from dashboard_core.phrases import as_typed
from dashboard_core.spec import Step

Severity = Literal["question", "warning", "note"]
MOST_QUESTIONS_LISTED = 12


@dataclass(frozen=True)
class Choice:
    """`key` is typed at the prompt and `label` is on the button. A choice that changes the data has a `step`.

    One that needs more than a word has the `options` to type instead.
    """

    key: str
    label: str
    step: Step | None = field(default=None, compare=False)
    options: str = field(default="", compare=False, kw_only=True)


@dataclass(frozen=True)
class Finding:
    """A question stops the work until it is answered. A warning means that results may mislead."""

    check: str
    column: str
    severity: Severity
    message: str
    choices: tuple[Choice, ...] = ()


LEAVE_OUT = Choice("leave-out", "Leave it out")
KEEP = Choice("keep", "Keep it")
IN_TIME = Choice("in-time", "It is known in time")
TOO_LATE = Choice("too-late", "It comes later: leave it out")
TIME_TO_EVENT = Choice("time-to-event", "Predict the risk by a stated time")
WHENEVER = Choice("whenever", "Count an event whenever it came")
WEIGHTS = Choice("weights", "Weight the rows by it")
UNWEIGHTED = Choice("unweighted", "They are weights: do not use them")
# The answers that take a column out of the predictors, each with its reason.
PUTS_ASIDE = {
    LEAVE_OUT.key: "that was the answer to a check",
    TOO_LATE.key: "it is not known at the moment of prediction",
    WHENEVER.key: "it is the length of follow-up",
    UNWEIGHTED.key: "it holds sampling weights, which this study does not use",
}


class OpenQuestionsError(InputError):
    def __init__(self, questions: Sequence[Finding]) -> None:
        asked = [f"{each.message} {how_to_answer(each)}" for each in questions[:MOST_QUESTIONS_LISTED]]
        if more := len(questions) - len(asked):
            asked.append(f"The check command lists {more:,} more.")
        super().__init__("\n".join(asked))


def how_to_answer(finding: Finding) -> str:
    ways = (
        f"{each.options or f'--answer {as_typed(finding.column)} {each.key}'} ({each.label})"
        for each in finding.choices
    )
    return f"Answer with {' or '.join(ways)}." if finding.choices else ""
