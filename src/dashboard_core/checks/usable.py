"""Which columns make sound predictors."""

import numpy as np
import pandas as pd

from dashboard_core.cache import remembered_for
from dashboard_core.checks import forms
from dashboard_core.checks.alone import Screen
from dashboard_core.checks.finding import PUTS_ASIDE
from dashboard_core.checks.subject import behind
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.people import NAMES_A_PERSON, is_record_number, suspected_identifiers, with_identifier
from dashboard_core.errors import InputError
from dashboard_core.outcomes.splits import marks_a_split
from dashboard_core.outcomes.targets import make_target
from dashboard_core.spec import Outcome, StudySpec

DERIVED = "it is worked out from the outcome"
UNUSABLE_KINDS = {"identifier": "it is an identifier", "text": "it is free text", "date": "it is a date"}


def refused(cohort: Cohort, spec: StudySpec, outcome: Outcome) -> dict[str, str]:
    """Columns that can be no predictor of this outcome, and why."""
    validation = with_identifier(cohort, spec).validation
    roles: dict[str | None, str] = {
        validation.split_column: "it defines the split",
        validation.id_column: "it is the person identifier",
        validation.weight_column: "it holds the sampling weights",
    }
    return {name: role for name, role in roles.items() if name} | from_the_outcome(cohort, outcome)


def from_the_outcome(cohort: Cohort, outcome: Outcome) -> dict[str, str]:
    """Columns that define this outcome or come from it, and how."""
    # The start of follow-up is known in time, and so is an age that is worked out from it.
    later = set(outcome.columns) - {outcome.start}
    derived = {step.name: DERIVED for step in cohort.steps if step.name and behind(cohort, [step.name]) & later}
    if outcome.time:
        derived |= dict.fromkeys(behind(cohort, later), "the time or the status is worked out from it")
    return derived | dict.fromkeys(outcome.columns, "it defines the outcome")


def require_apart_from_outcome(cohort: Cohort, outcome: Outcome, column: str) -> None:
    """For subgroups and sites. When follow-up began is fair to group by."""
    if column != outcome.start and (reason := from_the_outcome(cohort, outcome).get(column)):
        raise InputError(
            f'People cannot be grouped by "{column}", because {reason}. Within such groups, no measure of performance '
            "means anything. Choose something that is known at the moment of prediction."
        )


def put_aside(spec: StudySpec, outcome: Outcome) -> dict[str, str]:
    """Columns that an answer took out of every predictor set."""
    return {
        each.column: reason
        for each in spec.answers
        if (reason := PUTS_ASIDE.get(each.choice)) and spec.answered(each.column, each.choice, outcome)
    }


def left_out(cohort: Cohort, spec: StudySpec, outcome: Outcome) -> dict[str, str]:
    """Why each column that is no predictor by default is left out."""
    key = (outcome, spec.outcomes, spec.validation, spec.risk_columns, spec.score_columns, spec.answers)
    return remembered_for(cohort, ("left out", *key), lambda: _left_out(cohort, spec, outcome))


def _left_out(cohort: Cohort, spec: StudySpec, outcome: Outcome) -> dict[str, str]:
    reasons = {name: "it defines another outcome" for other in spec.outcomes for name in other.columns}
    reasons |= dict.fromkeys([*spec.risk_columns, *spec.score_columns], "it is an existing risk that the study judges")
    reasons |= dict.fromkeys((each.column for each in spec.validation.test_if), "it decides who is tested")
    if not spec.validation.independent_rows:
        named = filter(NAMES_A_PERSON.fullmatch, suspected_identifiers(cohort))
        reasons |= dict.fromkeys(named, "it may be a person identifier")
    reasons |= put_aside(spec, outcome) | refused(cohort, spec, outcome)
    for column in cohort.columns:
        if reason := UNUSABLE_KINDS.get(column.kind) or _no_measurement(cohort, column.name):
            reasons.setdefault(column.name, reason)
    target = make_target(cohort, outcome)
    others = [column.name for column in cohort.columns if column.name not in reasons]
    reasons |= Screen(cohort, target, np.flatnonzero(target.labels >= 0)).giveaways(outcome, others)
    return {column.name: reasons[column.name] for column in cohort.columns if column.name in reasons}


def _no_measurement(cohort: Cohort, name: str) -> str | None:
    distinct = pd.Series(cohort.frame[name][cohort.kept].unique()).dropna()
    if len(distinct) == 1 and cohort.frame[name][cohort.kept].hasnans:
        return "it has one value and is otherwise blank. If a blank means no, make a rule for that under Prepare"
    if len(distinct) < 2:
        return "it is the same for everyone" if len(distinct) else "it is empty"
    if len(distinct) <= 3 and marks_a_split(distinct):
        return "it marks training and test rows"
    if forms.is_form_status(cohort, name):
        return "it says whether a form was filled in"
    return "it is a record number" if is_record_number(cohort, name) else None
