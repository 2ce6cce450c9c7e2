"""The calculator for one person."""

import math
from functools import partial

import pandas as pd
import streamlit as st
from pydantic import FiniteFloat

from dashboard_core.charts import screening as charts
from dashboard_core.charts.risk_curves import risk_curves
from dashboard_core.charts.theme import Palette
from dashboard_core.evaluation.views import ClassView
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.calculator import Form, Person, choices, in_words, range_in_words
from dashboard_core.scoring.labels import LABELS_KEY, Labels
from dashboard_core.scoring.uncertainty import no_interval
from dashboard_core.study.model_file import NamedModel
from dashboard_ui.results import show
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.remembered import remembered
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

REST = "answer.rest"
# Streamlit's time grows with the square of the number of fields.
MOST_ASKED = 60
DRIVERS = "How far each answer moves the risk from a typical person's. It describes the model, not causes."


def calculator(named: NamedModel, view: ClassView) -> None:
    form, (asking, result) = Form.of(named), st.columns([3, 2], gap="medium")
    kept = memory.current()
    labels = Labels.of(named, kept.starting(LABELS_KEY))
    with asking:
        inputs, answers = _on_show(form.inputs), {each.name: _answer(each) for each in form.inputs}
        for first in range(0, len(inputs), 3):
            for column, predictor in zip(st.columns(3, vertical_alignment="bottom"), inputs[first:], strict=False):
                with column:
                    _ask(predictor, answers[predictor.name], labels)
        goes_on = kept.get(REST, bool, False)
        bound(st.checkbox, "What I left empty is not known", f"scoring.{REST}", goes_on, partial(kept.set, REST))
        st.button("Clear for the next person", on_click=lambda: kept.update(dict.fromkeys(kept.starting("answer."))))
    empty = [labels.label(name) for name, answer in answers.items() if answer is None]
    with result:
        if len(empty) == len(answers):
            st.info("Answer the questions to see the risk.", icon=":material/info:")
        elif empty and not goes_on:
            st.info(f"{len(empty)} still to answer. If not known, tick the box under the questions.")
        else:
            _show(Person(form, answers), view, named.time_unit or "", empty)


def _on_show(inputs: tuple[Input, ...]) -> tuple[Input, ...]:
    if len(inputs) <= MOST_ASKED:
        return inputs
    parts = {
        f"{first + 1:,} to {min(first + MOST_ASKED, len(inputs)):,}": inputs[first : first + MOST_ASKED]
        for first in range(0, len(inputs), MOST_ASKED)
    }
    return parts[remembered(st.selectbox, "Questions", "questions on show", list(parts), next(iter(parts)))]


def _key(predictor: Input) -> str:
    return f"answer.{'level' if predictor.is_category else 'number'}.{predictor.name}"


def _answer(predictor: Input) -> float | str | None:
    # It is kept in a list, since "not known" is an answer too.
    shape = tuple[str | None] if predictor.is_category else tuple[FiniteFloat | None]
    (answer,) = memory.current().get(_key(predictor), shape, [None])
    is_chosen = predictor.is_binary or predictor.is_category
    return None if is_chosen and answer not in choices(predictor) else answer


def _ask(predictor: Input, answer: float | str | None, labels: Labels) -> None:
    kept, name = memory.current(), _key(predictor)
    label, key = literal(labels.asking(predictor.name)), f"scoring.{name}"

    def save(new: float | str | None) -> None:
        kept.set(name, [new])

    if predictor.is_binary or predictor.is_category:
        how = {"options": choices(predictor), "format_func": in_words, "index": None}
        bound(st.selectbox, label, key, answer, save, placeholder="Choose", **how)
        return
    step = 10.0 ** math.floor(math.log10(predictor.sd / 2)) if predictor.sd else 1.0
    clearable = partial(st.number_input, value=None)
    bound(clearable, label, key, answer, save, step=step, format="%.10g", help=range_in_words(predictor))


def _show(person: Person, view: ClassView, time_unit: str, empty: list[str]) -> None:
    own, typical = person.probabilities(), person.probabilities(typical=True)
    risk, usual = (view.risk(each[None]).item() for each in (own, typical))
    with st.container(border=True, gap=None):
        st.metric(f"Risk: {literal(view.name)}", _risk_words(risk))
        ends = person.interval()
        st.text(f"95% interval: {' to '.join(map(_risk_words, ends))}" if ends else no_interval(person.form.model))
        st.text(f"{count_words(risk)} in 100 people with these answers.")
        st.caption(f"A typical person's is {_risk_words(usual)}. This is an estimate for research, not a diagnosis.")
        if empty:
            more = f" and {len(empty) - MOST_ASKED:,} more" * (len(empty) > MOST_ASKED)
            st.caption(literal(f"Not known, so filled in: {'; '.join(empty[:MOST_ASKED])}{more}."))
    for caution in person.cautions():
        st.warning(literal(caution), icon=":material/warning:")
    if own.size > 2:
        table = pd.DataFrame({"class": person.form.model.classes, "risk": own, "typical": typical})
        show.figure(charts.class_risks(table), table, "class_risks", "Every class", "These add up to 100%.")
    if person.form.model.has_hazards:
        table, reading = person.over_time(), "Only the risk at the horizon was tested on held-out people."
        people = table.set_axis(["time", "This person", "A typical person"], axis=1)
        curves = people.melt("time", var_name="person", value_name="risk").assign(model="", unit=time_unit)
        drawn = risk_curves(curves, Palette()).update_layout(height=300)
        drawn.update_traces(line_dash="dash", selector=1)
        show.figure(drawn, table, "risk_over_time", "Over time", reading)
    drivers = person.drivers(view)
    show.figure(charts.drivers(drivers), drivers, "drivers", "What drives it", DRIVERS)


def count_words(risk: float) -> str:
    """Of 100 people. It goes by the percentage as shown, so that the two never disagree."""
    shown = round(100 * risk, 1)
    return "Fewer than 1" if shown < 1 else "More than 99" if shown > 99 else f"About {100 * risk:.0f}"


def _risk_words(risk: float) -> str:
    return "under 0.1%" if risk < 0.001 else "over 99.9%" if risk > 0.999 else f"{risk:.1%}"
