"""From a status and a time to each person's follow-up, and their outcome at the horizon."""

import math
import re

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.filters import level_index
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Target
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import MAX_CLASSES, Outcome
from dashboard_core.stats.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from dashboard_core.stats.over_time import round_time
from dashboard_core.stats.sampling import Sampling

DAYS_IN = {"hours": 1 / 24, "days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
UNIT_WORDS = {"hours": "hours?|hrs", "days": "days?", "weeks": "weeks?|wks", "months": "months?", "years": "years?|yrs"}
YES, NO = ("1", "true", "yes", "y"), ("0", "false", "no", "n")
# Such a column may hold 1 for those who did not have the event.
NAMES_CENSORING = re.compile(r"cens(or|$|[\W_])|cnsr", re.IGNORECASE)
NAMES_DEATH = re.compile(r"(?!.*\b(no|not)\b).*\b(death|dead|died|deceased)\b.*", re.IGNORECASE)
STILL_FOLLOWED_AT_A_FIRST_HORIZON = 0.3
FEWEST_REACHING = 10


def at_horizon(cohort: Cohort, outcome: Outcome, cause: Ints, event_name: str = "") -> Target:
    """`cause` is -1 where the status is missing."""
    assert outcome.horizon is not None
    time = times_of(cohort, outcome)
    missing = np.isnan(time) | (cause < 0)
    follow_up = FollowUp(
        np.where(missing, 0, time), np.where(missing, CENSORED, cause), outcome.horizon, unit_of(cohort, outcome)
    )
    named = event_name if event_name.casefold() not in YES and re.search(r"[^\W\d]", event_name) else "event"
    classes = (f"no {named} by {follow_up.words()}", f"{named} by {follow_up.words()}")
    return Target(classes, np.where(missing, -1, follow_up.event), follow_up=follow_up)


def causes_of(cohort: Cohort, outcome: Outcome, column: str, wanted_by: str) -> tuple[Ints, str]:
    """Each row's cause, or -1, and the level that is the event. Every level must be accounted for."""
    values = as_levels(cohort.values(column, wanted_by).where(cohort.kept)).remove_unused_categories()
    levels = list(values.categories)
    if not 0 < len(levels) <= MAX_CLASSES:
        raise InputError(
            f'The status "{column}" has {len(levels):,} different values. Choose the column that says how follow-up '
            f"ended, which has at most {MAX_CLASSES}."
        )
    event = usual_event(levels, outcome) if outcome.event is None else outcome.event
    if event is None:
        raise InputError(f'The status "{column}" has the levels {quoted(levels)}. Say which of them is the event.')
    causes = {level_index(levels, event, column, wanted_by): EVENT}
    for cause, names in ((COMPETING, outcome.competing), (CENSORED, outcome.censored)):
        for name in names:
            if causes.setdefault(level_index(levels, name, column, wanted_by), cause) != cause:
                raise InputError(f'{wanted_by} gives the level "{name}" of "{column}" two meanings. Keep one.')
    others = [level for index, level in enumerate(levels) if index not in causes]
    if len(others) > (0 if outcome.censored else 1) or any(map(NAMES_DEATH.fullmatch, others)):
        raise InputError(
            f'The status "{column}" also has {quoted(others)}. Say which levels are competing events, after which the '
            "event can no longer happen, and which are censored, meaning only that follow-up ended."
        )
    codes = np.array([*(causes.get(index, CENSORED) for index in range(len(levels))), -1])
    return codes[values.codes], levels[next(iter(causes))]


def usual_event(levels: list[str], outcome: Outcome) -> str | None:
    """1, true or yes, if nothing else is left but 0, false or no. Beside a 2, a 1 may mean either."""
    if NAMES_CENSORING.search(outcome.column or ""):
        return None
    left = [level for level in levels if level not in (*outcome.competing, *outcome.censored)]
    events = [level for level in left if level.casefold() not in NO]
    return events[0] if len(events) == 1 and events[0].casefold() in YES else None


def times_of(cohort: Cohort, outcome: Outcome) -> Floats:
    """NaN where missing, or where the row was dropped."""
    assert outcome.time is not None
    wanted_by = f'The outcome "{outcome.name}"'
    end = cohort.values(outcome.time, wanted_by).where(cohort.kept)
    if outcome.start:
        for name in (outcome.start, outcome.time):
            if cohort.column(name, wanted_by).kind != "date":
                raise InputError(f'Follow-up runs between two dates, but "{name}" was not read as dates. Correct it.')
        days = (
            days_between(cohort, outcome.start, outcome.time).where(cohort.kept).to_numpy(dtype=float, na_value=np.nan)
        )
        time, fault = days / DAYS_IN[unit_of(cohort, outcome)], f'"{outcome.time}" is before "{outcome.start}"'
    elif cohort.column(outcome.time).kind == "number":
        time, fault = end.to_numpy(dtype=float), f'The time "{outcome.time}" is negative'
    elif cohort.column(outcome.time).kind == "date":
        raise InputError(f'"{outcome.time}" holds dates. Also name the date on which follow-up starts.')
    else:
        raise InputError(f'The time "{outcome.time}" was not read as numbers. Correct its kind, or choose another.')
    if (wrong := np.flatnonzero(time < 0)).size:
        raise InputError(
            f"{fault} in {counted(wrong.size, 'row', 'rows')}, the first being row {wrong[0] + 1:,}. Follow-up cannot "
            "end before it starts. Correct the file, or drop those rows under Prepare."
        )
    return time


def with_time(cohort: Cohort, outcome: Outcome, time: str) -> Outcome:
    """The outcome timed by that column, with a round horizon that many reach, and for dates a likely start."""
    start = None
    if cohort.column(time).kind == "date":
        start = outcome.start if outcome.start not in (None, time) else likeliest_start(cohort, time)
        if start is None:
            raise InputError(f'"{time}" holds dates, but the file has no other date for follow-up to start from.')
    timed = outcome.changed(time=time, start=start, horizon=1, time_unit=None, classes=())
    lengths = cohort.frame[time] if start is None else days_between(cohort, start, time)
    usual = float(np.nan_to_num(lengths[cohort.kept].quantile(1 - STILL_FOLLOWED_AT_A_FIRST_HORIZON)))
    unit = "years" if start and usual >= DAYS_IN["years"] else unit_of(cohort, timed)
    return timed.changed(time_unit=unit or None, horizon=round_time(usual / DAYS_IN[unit] if start else usual, unit))


def days_between(cohort: Cohort, start: str, end: str) -> pd.Series:
    return (cohort.values(end) - cohort.values(start)) / pd.Timedelta(days=1)


def likeliest_start(cohort: Cohort, end: str) -> str | None:
    """Of the dates that most often come before the end, the latest: a date of birth comes earlier still."""
    dates = [each.name for each in cohort.columns if each.kind == "date" and each.name != end]
    gaps = {name: days_between(cohort, name, end) for name in dates}
    return max(dates, key=lambda name: (round((gaps[name] >= 0).mean(), 1), -gaps[name].median()), default=None)


def too_few_reach(sampling: Sampling, needed: int = FEWEST_REACHING, where: str = "") -> str:
    """Why the horizon is too late, or nothing. Those who reach it must stand for all who were censored before it."""
    follow_up = sampling.follow_up
    if follow_up is None or not follow_up.censored_early.any():
        return ""
    if (reached := sampling.count(follow_up.reached_horizon)) >= needed:
        return ""
    longest = pd.Series(follow_up.time).groupby(sampling.person).max().nlargest(needed).min()
    step = 10 ** (math.floor(math.log10(longest or 1)) - 1)
    return (
        f"{counted(reached, 'person', 'people')}{where} reached the horizon, {follow_up.words()}, with no event, and "
        f"at least {needed} must. Choose an earlier horizon: few were followed beyond "
        f"{follow_up.words(longest // step * step)}."
    )


def unit_of(cohort: Cohort, outcome: Outcome) -> str:
    """As stated; else days between dates, or what the column's name says. Only between dates does it move a number."""
    if outcome.time_unit or outcome.start or not outcome.time:
        return outcome.time_unit or "days"
    column = cohort.column(outcome.time)
    return unit_named(f"{column.name} {column.label} {column.unit}")


def unit_named(words: str) -> str:
    words = words.casefold()
    units = [unit for unit, pattern in UNIT_WORDS.items() if re.search(f"(?<![a-z])({pattern})(?![a-z])", words)]
    return units[0] if len(units) == 1 else ""
