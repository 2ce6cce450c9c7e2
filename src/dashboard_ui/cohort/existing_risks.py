"""Judging risks that the user already has, with no training."""

import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.spec import PredictorSet
from dashboard_ui import workspace
from dashboard_ui.design import outcomes, people, validation
from dashboard_ui.training.starting import train_then_show_results
from dashboard_ui.widgets.text import literal


def show(_: Cohort) -> None:
    st.write("If the file already holds predicted risks or a score, every result page can judge them as they are.")
    outcomes.show()
    mine = workspace.current()
    if (spec := mine.draft) is None:
        return
    validation.risk_columns("Risk columns")
    with st.expander("People and weights", type="compact", key="cohort.people"):
        people.show()
    if rows := people.summary():
        st.caption(literal(rows))
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button("Judge these risks", type="primary", disabled=not spec.risk_columns or mine.is_training)
        if mine.study and mine.study.fits:
            st.caption("This replaces the results that you have now. Save the study first to keep them.")
    if asked:
        reference = spec.reference if spec.reference in spec.risk_columns else None
        untrained = {
            "candidates": (),
            "predictor_sets": [PredictorSet()],
            "combinations": (),
            "validation": spec.validation.changed(split_column=None),
        }
        train_then_show_results(spec.changed(reference=reference, **untrained))
