"""The team's records, and all of the page that follows the threshold."""

from functools import partial

import streamlit as st

from dashboard_core.api import ModelSet
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_ui import workspace
from dashboard_ui.scoring.lists import Taken, is_settled, take_and_rank
from dashboard_ui.screening import groups, questions, saved, views, waves
from dashboard_ui.screening.plans import InHand
from dashboard_ui.screening.rule import Rule
from dashboard_ui.widgets.remembered import remembered_tab
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

FOLDED = "screening.records.folded"


def take_own_records(results: Results, rule: Rule) -> Taken | None:
    study, task = results.study, results.task
    if not set(rule.models) <= set(study.usable_models(task)):
        st.info("A column of existing risks has no model behind it to score records with.", icon=":material/info:")
        return None
    every = workspace.current().memo("model set", lambda: ModelSet.of(study))
    models = {each.name: each for each in every.of_task(**dict(task.key))}
    shown = st.session_state.get(FOLDED, "")
    with st.expander(f"Your records{shown}", expanded=not shown):
        taken = take_and_rank([models[name] for name in rule.models], results.event_view, rule.at_least, True)
    # Once nothing about the file needs the visitor's eye, it folds away and leaves the plan in view.
    summary = f": {literal(taken.step.records.name)}" if taken and not taken.has_warning else ""
    if summary != shown:
        st.session_state[FOLDED] = summary
        st.rerun()
    return taken


def answer(rule: Rule, taken: Taken | None, results: Results) -> None:
    hand = InHand(results, rule, taken.step.records, taken.ranked) if taken else InHand(results, rule)
    planner = None
    try:
        planner = hand.planner()
        views.verdict(hand, planner)
    except InputError as error:
        # Whatever could have caused it stays within reach.
        st.error(literal(error), icon=":material/error:")
        saved.note_for_model_files(hand, None)
        if planner:
            views.choose_threshold(planner, hand.key)
        groups.offer_one_threshold()
        waves.entered()
        waves.offer_to_remove_sample()
        return
    saved.note_for_model_files(hand, planner)
    if hand.own is not None or not hand.is_example:
        # Score people would otherwise start at a final model, which these figures do not describe.
        memory.current().set("rule", rule.model)
    views.choose_threshold(planner, hand.key)

    def may_list(threshold: float) -> bool:
        return taken is not None and is_settled(taken, results.event_view, rule.at_least, threshold)

    tabs = {
        "The plan": partial(views.plan, hand, planner),
        "Who is reached": partial(groups.reach, hand, planner),
        "Waves": partial(waves.waves, hand, planner, may_list),
        "Questions first": partial(questions.questions, hand, planner, may_list),
        "Models side by side": partial(views.comparison, results, planner.trial),
        "Trial designs": partial(views.designs, planner, planner.threshold(hand.own)),
        "Saved plans": partial(saved.offer_saved, hand, planner),
    }
    title, tab = remembered_tab("screening", [title for title in tabs if title != "Waves" or not planner.follow_up])
    with tab:
        tabs[title]()
