"""What the trial team knows about its records, costs and endpoint."""

from typing import Any, NamedTuple

import streamlit as st

from dashboard_core.api import Endpoint
from dashboard_core.stats.screening import MOST_RECORDS, Recruitment
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.remembered import recalled, remembered, remembered_value
from dashboard_ui.workspace import memory

PLAN = "plan."


class Number(NamedTuple):
    """A label that ends in % is of a share."""

    label: str
    example: float | None
    low: float
    high: float | None
    step: float = 1.0
    about: str | None = None

    @property
    def key(self) -> str:
        return PLAN + self.label

    @property
    def value(self) -> Any:
        value = recalled(self.key, self.example, self.low, self.high)
        return round(value / 100, 10) if value is not None and self.label.endswith("%") else value

    def ask(self, label: str = "", about: str = "", **look: Any) -> Any:
        """Other words for it leave it the same number."""
        style = "%d" if isinstance(self.step, int) else "%.10g"
        how = {
            "min_value": self.low,
            "max_value": self.high,
            "step": self.step,
            "format": style,
            "help": about or self.about,
        }
        remembered_value(st.number_input, label or self.label, self.key, self.example, **how, **look)
        return self.value


ELIGIBLE = "The share of the records that meet the trial's other criteria."
PREVALENCE = "Among eligible records. If given, it is taken as known, with sensitivity and specificity unchanged."
UPTAKE = "The share of those invited who come for the test, and join if a case."
CHANCE = "The least chance of the target that you would accept."
RECRUITMENT = {
    "target": Number("True cases to enrol", 400, 1, MOST_RECORDS, 50),
    "records": Number("Records to search", 200_000, 1, MOST_RECORDS, 10_000),
    "eligible": Number("Eligible, %", 100.0, 0.1, 100.0, about=ELIGIBLE),
    "prevalence": Number("Prevalence, %", None, 0.01, 99.0, about=PREVALENCE),
    "uptake": Number("Uptake, %", 25.0, 0.1, 100.0, about=UPTAKE),
    "invite_cost": Number("Cost of an invitation", 2.0, 0.0, None),
    "test_cost": Number("Cost of a test", 40.0, 0.0, None),
    "participant_cost": Number("Cost of a participant", 0.0, 0.0, None),
    "chance": Number("Chance wanted, %", 80.0, 50.0, 99.0, about=CHANCE),
}

# Where the trial waits for events, which no test finds.
FOR_EVENTS = {
    "target": ("Events wanted", "By the horizon, among everyone enrolled."),
    "prevalence": ("Risk by the horizon, %", PREVALENCE),
    "uptake": ("Uptake, %", "The share of those invited who come and are enrolled."),
    "test_cost": ("Cost of enrolling one", "The first visit of each person who comes."),
}


def recruitment() -> Recruitment:
    return Recruitment(**{name: number.value for name, number in RECRUITMENT.items()})


def is_example() -> bool:
    """Whether the visitor has entered none of the numbers, nor taken them as their own."""
    return not memory.current().starting(*(number.key for number in RECRUITMENT.values()))


def ask_recruitment(held_out_prevalence: float, counts_events: bool) -> Recruitment:
    with st.container(border=True, gap="xsmall"):
        *columns, last = *st.columns(5), *st.columns(5, vertical_alignment="bottom")
    for column, (name, number) in zip(columns, RECRUITMENT.items(), strict=True):
        with column:
            words = FOR_EVENTS.get(name, ()) if counts_events else ()
            number.ask(*words, placeholder=f"As here: {held_out_prevalence:.1%}" if name == "prevalence" else None)
    if is_example():
        examples = {number.key: number.example for number in RECRUITMENT.values()}
        last.button("Use these numbers", on_click=attempt, args=(memory.current().update, examples), width="stretch")
    else:
        last.caption("Any that you have not changed are examples. Costs are in any one currency.")
    return recruitment()


def ask_endpoint(counts_events: bool) -> Endpoint:
    effect = risks = hazard_ratio = None
    with st.container(horizontal=True):
        kinds = ("Continuous", "Binary")
        if counts_events:
            hazard_ratio = Number("Hazard ratio", 0.75, 0.05, 0.99, 0.05, "Treated against untreated.").ask(width=170)
        elif remembered(st.selectbox, "Endpoint", PLAN + "endpoint", kinds, kinds[0], width=150) == "Continuous":
            about = "The difference between the arms in true cases, in standard deviations."
            effect = Number("Standardised effect", 0.3, 0.01, 5.0, 0.05, about).ask(width=170)
        else:
            arms = {"Risk untreated, %": 30.0, "Risk treated, %": 20.0}
            risks = tuple(Number(label, value, 0.1, 99.9).ask(width=150) for label, value in arms.items())
        power = Number("Power, %", 80.0, 50.0, 99.9).ask(width=130)
        alpha = Number("Significance, %", 5.0, 0.01, 20.0, about="Two-sided.").ask(width=150)
        about = "The effect in people who are not true cases, as a share of the effect in those who are."
        others = 0 if counts_events else Number("Effect in others, %", 0.0, 0.0, 100.0, about=about).ask(width=170)
    return Endpoint(effect, risks, power, alpha, others, hazard_ratio)
