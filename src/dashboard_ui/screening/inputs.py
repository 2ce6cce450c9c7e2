"""What the trial team knows about its records, costs and endpoint."""

from typing import Any, NamedTuple

import streamlit as st

from dashboard_core.api import Endpoint
from dashboard_core.phrases import listed
from dashboard_core.stats.screening import MOST_DRIFT, MOST_RECORDS, USUAL_UPTAKE_DOUBT, Recruitment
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
PREVALENCE = "Among eligible records. If given, it replaces the study's, with sensitivity and specificity unchanged."
UPTAKE = "The share of those invited who come for the test, and join if a case."
CHANCE = "The least chance of the target that you would accept."
DRIFT = "Of the drift measured between settings. At 0, your records are taken to be just like the study's people."
DOUBT = "How far out your guess may be, as a share of it. At 20%, a guess of 25% stands for 17% to 34%."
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
    "drift": Number("Drift allowed for, %", 100.0, 0.0, 100.0 * MOST_DRIFT, 25.0, DRIFT),
    "uptake_doubt": Number("Doubt about uptake, %", 100 * USUAL_UPTAKE_DOUBT, 0.0, 100.0, 5.0, DOUBT),
}
MAIN = {
    "target": "the target",
    "records": "the records",
    "uptake": "the uptake",
    "invite_cost": "the cost of an invitation",
    "test_cost": "the cost of a test",
}

# Where the trial waits for events, which no test finds.
FOR_EVENTS = {
    "target": ("Events wanted", "By the horizon, among everyone enrolled."),
    "prevalence": ("Risk by the horizon, %", PREVALENCE),
    "uptake": ("Uptake, %", "The share of those invited who come and are enrolled."),
    "test_cost": ("Cost of enrolling one", "The first visit of each person who comes."),
}


def recruitment(in_file: int | None = None) -> Recruitment:
    """Until a number of records is entered, it is the number `in_file`."""
    return Recruitment(**{name: number.value for name, number in _numbers(in_file).items()})


def _numbers(in_file: int | None) -> dict[str, Number]:
    return RECRUITMENT | {"records": RECRUITMENT["records"]._replace(example=in_file)} if in_file else RECRUITMENT


def examples(in_file: int | None = None) -> list[str]:
    """Those of the five main numbers that the visitor has neither entered nor taken as their own."""
    kept = memory.current()
    return [name for name in MAIN if kept.get(RECRUITMENT[name].key) is None and not (name == "records" and in_file)]


def examples_in_words(in_file: int | None) -> str:
    return listed(MAIN[name] for name in examples(in_file))


def ask_main(counts_events: bool, in_file: int | None, needs_a_file: bool) -> None:
    """A plan that `needs_a_file` takes its number of records from there, and must not take the example's."""
    numbers, kept = _numbers(in_file), memory.current()
    *columns, last = st.columns(len(MAIN) + 1, vertical_alignment="bottom")
    for column, name in zip(columns, MAIN, strict=True):
        with column:
            numbers[name].ask(*FOR_EVENTS.get(name, ()) * counts_events)
    if needs_a_file and not in_file:
        return
    if left := {numbers[name].key: numbers[name].example for name in examples(in_file)}:
        last.button("Use these numbers", on_click=attempt, args=(kept.update, left), width="stretch")
    elif in_file and numbers["records"].value != in_file:
        about = f"The file has {in_file:,}, and is now taken as a sample of your records."
        forget = (kept.set, numbers["records"].key, None)
        last.button("Use the file's count", on_click=attempt, args=forget, help=about, width="stretch")


def ask_the_rest(held_out_prevalence: float, counts_events: bool) -> None:
    with st.popover("More about the trial", icon=":material/tune:"), st.container(horizontal=True, width=560):
        for name, number in RECRUITMENT.items():
            if name not in MAIN:
                hint = f"As here: {held_out_prevalence:.1%}" if name == "prevalence" else None
                number.ask(*FOR_EVENTS.get(name, ()) * counts_events, placeholder=hint, width=170)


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
