"""Does it hold in subgroups, sites, other samples and another cohort?"""

import streamlit as st

from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_results
from dashboard_ui.robustness.external import another_cohort, recalibration
from dashboard_ui.robustness.groups import sites, subgroups
from dashboard_ui.robustness.instability import instability

st.title("Robustness")
chosen = choose_results()
if chosen.task.method == "external":
    views = {"Another cohort": another_cohort, "Recalibration": recalibration, "Subgroups": subgroups, "Sites": sites}
else:
    views = {"Subgroups": subgroups, "Sites": sites, "Instability": instability, "Another cohort": another_cohort}
show.tabs("robustness", chosen, views)
