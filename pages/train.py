"""What do I predict, from what, and with which algorithms?"""

import streamlit as st

from dashboard_ui import workspace
from dashboard_ui.design import form, predictors
from dashboard_ui.frame import look, navigation, sidebar
from dashboard_ui.studies import changes
from dashboard_ui.training import live, starting

mine = workspace.current()
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    st.title("Train", anchor=False, width="content")
    with st.container(horizontal=True, width="content"):
        view = starting.choose_view()
        if mine.cohort is not None and view == starting.DESIGN:
            changes.undo_button("train")

if view == starting.PROGRESS:
    changes.notice()
    live.show()
elif mine.cohort is None:
    st.info("There is no cohort to train on yet.")
    navigation.link("cohort", "Upload a cohort →")
    navigation.link("start", "Start from a sample →")
else:
    form.show()
    if mine.draft:
        starting.train_bar(mine.draft, "Choose at least one predictor." if predictors.is_emptied() else "")
    if mine.is_training:
        with st.sidebar:
            sidebar.training_progress(mine.study)
    workspace.warm_pool()
    look.load_chart_library()
