"""What is this person's risk, and who in this file should be invited?"""

from dataclasses import replace

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.scoring.choosing import views_of
from dashboard_ui.results.choosers import CHOOSER_WIDTH
from dashboard_ui.scoring import lists, person, source
from dashboard_ui.screening.plans import planned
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
    rule = choose_rule(list(of_task), study.spec.reference_model if study else first.name)
chosen, view = [of_task[name] for name in rule.models], views[class_name]
source.describe(first, class_name)

A_FILE, ONE_PERSON, SHARING = "A file of records", "One person", "Model file and equation"
title, tab = remembered_tab("scoring", (A_FILE, ONE_PERSON, SHARING))
with tab:
    if title == A_FILE:
        results = Results.of(study, study.task(**dict(first.task)), class_name=class_name) if study else None
        # A plan comes from held-out risks, which for a final model are those of its method.
        tested = replace(rule, model=results.study.tested_as(results.task, rule.model)) if results else rule
        lists.score_a_file(
            chosen, view, rule.at_least, lambda: planned(results, tested) if results else None, bool(study)
        )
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
