"""The same distortions and the repair, on a model from the open study or from the real sample."""

from functools import lru_cache

import streamlit as st

from dashboard_core import api
from dashboard_core.lessons.real import Halves, choices, spoil_and_mend
from dashboard_core.samples.catalogue import sample
from dashboard_ui import workspace
from dashboard_ui.lessons import controls, drawing

SAMPLE_MODEL = "Logistic regression · HbA1c at least 5.7% · NHANES sample"
Sliders = tuple[float, float, float, bool]


def show() -> None:
    mine = workspace.current()
    study = mine.study
    own = mine.memo("lessons.choices", lambda: choices(study)) if study else {}
    name = st.selectbox("Model", [*own, SAMPLE_MODEL], key="lessons.model", label_visibility="collapsed")
    halves = mine.memo(("lessons.halves", name), own[name].halves) if name in own else _sample_halves()
    with st.container(key="exhibit", gap="xsmall"):
        with st.container(key="controls"):
            sliders = (
                controls.shift("Shift", "shift", 1.0),
                controls.slope("Slope", "slope", 2.0),
                controls.threshold("cut", halves.prevalence),
                st.toggle("Repair by recalibrating", key="repair", bind="query-params"),
            )
        # What comes from a visitor's own study is remembered nowhere but in their workspace.
        drawn = _drawn(halves, sliders) if name in own else _sample_drawn(sliders)
        drawing.draw(drawn)
    source = "Numbers therefore differ from your study's." if name in own else "Data: NHANES 2017-2018, CDC/NCHS."
    drawing.footer(
        drawn.exhibit,
        f"The plots show {halves.judged.event.size:,} held-out people, and the repair is learnt from "
        f"{halves.spare.event.size:,} others. {source}",
    )


def _drawn(halves: Halves, sliders: Sliders) -> drawing.Drawn:
    return drawing.Drawn.of(spoil_and_mend(halves, *sliders))


@lru_cache(maxsize=128)
def _sample_drawn(sliders: Sliders) -> drawing.Drawn:
    return _drawn(_sample_halves(), sliders)


@st.cache_resource(show_spinner="Training a logistic regression on the real sample. This happens once.")
def _sample_halves() -> Halves:
    """Trained in a worker of its own that then ends, so a server that only teaches stays small."""
    nhanes = sample("nhanes")
    spec = nhanes.studies["nhanes_quick"].changed(candidates=[{"algorithm": "logistic"}], validation={"method": "cv"})
    (only,) = choices(api.run_study(nhanes.cohort(), spec, workers=1)).values()
    return only.halves()
