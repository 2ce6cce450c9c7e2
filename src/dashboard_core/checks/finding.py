"""What a check found, and the answers that settle it."""

from dataclasses import dataclass
from typing import Literal

from dashboard_core.spec import Step

Severity = Literal["question", "warning", "note"]


@dataclass(frozen=True)
class Choice:
    """`key` is typed at the prompt and `label` is on the button. A choice that changes the data has a `step`."""

    key: str
    label: str
    step: Step | None = None


@dataclass(frozen=True)
class Finding:
    """A question stops the work until it is answered. A warning means that results may mislead."""

    check: str
    column: str
    severity: Severity
    message: str
    choices: tuple[Choice, ...] = ()
