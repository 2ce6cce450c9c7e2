"""An outcome made from follow-up time, such as death within five years, is not known for those who left before then."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.checks import informative_censoring
from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.follow_up import time_columns
from dashboard_core.checks.subject import Subject, behind, words_of
from dashboard_core.phrases import counted

STATUS_WORDS = set(words_of("status event censor censored death died dead recur recurrence relapse progression"))
LEAST_SHARE = 0.02
# A visit that is due at five years may fall a little before it.
NEARLY = 0.9
ANYWAY = Choice("anyway", "Use them as they are")


def check(subject: Subject) -> Iterator[Finding]:
    cohort, outcome = subject.cohort, subject.outcome
    if outcome.time:
        yield from informative_censoring.check(subject)
        return
    parts = {*outcome.columns, *behind(cohort, outcome.columns)} - {outcome.marker}
    for name in filter(parts.__contains__, time_columns(cohort)):
        rows = _ended_early(subject, name) if name == outcome.column else _left_early(subject, name)
        if rows < LEAST_SHARE * subject.task.rows.size:
            continue
        seen = f'The outcome is made from "{name}", which seems to end early with no event in {counted(rows, "row")}'
        if subject.answered(name, ANYWAY.key):
            yield Finding("censoring", name, "warning", f"{seen}. They were used as they are, which biases the risks.")
        else:
            message = f"{seen}. Their outcome is not known, and dropping them would overstate the risks too. "
            message += 'Define the outcome as "Time to an event", with a status, a time and a horizon.'
            yield Finding("censoring", name, "question", message, (ANYWAY,))


def _left_early(subject: Subject, name: str) -> int:
    """Those who count as free of the event, though they were last seen while others were still having it."""
    time, event = subject.values(name).to_numpy(), subject.labels > 0
    return int(np.sum(~event & (time < NEARLY * np.nanmax(time[event], initial=0))))


def _ended_early(subject: Subject, name: str) -> int:
    """Where the time itself is cut, those short of the cut whom a status column gives no event."""
    outcome = subject.outcome
    cuts = [cut for cut in (outcome.below, outcome.at_least, *outcome.cuts) if cut is not None]
    early = subject.values(name).to_numpy() < max(cuts, default=-np.inf)
    counts = [
        subject.values(column.name)[early].value_counts()
        for column in subject.cohort.columns
        if STATUS_WORDS.intersection(words_of(column.name)) and column.name != name
    ]
    # Which value means no event cannot be told, so the count is of the rarer.
    return int(min((each.sum() - each.max() for each in counts if 0 < len(each) <= 3), default=0))
