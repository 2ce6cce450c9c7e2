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

st.title("Final model")
chosen = choose_subject()
views = {
    "Specify": specify if can_specify(chosen) else None,
    "Effects": effects,
    "Added value": added_value if larger_sets(chosen) else None,
    "Fewer predictors": fewer_predictors,
    "Points score": points,
    "Finalise": finalise if chosen.task.method != "external" else None,
    "Take away": takeaways,
}
show.tabs("final_model", chosen, views)
