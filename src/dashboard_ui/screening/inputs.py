"""What the trial team knows about its records, costs and endpoint."""

from typing import Any

import streamlit as st

from dashboard_core.api import Endpoint
from dashboard_core.stats.screening import MOST_RECORDS, Recruitment


def _number(label: str, value: float | None, low: float, high: float | None, step: float, **more: Any) -> Any:
    """`value` is only an example to start from."""
    style = "%d" if isinstance(step, int) else "%.10g"
    more = {"key": f"screening.{label}", "persist_state": "session", **more}
    return st.number_input(label, low, high, value, step, style, **more)


def _share(label: str, value: float | None, low: float = 0.1, high: float = 100.0, **more: Any) -> Any:
    per_cent = _number(f"{label}, %", value, low, high, 1.0, **more)
    return None if per_cent is None else round(per_cent / 100, 10)


def ask_recruitment(held_out_prevalence: float) -> Recruitment:
    with st.container(border=True, gap="xsmall"):
        people, money = st.columns(5), st.columns(5, vertical_alignment="bottom")
    with people[0]:
        target = _number("True cases to enrol", 400, 1, MOST_RECORDS, 50)
    with people[1]:
        records = _number("Records to search", 200_000, 1, MOST_RECORDS, 10_000)
    with people[2]:
        eligible = _share("Eligible", 100.0, help="The share of the records that meet the trial's other criteria.")
    with people[3]:
        about = "Among eligible records. If given, it is taken as known, with sensitivity and specificity unchanged."
        prevalence = _share(
            "Prevalence", None, 0.01, 99.0, placeholder=f"As here: {held_out_prevalence:.1%}", help=about
        )
    with people[4]:
        uptake = _share("Uptake", 25.0, help="The share of those invited who come for the test, and join if a case.")
    costs = []
    for column, (what, value) in zip(
        money, {"an invitation": 2.0, "a test": 40.0, "a participant": 0.0}.items(), strict=False
    ):
        with column:
            costs.append(_number(f"Cost of {what}", value, 0.0, None, 1.0))
    with money[3]:
        chance = _share("Chance wanted", 80.0, 50.0, 99.0, help="The least chance of the target that you would accept.")
    money[4].caption("These start as examples. Enter your own, in any one currency.")
    return Recruitment(records, target, uptake, costs[0], costs[1], costs[2], eligible, prevalence, chance)


def ask_endpoint() -> Endpoint:
    effect = risks = None
    with st.container(horizontal=True):
        kinds = ("Continuous", "Binary")
        kind = st.selectbox("Endpoint", kinds, key="screening.endpoint", persist_state="session", width=150)
        if kind == "Continuous":
            about = "The difference between the arms in true cases, in standard deviations."
            effect = _number("Standardised effect", 0.3, 0.01, 5.0, 0.05, help=about, width=170)
        else:
            arms = {"Risk untreated": 30.0, "Risk treated": 20.0}
            risks = tuple(_share(label, value, high=99.9, width=150) for label, value in arms.items())
        power = _share("Power", 80.0, 50.0, 99.9, width=130)
        alpha = _share("Significance", 5.0, 0.01, 20.0, help="Two-sided.", width=150)
        about = "The effect in people who are not true cases, as a share of the effect in those who are."
        others = _share("Effect in others", 0.0, 0.0, help=about, width=170)
    return Endpoint(effect, risks, power, alpha, others)
