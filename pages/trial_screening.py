"""Whom do I invite, what will it cost, and will it fill the trial?"""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK
from dashboard_core.screening.planning import best_calibrated
from dashboard_ui.frame import navigation
from dashboard_ui.results.choosers import choose_class, choose_task, require_study, who_was_tested
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.screening import inputs, page
from dashboard_ui.screening.plans import FROM_RECORDS, TYPED_FOR_A_LIST, progress
from dashboard_ui.screening.rule import choose_rule
from dashboard_ui.widgets.remembered import remembered_value
from dashboard_ui.workspace import memory

st.title("Trial screening")
study = require_study()
choosers = st.container(horizontal=True)
with choosers:
    task = choose_task(study)
    results = Results.of(study, task, class_name=choose_class(task))
names = [held.name for held in results.each() if held.is_risk]
if not names:
    st.info(f"A plan needs a model that gives risks. {NOT_A_RISK if results.models else 'None has finished yet.'}")
    navigation.link("train", "Train models →")
    st.stop()
with choosers:
    rule = choose_rule(names, best_calibrated(results))
st.caption(who_was_tested(results))
# A list that is made from here starts at this plan's threshold, whatever was typed for the last one.
memory.current().update(dict.fromkeys(memory.current().starting(TYPED_FOR_A_LIST)))

counts_events = bool(task.target.follow_up)
with st.container(border=True, gap="xsmall"):
    numbers = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        inputs.ask_the_rest(results.prevalence, counts_events)
        about = "Their own risks then say how many are flagged, and how many cases to expect."
        has_records = remembered_value(st.checkbox, "Plan from my records", FROM_RECORDS, False, help=about)
    with st.container():
        taken = page.take_own_records(results, rule) if has_records else None
    with numbers:
        inputs.ask_main(counts_events, taken.ranked.flagged(0).size if taken else None, bool(progress().order))
redrawn_alone(lambda shown: page.answer(rule, taken, shown), has_tabs=True)(results)
