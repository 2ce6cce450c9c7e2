"""Whom do I invite, what will it cost, and will it fill the trial?"""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK
from dashboard_core.screening.planner import Planner, screened_by
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_class, choose_task, require_study, who_was_tested
from dashboard_ui.screening import views
from dashboard_ui.screening.inputs import ask_recruitment
from dashboard_ui.screening.rule import choose_rule, planned_thresholds

st.title("Trial screening")
study, memo = require_study(), workspace.current().memo
headline, choosers = st.container(), st.container(horizontal=True)
with choosers:
    task = choose_task(study)
    results = Results.of(study, task, class_name=choose_class(task))
names = [held.name for held in results.each() if held.is_risk]
if not names:
    st.info(f"A plan needs a model that gives risks. {NOT_A_RISK if results.models else 'None has finished yet.'}")
    navigation.link("train", "Train models →")
    st.stop()
with choosers:
    rule = choose_rule(names, results.reference)
st.caption(who_was_tested(results))

trial, key = ask_recruitment(results.prevalence), rule.key(study, task.key, results.event_view.name)
held = memo(("screened by", key), lambda: screened_by(results, rule.model, rule.voters, rule.at_least))
planner = memo(("planner", key, trial), lambda: Planner(held, trial))
own = views.choose_threshold(planner, key)
threshold = planned_thresholds()[key] = (planner.recommended or 0.0) if own is None else own
with headline:
    views.verdict(planner, own)
tabs = {
    "The plan": lambda each: views.plan(each, planner, own),
    "Models side by side": lambda each: views.comparison(each, trial),
    "Trial designs": lambda _: views.designs(planner, threshold),
}
show.tabs("screening", results, tabs)
