"""What a new outcome or condition starts as, before the user adjusts it. Each is valid, and shown with its counts."""

from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.checks.alone import Screen
from dashboard_core.checks.censoring import STATUS_WORDS
from dashboard_core.checks.follow_up import time_columns
from dashboard_core.checks.subject import words_of
from dashboard_core.data.cohort import Cohort, as_levels
from dashboard_core.data.filters import describe
from dashboard_core.errors import InputError
from dashboard_core.outcomes.targets import default_name, make_target
from dashboard_core.outcomes.times import with_time
from dashboard_core.spec import MAX_CLASSES, Filter, Outcome

MOST_LEVELS_LISTED = 1_000
RULES = {
    "event": "One level is the event",
    "classes": "Each level is a class or grade",
    "below": "Below a value",
    "at_least": "At least a value",
    "cuts": "Grades, cut at several values",
    "time": "Time to an event",
    "any_of": "Any of several conditions",
}


def levels(cohort: Cohort, column: str | None) -> list[str]:
    """A category's levels, or a number's values where they are few. Nothing for a column that the cohort lacks."""
    if column is None or column not in cohort.frame:
        return []
    values = cohort.frame[column]
    most = MOST_LEVELS_LISTED if cohort.column(column).kind == "category" else MAX_CLASSES
    return list(as_levels(values).categories) if values.nunique() <= most else []


def is_number(cohort: Cohort, column: str | None) -> bool:
    return column is not None and column in cohort.frame and cohort.column(column).kind == "number"


def rules_for(cohort: Cohort, column: str | None) -> list[str]:
    count = len(levels(cohort, column))
    measured = is_number(cohort, column) and count != 2
    suits = {"event": count > 0, "classes": 2 < count <= MAX_CLASSES, "any_of": True}
    suits["time"] = 0 < count <= MAX_CLASSES or (measured and bool(_likeliest_status(cohort)))
    return [rule for rule in RULES if suits.get(rule, measured)]


def rule_of(cohort: Cohort, outcome: Outcome) -> str:
    for rule in ("time", "any_of", "cuts", "below", "at_least", "event"):
        if getattr(outcome, rule) not in (None, ()):
            return rule
    return "classes" if "classes" in rules_for(cohort, outcome.column) else "event"


def outcome_for(cohort: Cohort, column: str, rule: str | None = None) -> Outcome:
    """A two-level column names no event: 0/1 and yes/no have their usual meaning, and the user must name any other."""
    rules = rules_for(cohort, column)
    if rule not in rules:
        rule = next((each for each in ("classes", "event", "below") if each in rules), "event")
    found, values = levels(cohort, column), cohort.frame[column]
    fields: dict[str, Any] = {"column": column}
    if rule == "any_of":
        fields = {"any_of": [filter_for(cohort, column)]}
    elif rule == "cuts":
        fields["cuts"] = sorted({_round_quantile(values, share) for share in (0, 1 / 3, 2 / 3, 1)})
        fields["cuts"] = fields["cuts"][1:3] if len(fields["cuts"]) == 4 else fields["cuts"][-2:]
    elif rule in ("below", "at_least"):
        fields[rule] = _round_quantile(values, 0.25 if rule == "below" else 0.75)
    elif rule == "event" and len(found) > 2:
        fields["event"] = found[-1]
    outcome = Outcome.checked(name=column, **fields)
    return outcome.changed(name=name_for(outcome))


def as_time_to_event(cohort: Cohort, outcome: Outcome) -> Outcome:
    """The outcome's column is the status, or if it is a measurement the time. The other is the likeliest column."""
    column = outcome.column
    if column and not 0 < len(levels(cohort, column)) <= MAX_CLASSES:
        return with_time(cohort, Outcome(name=outcome.name, column=_likeliest_status(cohort)), column)
    status = Outcome(
        name=outcome.name, column=column, any_of=outcome.any_of, event=outcome.event, marker=outcome.marker
    )
    return with_time(cohort, status, _likeliest_time(cohort, status))


def _likeliest_status(cohort: Cohort) -> str | None:
    names = [each.name for each in cohort.columns if each.kind in ("number", "category")]
    named = [name for name in names if STATUS_WORDS.intersection(words_of(name))]
    return next((name for name in (*named, *names) if 1 < len(levels(cohort, name)) <= MAX_CLASSES), None)


def _likeliest_time(cohort: Cohort, status: Outcome) -> str:
    """Of the columns named like a time, the one that goes most with the status; else the last date, or any number."""
    dates = [each.name for each in cohort.columns if each.kind == "date"]
    if not (names := time_columns(cohort)) and len(dates) > 1:
        return max(
            dates, key=lambda name: (cohort.frame[name].count() / len(cohort) > 0.9, cohort.frame[name].median())
        )
    numbers = [each.name for each in cohort.columns if each.kind == "number" and each.name not in status.columns]
    if not (names := [name for name in names or numbers if name in numbers]):
        raise InputError("Time to an event needs a column with the length of follow-up, or two columns of dates.")
    target = make_target(cohort, status.changed(event=levels(cohort, status.column)[-1]) if status.column else status)
    return max(names, key=Screen(cohort, target, np.arange(len(cohort))).strength)


def name_for(outcome: Outcome) -> str:
    rule = {field: getattr(outcome, field) for field in ("event", "below", "at_least", "cuts", "horizon", "time_unit")}
    return default_name(outcome.column or " or ".join(map(describe, outcome.any_of))[:400], **rule)


def filter_for(cohort: Cohort, column: str, operator: str | None = None) -> Filter:
    found = levels(cohort, column)
    operator = operator or ("=" if found else "<" if is_number(cohort, column) else "not missing")
    value: Any = None
    if operator not in ("missing", "not missing"):
        if is_number(cohort, column):
            value = float(found[-1]) if found else _round_quantile(cohort.frame[column], 0.5)
        else:
            value = found[-1] if found else ""
    return Filter.checked(column=column, operator=operator, value=(value,) if operator in ("in", "not in") else value)


def _round_quantile(values: pd.Series, share: float) -> float:
    return float(f"{values.quantile(share):.3g}") if values.notna().any() else 0.0
