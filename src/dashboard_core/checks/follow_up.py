"""People who were followed for less time had less chance to have the event."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.checks.finding import TIME_TO_EVENT, WHENEVER, Choice, Finding
from dashboard_core.checks.subject import Subject, behind, words_of
from dashboard_core.data.cohort import Cohort
from dashboard_core.outcomes.times import days_between, likeliest_start
from dashboard_core.phrases import as_typed
from dashboard_core.spec import MAX_CLASSES
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut

_UNIT = r"(time|t|duration|length|d|days?|weeks?|wks?|m|mos?|months?|y|yrs?|years?)"
_SPAN = r"(follow ?up|fu|surv(ival)?|os|pfs|dfs|rfs|efs|tte|person|observation|censor(ing)?|event|death)"
NAMES_FOLLOW_UP = re.compile(
    rf"(\w+ )?{_SPAN} ?(time )?(in )?{_UNIT}|{_UNIT} (of |in )?{_SPAN}( {_UNIT})?|follow ?up|fu"
    "|futime|pyears?|lenfol|t ?stop"
    rf"|{_UNIT} (at risk|(in|on) (study|trial)|(under )?observ\w+|followed( up)?|alive|survived)"
    rf"|{_UNIT} (to|until) (last |first )?({_SPAN}|contact|recurrence|relapse|progression|outcome)( \w+)*"
)
MAY_NAME_FOLLOW_UP = re.compile(
    rf"\w{{0,4}} ?time( {_UNIT})?|t|days|weeks|months|years|duration|stop|{_SPAN}|{_UNIT} (to|until) .+"
)
END_WORDS = set(words_of("last end exit stop censor censored censoring follow followup fu contact seen event status"))
# An event ends follow-up, so those who had one have the shorter times.
LEAST_SHORTENING = 0.62
UNEQUAL = 0.8
NOT_FOLLOW_UP = Choice("not-follow-up", "It is not follow-up time")


def may_be_follow_up(name: str) -> bool:
    words = " ".join(words_of(name))
    return bool(NAMES_FOLLOW_UP.fullmatch(words) or MAY_NAME_FOLLOW_UP.fullmatch(words))


def time_columns(cohort: Cohort) -> list[str]:
    named = [each.name for each in cohort.columns if each.kind == "number" and may_be_follow_up(each.name)]
    return [name for name in named if cohort.frame[name].nunique() > MAX_CLASSES]


def follow_up_column(subject: Subject) -> str | None:
    """Of the columns named like a time that varies among those with no event, the one that events cut shortest."""
    outcome, screen = subject.outcome, subject.screen
    if outcome.is_cut or outcome.time or not screen.events:
        return None
    # An outcome that was worked out from a time, such as death within a year, has a check of its own.
    allowed_for = behind(subject.cohort, outcome.columns)
    names = time_columns(subject.cohort)
    if allowed_for.intersection(names):
        return None
    shortening = {}
    times = {name: screen.values(name) for name in names} | _times_to_last_dates(subject)
    for name in (name for name in times if not subject.answered(name, NOT_FOLLOW_UP.key)):
        time = times[name].to_numpy(dtype=float, na_value=np.nan)
        known = time >= 0
        event_free = max(screen.events, key=lambda event: np.nansum(time[event]) / event.sum())
        event = screen.events[0] if len(screen.events) == 1 else ~event_free
        if min((event & known).sum(), (~event & known).sum()) < 5:
            continue
        short, long = np.quantile(time[~event & known], [0.05, 0.95])
        area = auc(HeldOut.of(event[known], -time[known])).estimate()
        is_shortened = area.value >= LEAST_SHORTENING and not area.lower <= 0.5
        if short < UNEQUAL * long and (is_shortened or NAMES_FOLLOW_UP.fullmatch(" ".join(words_of(name)))):
            shortening[name] = area.value
    return max(shortening, key=shortening.__getitem__, default=None)


def _times_to_last_dates(subject: Subject) -> dict[str, pd.Series]:
    """The days up to each date that is named like the end of follow-up, unless the outcome is worked out from it."""
    cohort, allowed_for = subject.cohort, behind(subject.cohort, subject.outcome.columns)
    dates = [each.name for each in cohort.columns if each.kind == "date" and each.name not in allowed_for]
    ends = [name for name in dates if END_WORDS.intersection(words_of(name))]
    return {
        end: days_between(cohort, start, end).take(subject.screen.rows)
        for end in ends
        if (start := likeliest_start(cohort, end))
    }


def check(subject: Subject) -> Iterator[Finding]:
    if (name := follow_up_column(subject)) is None:
        return
    if subject.answered(name, WHENEVER.key):
        yield Finding(
            "follow_up",
            name,
            "warning",
            f'People were followed for different lengths of time ("{name}"), and an event was counted whenever it '
            "came. So these are not risks by any stated time, and will not carry to a cohort followed differently.",
        )
    else:
        start = likeliest_start(subject.cohort, name) if subject.cohort.column(name).kind == "date" else None
        options = as_typed("--time", name, *(["--start", start] if start else []), "--horizon", "X")
        seen = f'The time from "{start}" to "{name}"' if start else f'"{name}"'
        yield Finding(
            "follow_up",
            name,
            "question",
            f"{seen} looks like a length of follow-up that differs between people. Someone followed briefly would "
            "count as free of the event just as someone followed for long, so the risks would be for no stated time.",
            (replace(TIME_TO_EVENT, options=options), WHENEVER, NOT_FOLLOW_UP),
        )
