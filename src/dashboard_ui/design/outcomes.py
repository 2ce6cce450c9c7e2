"""What to predict."""

import math
import re
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from dashboard_core.data.cohort import number_text
from dashboard_core.errors import InputError
from dashboard_core.outcomes.targets import make_target
from dashboard_core.outcomes.task import Target
from dashboard_core.phrases import counted
from dashboard_core.spec import MAX_CLASSES, Outcome, StudySpec
from dashboard_core.stats.over_time import round_time
from dashboard_ui import workspace
from dashboard_ui.design import draft, edits, follow_up
from dashboard_ui.design.conditions import conditions
from dashboard_ui.design.starting_points import (
    RULES,
    as_time_to_event,
    levels,
    name_for,
    outcome_for,
    rule_of,
    rules_for,
)
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal


def show() -> None:
    if workspace.current().draft is None:
        options = draft.columns("number", "category")
        how = {"options": options, "index": None, "placeholder": "Choose the column to predict", "width": 400}
        bound(st.selectbox, "Outcome column", "design.first_outcome", None, _begin_design, **how)
        return
    index = draft.choose_entry("outcomes", "outcome")
    outcome = draft.spec().outcomes[index]
    _definition(index, outcome)
    _counts(outcome)
    title = "Name, marker and more horizons" if outcome.time else "Name, season, marker and more outcomes"
    with st.expander(title, type="compact", key="design.outcomes.more"):
        _rare_options(index, outcome)
        new, add = outcome, ""
        if outcome.horizon:
            earliest = min(each.horizon or math.inf for each in draft.spec().outcomes)
            new = outcome.changed(horizon=round_time(0.9 * earliest, outcome.time_unit or ""))
            add = "Add another horizon or outcome"
        draft.add_or_remove("outcomes", index, "outcome", {**new.model_dump(), "name": name_for(new)}, add)


def _begin_design(column: str) -> None:
    cohort = draft.cohort()
    spec = StudySpec.checked(outcomes=[outcome_for(cohort, column)], reading=cohort.reading, prepare=cohort.steps)
    workspace.current().set_draft(spec)


def _replace(index: int, new: Outcome) -> None:
    outcomes = draft.spec().outcomes
    old = outcomes[index]
    # A name of the user's own stays, unless it would now mislead, as "HbA1c at least 5.7%" would with a cut of 6.5.
    is_stale = old.column != new.column or bool((_rule_words(old) - _rule_words(new)) & _words(old.name))
    made = old.name if is_stale else name_for(old)
    name = edits.following_name(outcomes, index, made, name_for(new))
    draft.edit(edits.with_entry, "outcomes", index, {**new.model_dump(), "name": name})


