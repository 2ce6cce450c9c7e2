"""A list of conditions on columns: a cohort's filters, or the parts of an "any of" outcome."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard_core.data.cohort import Cohort, number_text
from dashboard_core.spec import Filter
from dashboard_ui.design import draft
from dashboard_ui.design.starting_points import filter_for, is_number, levels
from dashboard_ui.widgets.bound import attempt, bound, including

OPERATORS = {
    "=": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "in": "is one of",
    "not in": "is none of",
    "missing": "is missing",
    "not missing": "is recorded",
}
LISTS = ("in", "not in")
UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}


def conditions(
    key: str, given: Sequence[Filter], save: Callable[[list[Filter]], None], least: int = 0, of: Cohort | None = None
) -> None:
    """The columns are those `of` a cohort, or else the visitor's own."""
    cohort = draft.cohort() if of is None else of

    def replace(index: int, *new: Filter) -> None:
        save([*given[:index], *new, *given[index + 1 :]])

    for index, condition in enumerate(given):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            _condition(cohort, f"{key}.{index}", condition, partial(replace, index))
            st.button(
                "Remove",
                key=f"{key}.{index}.remove",
                type="tertiary",
                disabled=len(given) <= least,
                on_click=attempt,
                args=(replace, index),
            )
    bound(
        st.selectbox,
        "Add a condition",
        f"{key}.add",
        None,
        lambda column: save([*given, filter_for(cohort, column)]),
        options=list(cohort.frame),
        index=None,
        placeholder="Add a condition on a column",
        width=300,
        **UNLABELLED,
    )


def _condition(cohort: Cohort, key: str, condition: Filter, save: Callable[[Filter], None]) -> None:
    def change_operator(operator: str) -> None:
        fresh = filter_for(cohort, cohort.column(condition.column).name, operator)
        same_shape = isinstance(fresh.value, tuple) == isinstance(condition.value, tuple)
        keeps_value = same_shape and None not in (fresh.value, condition.value)
        save(condition.changed(operator=operator) if keeps_value else fresh)

    bound(
        st.selectbox,
        "Condition's column",
        f"{key}.column",
        condition.column,
        lambda column: save(filter_for(cohort, column)),
        options=including(list(cohort.frame), condition.column),
        **UNLABELLED,
    )
    how = {"options": list(OPERATORS), "format_func": OPERATORS.get, "width": 150, **UNLABELLED}
    bound(st.selectbox, "Comparison", f"{key}.operator", condition.operator, change_operator, **how)
    if condition.value is None:
        st.space("stretch")
    else:
        _value(cohort, f"{key}.{condition.column}", condition, lambda value: save(condition.changed(value=value)))


def _value(cohort: Cohort, key: str, condition: Filter, save: Callable[[Any], None]) -> None:
    value = condition.value
    found = levels(cohort, condition.column)
    texts = [
        number_text(each) if isinstance(each, float) else each
        for each in (value if isinstance(value, tuple) else (value,))
    ]
    if condition.operator in LISTS:
        how = {"options": including(found, *texts), "accept_new_options": not found, **UNLABELLED}
        bound(st.multiselect, "Values", f"{key}.values", texts, save, **how)
    elif is_number(cohort, condition.column) and isinstance(value, float):
        bound(st.number_input, "Value", f"{key}.number", value, save, format="%g", step=1.0, **UNLABELLED)
    elif found:
        bound(st.selectbox, "Value", f"{key}.level", texts[0], save, options=including(found, *texts), **UNLABELLED)
    else:
        is_date = condition.column in cohort.frame and cohort.column(condition.column).kind == "date"
        hint = "Such as 2024-02-01" if is_date else "As in the file"
        bound(st.text_input, "Value", f"{key}.text", texts[0], save, placeholder=hint, **UNLABELLED)
