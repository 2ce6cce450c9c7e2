"""Forms for the steps that make a column from several."""

import re
from itertools import count
from typing import Any, get_args

import streamlit as st

from dashboard_core.data.prepare.columns import as_text
from dashboard_core.errors import InputError
from dashboard_core.spec import Rule
from dashboard_core.spec.prepare import TimeUnit
from dashboard_ui.prepare.fields import Fields, Filled
from dashboard_ui.widgets.text import literal

HOW_TO_WRITE = """
| To | Write |
|---|---|
| Calculate | `+ - * / ^` and brackets |
| Name a column that has spaces or signs | `[Body weight]` |
| Compare, giving 1 or 0 | `age >= 65`, `sex = "Female"`, `stage in ("III", "IV")`, `seen < "2020-03-01"` |
| Combine | `and`, `or`, `not` |
| Choose | `if(age >= 65, "Older", "Younger")`, `if(is_missing(dose), 0, dose)` |
| Use a function | `exp ln log10 log2 sqrt abs min max round floor logistic year month` |

Whatever depends on a missing value is missing, as is a division by zero.
"""


def formula(form: Fields) -> Filled:
    name = form.name()
    typed = form.text("Formula", "formula", form.given.formula, st.text_area, placeholder="weight / (height / 100) ^ 2")
    with st.expander("How to write a formula", type="compact"):
        st.markdown(HOW_TO_WRITE)
        st.caption("Columns: " + ", ".join(literal(name) for name in form.cohort.frame))
    return {"name": name, "formula": typed} if typed else None


def time_between(form: Fields) -> Filled:
    with st.container(horizontal=True, wrap=False):
        start, end = form.column("From", form.given.start, "date"), form.column("To", form.given.end, "date")
    with st.container(horizontal=True, wrap=False):
        unit = form.choice(
            "Counted in", "unit", {unit: unit.capitalize() for unit in get_args(TimeUnit)}, form.given.unit
        )
        name = form.name()
    return {"name": name, "start": start, "end": end, "unit": unit} if start and end else None


def points(form: Fields) -> Filled:
    name = form.name()
    st.caption("A row gets the points of every item that it meets. If an item is not known, nor is the total.")
    rules = _rules(form, form.given.points, "Item", "Points", "1")
    if rules and (odd := [number for number, rule in enumerate(rules, 1) if isinstance(rule["then"], str)]):
        raise InputError(f"The points of item {odd[0]} must be a number, such as 2 or 0.5.")
    return {"name": name, "points": rules} if rules else None


def if_then(form: Fields) -> Filled:
    name = form.name()
    st.caption("The first rule that a row meets gives its value. If that is not known, the value is missing.")
    rules = _rules(form, form.given.rules, "Rule", "Then the value is", "")
    start = "" if form.given.otherwise is None else as_text(form.given.otherwise)
    rest = form.text("Otherwise the value is", "otherwise", start, placeholder="Missing", width=220)
    return {"name": name, "rules": rules, "otherwise": _value(rest) if rest else None} if rules else None


def _rules(form: Fields, given: tuple[Rule, ...], noun: str, label: str, usual: str) -> list[dict[str, Any]] | None:
    """An empty rule always waits at the end."""
    rules = []
    for index in count():
        when, then = (given[index].when, as_text(given[index].then)) if index < len(given) else ((), usual)
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{noun} {index + 1}**: if a row meets all of these")
            if chosen := form.conditions(f"when.{index}", when):
                rules.append({"when": chosen, "then": _value(form.text(label, f"then.{index}", then, width=220))})
        if not chosen and index >= len(given) and not st.session_state.get(f"{form.key}.when.{index + 1}"):
            break
    return rules if all(rule["then"] != "" for rule in rules) else None


def _value(typed: str) -> float | str:
    return float(typed) if re.fullmatch(r"[-+]?(0|[1-9][0-9]*)?\.?[0-9]+", typed) else typed
