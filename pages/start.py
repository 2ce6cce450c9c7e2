"""What is this, and where do I begin?"""

import streamlit as st

from dashboard_ui import start, workspace
from dashboard_ui.frame import navigation
from dashboard_ui.server.limits import keeping_words
from dashboard_ui.studies import listing
from dashboard_ui.widgets.uploads import take_cohort, take_study

st.title("Which prediction model should you trust?", anchor=False)
st.write(
    "cohortbench trains several clinical prediction models on one cohort, tests them on people they have never seen, "
    "and shows how well each ranks people, whether its risks are right, and whether acting on it would help."
)
with st.container(gap="xsmall"):
    listing.show()

example, own, saved = st.columns(3)
with example, st.card("See it work", icon=":material/play_circle:"):
    start.first_study()
with own, st.card("Use your own cohort", icon=":material/upload_file:"):
    st.write("A CSV, Excel, SPSS, Stata, SAS or Parquet file, with a row for each person or visit.")
    if take_cohort():
        navigation.go("cohort")
with saved, st.card("Open a saved study", icon=":material/folder_open:"):
    st.write("A study file that you saved earlier. Its results open with no training.")
    if take_study():
        navigation.go("overview")
st.caption(
    "Your data stays on the computer that runs this dashboard, where no other visitor can see it. " + keeping_words()
)

st.header("Ready studies", anchor=False)
start.ready_studies()
workspace.warm_pool()
