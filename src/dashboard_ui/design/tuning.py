"""How each model's settings are searched."""

from typing import get_args

import streamlit as st

from dashboard_core.spec import TuningMetric
from dashboard_core.stats.metrics import METRICS
from dashboard_ui.design import models

METHODS = {"adaptive": "Adaptive search", "grid": "Grid search", "random": "Random search", "genetic": "Genetic search"}
EFFORTS = {"quick": "Quick", "standard": "Standard", "thorough": "Thorough"}


def show() -> None:
    part = models.whose("tuner")
    method = part.get("method")
    with st.grid(3):
        tip = "Adaptive starts with a simple model, and changes one setting at a time for as long as that helps."
        part.choice("method", "Search", METHODS, help=tip)
        tip = "Quick tries each algorithm's default settings. Thorough searches every setting."
        part.choice("effort", "Effort", EFFORTS, help=tip)
        tip = "Log loss rewards risks that are both well ranked and well calibrated. The others ignore calibration."
        part.choice("metric", "Tune for", {key: METRICS[key].label for key in get_args(TuningMetric)}, help=tip)
        if method == "random":
            part.number("trials", "Trials", value=None, placeholder="Set by the effort")
        if method == "genetic":
            part.number("population", "Population")
            part.number("generations", "Generations")
            part.number("mutation_rate", "Mutation rate", 0.05)
            part.number("target", "Stop at this score", 0.01, value=None, placeholder="Run every generation")
    if method == "genetic":
        part.widget(st.checkbox, "select_predictors", "Let the search switch predictors off")
    st.caption("Tuning never sees the test rows. The values that it tries are under Models.")
