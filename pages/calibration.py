"""Do the risks mean what they say?"""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.stats.loess import DEFAULT_SPAN
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.tables.rows import COUNTS
from dashboard_ui.results import conventions, show
from dashboard_ui.results.choosers import choose_model, choose_results, require_risks
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.widgets.remembered import remembered_value

READING = (
    "The intercept should be 0: above it, risks are too low. The slope should be 1: below it, risks are too extreme."
)
ERROR_READING = (
    "O:E is events observed over events expected, and should be 1. For the rest, lower is better. "
    "ICI is the mean distance from a person's risk to the calibration curve."
)
SCALED_READING = " The scaled Brier score is the share of the error that the model saves, so there higher is better."


@redrawn_alone
def curves(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        overlaid = remembered_value(st.toggle, "Overlay the models", "overlaid", False)
        with st.popover("Smoothing", type="tertiary"):
            span = remembered_value(
                st.slider, "Loess span", "span", DEFAULT_SPAN, min_value=0.2, max_value=1.0, step=0.05
            )
            groups = remembered_value(st.slider, "Groups", "risk_groups", 10, min_value=4, max_value=20)
    show.chart("calibration" if overlaid else "calibration_panels", results, span=span, groups=groups)


def statistics(results: Results) -> None:
    table = show.numbers("calibration", results, slope_method=conventions.slope_method(results))
    st.caption(READING)
    show.frame(table, "calibration", without=COUNTS)
    st.caption(ERROR_READING + SCALED_READING * bool(results.task.target.follow_up))
    show.frame(show.numbers("performance", results, metrics=metrics_in("errors")), "errors", without=COUNTS)


st.title("Calibration")
chosen = choose_results()
require_risks(chosen)
curves(chosen)
st.subheader("In numbers", anchor=False)
statistics(chosen)
if chosen.task.target.follow_up:
    show.chart("risk_groups_over_time", chosen, model=choose_model(chosen))
