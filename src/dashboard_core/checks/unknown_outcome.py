"""An outcome that was not known is not the same as no event."""

import re
from collections.abc import Iterator

from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.outcomes.targets import USUAL_PAIRS
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import Step

NOT_KNOWN = re.compile(
    r"(status |outcome )?(unk(nown)?|u|\?+|dk|n/?[ak]|missing|pending|refused|declined|withdr[ae]wn?( consent)?"
    r"|un(sure|certain|clear|determined|available)|indeterminate|inconclusive|ltfu|lost( to follow.?up)?"
    r"|(not|don.?t|do not) (know|known|sure|done|tested|assessed|recorded|available|reported|stated|applicable)"
    r"|no (data|answer|information)|unbekannt|inconnu|desconocido|onbekend)",
    re.IGNORECASE,
)


def check(subject: Subject) -> Iterator[Finding]:
    outcome = subject.outcome
    for name in outcome.columns:
        if subject.cohort.column(name).kind != "category" or name == outcome.marker:
            continue
        named = [outcome.event, *outcome.classes, *(part.value for part in outcome.any_of if part.column == name)]
        counts = subject.values(name).value_counts(sort=False)
        counts = counts[counts > 0]
        if not (levels := _doubtful(list(counts.index), {str(each).casefold() for each in named})):
            continue
        seen = f'The outcome "{name}" is {quoted(levels, 5)} in {counted(counts[levels].sum(), "row")}'
        counted_as = "no event" if len(subject.task.target.classes) == 2 else "a class"
        if subject.answered(name, "real"):
            yield Finding("unknown_outcome", name, "note", f"{seen}, which was confirmed to count as {counted_as}.")
        else:
            step = Step(name=name, missing=tuple(levels), answers="unknown_outcome")
            yield Finding(
                "unknown_outcome",
                name,
                "question",
                f"{seen}. Does that mean that it is not known? Counted as {counted_as}, it would make risks too low.",
                (Choice("missing", "Not known: leave these rows out", step), Choice("real", f"Count as {counted_as}")),
            )


def _doubtful(levels: list[str], named: set[str]) -> list[str]:
    """Words for "not known", and whatever stands beside a yes and a no. A level that the design names is meant."""
    folded = {level.casefold() for level in levels}
    pair = next((each for each in USUAL_PAIRS[1:] if folded > set(each)), None)
    return [
        level
        for level in levels
        if level.casefold() not in named and (NOT_KNOWN.fullmatch(level) or (pair and level.casefold() not in pair))
    ]
