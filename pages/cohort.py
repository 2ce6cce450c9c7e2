"""Was my file read correctly?"""

import streamlit as st

from dashboard_ui import workspace
from dashboard_ui.cohort import corrections, existing_risks, missing_codes, views
from dashboard_ui.frame import navigation
from dashboard_ui.prepare import tab as prepare
from dashboard_ui.results.cohort_views import table_one
from dashboard_ui.widgets.remembered import remembered_tab
from dashboard_ui.widgets.uploads import take_cohort

VIEWS = {
    "Columns": views.columns,
    "Preview": views.preview,
    "Missing values": views.missing_values,
    "Corrections": lambda cohort: corrections.show(cohort.as_read),
    "Prepare": prepare.show,
    "Table 1": table_one,
    "Judge existing risks": existing_risks.show,
}

st.title("Cohort", anchor=False)
cohort = workspace.current().cohort
if cohort is None:
    st.write("Upload a table with a row for each person or visit and a column for each measurement and the outcome.")
    take_cohort()
    navigation.link("start", "No file at hand? Start from a sample →")
else:
    about, another = st.columns([3, 2], gap="large")
    with about:
        views.summary(cohort)
        navigation.link("train", "Read correctly? Go on to Train →")
    with another:
        take_cohort()
    corrections.questions(cohort.as_read)
    missing_codes.ask(cohort)
    title, tab = remembered_tab("cohort", VIEWS)
    with tab:
        VIEWS[title](cohort)
    workspace.warm_pool()
