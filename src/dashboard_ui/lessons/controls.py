"""Sliders whose values live in the page's address. Streamlit drops a value that is out of range or no number."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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


def shift(place: DeltaGenerator, label: str, key: str, start: float) -> float:
    return place.slider(label, -3.0, 3.0, start, 0.1, "%.1f", key=key, help=SHIFT_HELP, bind="query-params")


def slope(place: DeltaGenerator, label: str, key: str, start: float) -> float:
    return place.slider(label, 0.0, 3.0, start, 0.1, "%.1f", key=key, help=SLOPE_HELP, bind="query-params")


def prevalence(place: DeltaGenerator, start: float) -> float:
    return place.slider("Prevalence", 1, 60, round(100 * start), 1, "%d%%", key="prevalence", bind="query-params") / 100


def threshold(place: DeltaGenerator, key: str, start: float) -> float:
    percent = min(max(round(100 * start), 1), 80)
    return place.slider("Threshold", 1, 80, percent, 1, "%d%%", key=key, help=THRESHOLD_HELP, bind="query-params") / 100


def auc(place: DeltaGenerator, label: str, key: str, start: float) -> float:
    return place.slider(label, 0.5, 0.99, start, 0.01, key=key, help=AUC_HELP, bind="query-params")


def row(columns: int) -> list[DeltaGenerator]:
    return list(st.columns(columns, gap="medium", vertical_alignment="center"))
