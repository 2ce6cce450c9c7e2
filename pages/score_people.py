"""What is this person's risk, and who in this file should be invited?"""

from functools import partial

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.scoring.choosing import views_of
from dashboard_core.screening.planning import best_calibrated
from dashboard_core.study.final import FINAL
from dashboard_ui.results.choosers import CHOOSER_WIDTH
from dashboard_ui.scoring import lists, person, source
from dashboard_ui.screening.plans import carried, planned
from dashboard_ui.screening.rule import choose_rule
from dashboard_ui.widgets.remembered import remembered, remembered_tab

st.title("Score people")
models, study = source.require_models()
with st.container(horizontal=True):
    of_task = source.choose_task(models)
    first = next(iter(of_task.values()))
    views, class_name = views_of(first), first.model.classes[-1]
    if len(views) > 1:
        class_name = remembered(st.selectbox, "Class", "class", list(views), class_name, width=CHOOSER_WIDTH)
    results = Results.of(study, study.task(**dict(first.task)), class_name=class_name) if study else None
    with_a_plan = next((name for name, each in of_task.items() if each.planned), first.name)
    usual = best_calibrated(results) if results and FINAL not in of_task else first.name
    rule = choose_rule(list(of_task), usual if study else with_a_plan)
chosen, view = [of_task[name] for name in rule.models], views[class_name]
source.describe(first, class_name)

A_FILE, ONE_PERSON, SHARING = "A file of records", "One person", "Model file and equation"
title, tab = remembered_tab("scoring", (A_FILE, ONE_PERSON, SHARING))
with tab:
    if title == A_FILE:
        plan = partial(planned, results, rule) if results else partial(carried, chosen[0], rule, class_name)
        lists.score_a_file(chosen, view, rule.at_least, plan, bool(study))
    elif title == ONE_PERSON and rule.voters:
        st.info("The consensus is a rule for flagging people, and gives no risk. Choose one model above.")
    elif title == ONE_PERSON:
        person.calculator(chosen[0], view)
    else:
        if study:
            source.offer_model_file(study)
        else:
            source.results_at_home(models, list(of_task.values()), class_name)
        source.offer_equations(chosen, study)
        st.subheader("Use another site's models", anchor=False)
        source.take_model_file()
