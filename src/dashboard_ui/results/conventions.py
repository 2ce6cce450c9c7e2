"""Labelled alternatives to the usual statistics. Each starts at the study's own choice."""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS, Convention
from dashboard_ui.widgets.remembered import remembered


def auc_interval(results: Results) -> str:
    if not results.observed.sampling.is_plain:
        return "delong"
    explanation = "DeLong's interval uses the ranks themselves. Hanley and McNeil's older formula approximates it."
    return _choose("AUC interval", AUC_INTERVALS, results.study.spec.auc_interval, explanation)


def slope_method(results: Results) -> str:
    explanation = "Some papers freeze the intercept first. For a rare outcome, that makes a poor slope look close to 1."
    return _choose("Calibration slope", SLOPE_METHODS, results.study.spec.slope_method, explanation)


def labels(conventions: dict[str, Convention]) -> dict[str, str]:
    return {key: each.label[0].upper() + each.label[1:] for key, each in conventions.items()}


def _choose(label: str, conventions: dict[str, Convention], default: str, explanation: str) -> str:
    words = labels(conventions)
    look = {"format_func": words.get, "help": explanation, "horizontal": True}
    return remembered(st.radio, label, f"{label} {default}", list(words), default, **look)
