"""Asking for the user's word on a result that seems too good."""

from functools import partial

import streamlit as st

from dashboard_core import api
from dashboard_core.checks.finding import IN_TIME, TOO_LATE
from dashboard_core.evaluation.results import Results
from dashboard_core.tables.extraordinary import Doubt
from dashboard_core.tables.verdict import WITHHELD
from dashboard_ui import workspace
from dashboard_ui.design import draft
from dashboard_ui.frame import navigation
from dashboard_ui.training import starting
from dashboard_ui.widgets.text import literal


def ask(results: Results, doubt: Doubt) -> None:
    mine, outcome = workspace.current(), results.study.spec.outcome(results.task.key.outcome)
    with st.container(border=True):
        st.markdown(f"#### :orange[:material/help:] {WITHHELD}", anchors=False)
        st.markdown(literal(doubt.message))
        for name in doubt.columns:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{literal(name)}**", width="content")
                for choice in (TOO_LATE, IN_TIME):
                    if not st.button(choice.label, key=f"doubt.{name}.{choice.key}", disabled=mine.is_training):
                        continue
                    if choice is TOO_LATE and mine.card and mine.card.setup:
                        mine.set_up(mine.card.setup)
                    if mine.draft and mine.card and mine.setup.people == mine.card.own_try.people:
                        draft.edit(api.with_answers, [name], choice.key, [outcome])
                    if choice is TOO_LATE:
                        starting.show_view(starting.DESIGN)
                        navigation.go("train")
                    mine.amend_study(partial(api.confirm, columns=[name], outcome=outcome.name))
                    st.rerun()
