"""The playground's sliders, and what they give."""

from functools import lru_cache

import streamlit as st

from dashboard_core.lessons.playground import Pretend, Setting, play
from dashboard_ui.lessons import contents, controls, drawing

START = Setting()
SIZES = (50, 100, 200, 500, 1000, 2000, 5000, 10000)
LAST_DRAW = 9999
HOW_TO_READ = (
    "Simulated people. Calibration: solid is the loess estimate with its 95% band, dashed is the truth. "
    "Dots mark the threshold."
)


@st.fragment
def show() -> None:
    with st.container(key="exhibit", gap="xsmall"):
        with st.container(key="controls"):
            drawn = _played(_setting())
        drawing.draw(drawn)
    if drawing.footer(drawn.exhibit, HOW_TO_READ).button("First lesson", type="primary"):
        contents.go_on(contents.PLAYGROUND)
        st.rerun()


@lru_cache(maxsize=256)
def _played(setting: Setting) -> drawing.Drawn:
    """Shared by all visitors: it depends on the sliders alone."""
    return drawing.Drawn.of(play(setting))


def _setting() -> Setting:
    threshold = controls.threshold("threshold", START.threshold)
    prevalence = controls.prevalence(START.prevalence)
    people = st.select_slider("People", SIZES, START.people, key="people", bind="query-params")
    seed = st.number_input("Draw again", 1, LAST_DRAW, START.seed, key="draw", bind="query-params")
    compare = st.toggle("Compare two", True, key="compare", bind="query-params")
    models = [_model("A", ":blue", START.models[0])]
    if compare:
        models.append(_model("B", ":orange", START.models[1]))
    return Setting(tuple(models), prevalence, people, threshold, seed)


def _model(name: str, colour: str, start: Pretend) -> Pretend:
    label, key = f"{colour}[**{name}**]", name.lower()
    auc = controls.auc(f"{label} true AUC", f"auc_{key}", start.auc)
    shift = controls.shift(f"{label} shift", f"shift_{key}", start.shift)
    return Pretend(auc, shift, controls.slope(f"{label} slope", f"slope_{key}", start.slope))
