"""From a comparison to the one model that is handed on."""

import streamlit as st

from dashboard_ui.final.choosing import choose_subject
from dashboard_ui.results import show

st.title("Final model")
chosen = choose_subject()
views = {
    "Performance": lambda results: show.table("performance", results),
}
show.tabs("final_model", chosen, views)