def _words(name: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", name.casefold()))


def _rule_words(outcome: Outcome) -> set[str]:
    if outcome.any_of:
        return _words(f"{outcome.horizon:g}") if outcome.horizon else set()
    return _words(name_for(outcome))


def _definition(index: int, outcome: Outcome) -> None:
    cohort, key = draft.cohort(), f"design.outcomes.{index}"
    column = outcome.column or outcome.any_of[0].column
    rule = rule_of(cohort, outcome)

    def change(field: str, value: Any) -> None:
        _replace(index, outcome.changed(**{field: value}))

    def change_rule(new_rule: str) -> None:
        name = cohort.column(column).name
        fresh = as_time_to_event(cohort, outcome) if new_rule == "time" else outcome_for(cohort, name, new_rule)
        kept = "season_column" if fresh.is_cut else "marker"
        _replace(index, fresh.changed(**{kept: getattr(outcome, kept)}))

    def change_column(new: str) -> None:
        if outcome.time and new != outcome.time and 0 < len(levels(cohort, new)) <= MAX_CLASSES:
            _replace(index, outcome.changed(column=new, event=None, competing=(), censored=()))
        else:
            _replace(index, outcome_for(cohort, new))

    with st.container(horizontal=True):
        if outcome.column:
            options = including(draft.columns("number", "category"), column)
            label = "Status column" if outcome.time else "Outcome column"
            bound(st.selectbox, label, f"{key}.column", column, change_column, options=options)
        how = {"options": including(rules_for(cohort, column), rule), "format_func": RULES.get, "width": 260}
        bound(st.selectbox, "Defined as", f"{key}.rule", rule, change_rule, **how)
        save = partial(change, rule)
        if rule == "event":
            how = {"options": including(levels(cohort, column), outcome.event), "placeholder": "Which is the event?"}
            bound(st.selectbox, "Event level", f"{key}.{column}.event", _event(outcome), save, index=None, **how)
        elif rule == "classes":
            how = {"options": including(levels(cohort, column), *outcome.classes), "select_all": False, "wrap": True}
            how["placeholder"] = "No order. For grades, pick every level in turn"
            bound(st.multiselect, "Order, best to worst", f"{key}.{column}.order", [*outcome.classes], save, **how)
        elif rule == "cuts":
            _cuts(index, outcome)
        elif rule == "time" and outcome.column:
            follow_up.status(key, outcome, partial(_replace, index))
        elif not outcome.any_of:
            bound(st.number_input, "Value", f"{key}.{rule}", getattr(outcome, rule), save, format="%g", step=1.0)
    if outcome.any_of:
        conditions(f"{key}.any_of", outcome.any_of, partial(change, "any_of"), least=1)
    if outcome.time:
        follow_up.timing(key, outcome, partial(_replace, index))


def _cuts(index: int, outcome: Outcome) -> None:
    def change_cuts(text: str) -> None:
        cuts = sorted(edits.listed_numbers(text))
        if len(cuts) < 2:
            raise InputError('Grades need at least two cuts. For one, choose "Below a value" or "At least a value".')
        _replace(index, outcome.changed(cuts=cuts, classes=outcome.classes if len(cuts) == len(outcome.cuts) else ()))

    part = draft.Part.at("outcomes", index)
    bound(st.text_input, "Cut at", part.key("cuts"), ", ".join(map(number_text, outcome.cuts)), change_cuts)
    part.choice("worse", "Worse values are", {"lower": "Lower", "higher": "Higher"}, width=140)


def _target(outcome: Outcome) -> Target:
    return workspace.current().memo(("target", outcome), lambda: make_target(draft.cohort(), outcome))


def _event(outcome: Outcome) -> str | None:
    """The level that counts as the event, whether the user named it or it has its usual meaning."""
    if outcome.event is not None:
        return outcome.event
    try:
        return _target(outcome).classes[1]
    except InputError:
        return None


def _counts(outcome: Outcome) -> None:
    try:
        target = _target(outcome)
    except InputError as error:
        st.warning(literal(error), icon=":material/help:")
        return
    if target.follow_up:
        follow_up.summary(outcome, target)
        return
    missing, *counts = np.bincount(target.labels + 1, minlength=len(target.classes) + 1)
    missing -= np.count_nonzero(~draft.cohort().kept)
    known = max(sum(counts), 1)
    if len(counts) == 2:
        line = f"**{counts[1]:,}** of {counted(sum(counts), 'row')} have the outcome (**{counts[1] / known:.1%}**)."
    else:
        shares = zip(target.classes, counts, strict=True)
        line = " · ".join(f"{literal(name)}: **{count:,}** ({count / known:.1%})" for name, count in shares) + "."
    st.markdown(line + (f" {counted(missing, 'row')} without an outcome will be left out." if missing else ""))


def _rare_options(index: int, outcome: Outcome) -> None:
    part = draft.Part.at("outcomes", index)
    with st.container(horizontal=True):
        draft.name_entry("outcomes", index, "Outcome's name")
        if outcome.is_cut:
            tip = "A date or month column. A yearly wave is fitted to the measurement and taken out before the cut."
            part.optional("season_column", "Take out the season, by", draft.columns(), help=tip)
        else:
            tip = (
                "A measurement whose mean among those flagged is drawn on the Consensus page. It is never a predictor."
            )
            part.optional("marker", "Marker", draft.columns("number"), help=tip)
    if outcome.cuts:
        bound(
            st.text_input,
            "Names of the grades, best to worst",
            part.key("grade_names"),
            ", ".join(outcome.classes),
            lambda text: part.set(classes=edits.listed(text)),
            placeholder=f"{len(outcome.cuts) + 1} names with commas between them",
        )
