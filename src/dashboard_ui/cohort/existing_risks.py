"""Judging risks that the user already has, with no training."""

import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.spec import PredictorSet, StudySpec
from dashboard_ui import workspace
from dashboard_ui.design import checks, comparators, outcomes, people
from dashboard_ui.training.starting import train_then_show_results
from dashboard_ui.widgets.text import literal


def show(_: Cohort) -> None:
    st.write(
        "If the file already holds predicted risks or a score, every result page can judge them as they are. "
        "No one is held out, so a model that was fitted to these same people will look better than it is."
    )
    outcomes.show()
    mine = workspace.current()
    if (draft := mine.draft) is None:
        return
    comparators.existing("Risk columns")
    if any(outcome.time for outcome in draft.outcomes):
        st.info("Set the horizon to the time that these risks are for, or they will seem too high or too low.")
    with st.expander("People and weights", type="compact", key="cohort.people"):
        people.show()
    if rows := people.summary():
        st.caption(literal(rows))
    spec = _without_training(draft) if draft.risk_columns or draft.score_columns else None
    if spec:
        checks.show(spec)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_ready = spec is not None and not mine.is_training and not checks.hindrance(spec)
        asked = st.button("Judge these risks", type="primary", disabled=not is_ready)
    if asked and spec:
        train_then_show_results(spec)


def _without_training(spec: StudySpec) -> StudySpec:
    scores = [each for each in spec.candidates if each.predictors]
    return spec.changed(
        reference=spec.reference if spec.reference in (*spec.risk_columns, *(each.name for each in scores)) else None,
        candidates=scores,
        predictor_sets=[PredictorSet()],
        combinations=(),
        validation=spec.validation.changed(split_column=None, test_if=()),
    )
