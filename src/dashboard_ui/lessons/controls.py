"""Sliders whose values live in the page's address. Streamlit drops a value that is out of range or no number."""

import math

import streamlit as st

from dashboard_core.stats.net_benefit import threshold_grid
from dashboard_ui.results.choosers import THRESHOLDS, slide_or_type

USUAL_THRESHOLDS = threshold_grid(0.8).tolist()
AUC_HELP = "The chance that a person with the outcome gets a higher risk than one without. A coin toss scores 0.5."
THRESHOLD_HELP = (
    "People at or above this risk are flagged. Net benefit is the cases found for each person seen, less the false "
    "alarms weighted by the threshold's odds. Below 0, flagging no one is better."
)
SHIFT_HELP = "Added to the log odds. Above 0, every risk is too high, and the calibration intercept falls below 0."
SLOPE_HELP = (
    "Multiplies the log odds, about the prevalence. Above 1 the risks are too extreme, and the calibration slope "
    "falls below 1. At 0, everyone gets the same risk."
)


def shift(label: str, key: str, start: float) -> float:
    return st.slider(label, -3.0, 3.0, start, 0.1, "%.1f", key=key, help=SHIFT_HELP, bind="query-params")


def slope(label: str, key: str, start: float) -> float:
    return st.slider(label, 0.0, 3.0, start, 0.1, "%.1f", key=key, help=SLOPE_HELP, bind="query-params")


def prevalence(start: float) -> float:
    return st.slider("Prevalence", 1, 60, round(100 * start), 1, "%d%%", key="prevalence", bind="query-params") / 100


def threshold(name: str, start: float) -> float:
    """The address holds it as a per cent, under `name`."""
    try:
        share = round(float(st.query_params[name]) / 100, 5)
    except (KeyError, ValueError):
        share = math.nan
    if not THRESHOLDS[0] <= share <= THRESHOLDS[1]:
        share = min(max(round(start, 2), USUAL_THRESHOLDS[0]), USUAL_THRESHOLDS[-1])

    def save(chosen: float) -> None:
        st.query_params[name] = f"{100 * chosen:g}"

    with st.container(key="threshold"):
        slide_or_type("Threshold", f"lessons.{name}", share, save, USUAL_THRESHOLDS, THRESHOLD_HELP)
    return share


def auc(label: str, key: str, start: float) -> float:
    return st.slider(label, 0.5, 0.99, start, 0.01, key=key, help=AUC_HELP, bind="query-params")
