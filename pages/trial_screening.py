"""Whom do I invite, what will it cost, and will it fill the trial?"""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_class, choose_task, require_study, who_was_tested
from dashboard_ui.screening import plans, views
from dashboard_ui.screening.inputs import ask_recruitment
from dashboard_ui.screening.rule import choose_rule

st.title("Trial screening")
study = require_study()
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

trial = ask_recruitment(results.prevalence, counts_events=bool(task.target.follow_up))
planner = plans.planner_of(results, rule)
own = views.choose_threshold(planner, plans.key_of(results, rule))
threshold = (planner.recommended or 0.0) if own is None else own
with headline:
    views.verdict(planner, own)
tabs = {
    "The plan": lambda each: views.plan(each, planner, own),
    "Models side by side": lambda each: views.comparison(each, trial),
    "Trial designs": lambda _: views.designs(planner, threshold),
    "Saved plans": lambda each: plans.offer_saved(each, rule, planner, own),
}
show.tabs("screening", results, tabs)
