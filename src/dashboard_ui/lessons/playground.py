"""The playground's sliders, and what they give."""

from functools import lru_cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard_core.lessons.exhibit import Exhibit
from dashboard_core.lessons.playground import Pretend, Setting, play
from dashboard_ui.lessons import controls, drawing

START = Setting()
SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10000)
LAST_DRAW = 9999
HOW_TO_READ = (
    "Simulated people. Calibration: solid is the loess estimate with its 95% band, dashed is the truth. "
    "Dots mark the threshold."
)


@st.fragment
def show() -> None:
    exhibit, chart = _played(_setting())
    drawing.draw(chart)
    drawing.explain(exhibit)
    drawing.footer(HOW_TO_READ, exhibit)


@lru_cache(maxsize=256)
def _played(setting: Setting) -> tuple[Exhibit, dict[str, Any]]:
    """Shared by all visitors: it depends on the sliders alone."""
    exhibit = play(setting)
    return exhibit, drawing.packed_chart({0: exhibit})


def _setting() -> Setting:
    top, bottom = controls.row(6), controls.row(6)
    prevalence = controls.prevalence(top[0], START.prevalence)
    people = top[1].select_slider("People", SIZES, START.people, key="people", bind="query-params")
    threshold = controls.threshold(top[2], "threshold", START.threshold)
    seed = bottom[0].number_input("Draw again", 1, LAST_DRAW, START.seed, key="draw", bind="query-params")
    compare = bottom[2].toggle("Compare two", True, key="compare", bind="query-params")
    models = [_model(top[3:], "A", ":blue", START.models[0])]
    if compare:
        models.append(_model(bottom[3:], "B", ":orange", START.models[1]))
    return Setting(tuple(models), prevalence, people, threshold, seed)


def _model(places: list[DeltaGenerator], name: str, colour: str, start: Pretend) -> Pretend:
    label, key = f"{colour}[**{name}**]", name.lower()
    auc = controls.auc(places[0], f"{label} true AUC", f"auc_{key}", start.auc)
    shift = controls.shift(places[1], f"{label} shift", f"shift_{key}", start.shift)
    return Pretend(auc, shift, controls.slope(places[2], f"{label} slope", f"slope_{key}", start.slope))
