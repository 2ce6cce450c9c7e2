"""From a comparison to the one model that is handed on."""

import streamlit as st

from dashboard_core.tables.likelihood_ratio import larger_sets
from dashboard_ui.final.choosing import choose_subject
from dashboard_ui.final.effects import added_value, effects
from dashboard_ui.final.fewer import fewer_predictors
from dashboard_ui.final.finalise import finalise
from dashboard_ui.final.points import points
from dashboard_ui.final.specify import can_specify, specify
from dashboard_ui.final.takeaways import takeaways
from dashboard_ui.results import show

NOT_A_REGRESSION = "Splines and interactions are for the design's regressions. Choose one under Method."
NO_LARGER_SET = "To test what further predictors add, train a regression on two predictor sets, one within the other."

st.title("Final model")
chosen = choose_subject()
# Every method has the same tabs, since a browser can lose its place when one comes or goes before the open one.
views = {
    "Specify": specify if can_specify(chosen) else lambda _: st.info(NOT_A_REGRESSION),
    "Effects": effects,
    "Added value": added_value if larger_sets(chosen) else lambda _: st.info(NO_LARGER_SET),
    "Fewer predictors": fewer_predictors,
    "Points score": points,
    "Finalise": finalise if chosen.task.method != "external" else None,
    "Take away": takeaways,
}
show.tabs("final_model", chosen, views)
