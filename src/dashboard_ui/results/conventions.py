"""Labelled alternatives to the usual statistics. Each starts at the study's own choice."""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_ui.results.choosers import remembered

INTERVALS = {"delong": "DeLong", "hanley_mcneil": "Hanley-McNeil"}
SLOPES = {"free_intercept": "Free intercept", "frozen_intercept": "Frozen intercept"}


def auc_interval(results: Results) -> str:
    explanation = "DeLong's interval uses the ranks themselves. Hanley and McNeil's older formula approximates it."
    return _choose("AUC interval", INTERVALS, results.study.spec.auc_interval, explanation)


def slope_method(results: Results) -> str:
    explanation = "Some papers freeze the intercept first. For a rare outcome, that makes a poor slope look close to 1."
    return _choose("Calibration slope", SLOPES, results.study.spec.slope_method, explanation)


def _choose(label: str, words: dict[str, str], default: str, explanation: str) -> str:
    look = {"format_func": words.get, "help": explanation, "horizontal": True}
    return remembered(st.radio, label, f"{label} {default}", list(words), default, **look)
