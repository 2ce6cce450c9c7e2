"""An outcome that was not known is not the same as no event."""

import re
from collections.abc import Iterator

import pandas as pd

from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.missing_codes import suspect_codes
from dashboard_core.checks.subject import Subject
from dashboard_core.data.cohort import as_levels, number_text
from dashboard_core.outcomes.targets import USUAL_PAIRS
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import Step

NOT_KNOWN = re.compile(
    r"(status |outcome )?(unk(nown)?|u|\?+|dk|n/?[ak]|missing|pending|refused|declined|withdr[ae]wn?( consent)?"
    r"|un(sure|certain|clear|determined|available)|indeterminate|equivocal|inconclusive|ltfu|lost\b.*|transferred\b.*"
    r"|(not|don.?t|do not) (know|known|sure|done|tested|assessed|recorded|available|reported|stated|applicable)"
    r"|no (data|answer|information)|unbekannt|inconnu|desconocido|onbekend)",
    re.IGNORECASE,
)
# With more values than this, a 0 and a 1 are only part of a scale.
MOST_NUMBERS = 4


def check(subject: Subject) -> Iterator[Finding]:
    outcome = subject.outcome
    for name in outcome.columns:
        is_number = subject.cohort.column(name).kind == "number"
        if (
            name in (outcome.marker, outcome.time, outcome.start)
            or outcome.is_cut
            or (is_number and outcome.event != "1")
        ):
            continue
        named: list[object] = [outcome.event, *outcome.classes, *outcome.competing, *outcome.censored]
        named += [part.value for part in outcome.any_of if part.column == name]
        counts = pd.Series(as_levels(subject.values(name))).value_counts(sort=False)
        counts = counts[counts > 0]
        if is_number and len(counts) > MOST_NUMBERS:
            continue
        levels = _doubtful(list(counts.index), {str(each).casefold() for each in named})
        # A usual code for "not known" has a question of its own.
        codes = map(number_text, suspect_codes(subject.cohort.frame[name].to_numpy()) if is_number else ())
        if not (levels := sorted(set(levels) - set(codes))):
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
    pair = next(
        (each for each in (*USUAL_PAIRS, ("alive", "dead"), ("negative", "positive")) if folded > set(each)), None
    )
    return [
        level
        for level in levels
        if level.casefold() not in named and (NOT_KNOWN.fullmatch(level) or (pair and level.casefold() not in pair))
    ]
