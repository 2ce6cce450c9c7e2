"""The plans saved with the study."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from dashboard_core.api import ModelSet
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.saving import saved
from dashboard_core.study.model_file import with_plan
from dashboard_core.study.plans import LONGEST_NAME, PROGRESS, SAVED, SavedPlan, added, as_choice, saved_plans
from dashboard_ui.results.choosers import TASK_PARTS
from dashboard_ui.screening.inputs import PLAN, RECRUITMENT
from dashboard_ui.screening.plans import FROM_RECORDS, OF_ITS_PEOPLE, OWN_THRESHOLD, QUOTA, InHand, progress
from dashboard_ui.screening.rule import Rule
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

# How the keys of the choices that make up a plan begin.
OF_A_PLAN = (PLAN, OF_ITS_PEOPLE, *TASK_PARTS, "class", "rule", "not voting", "votes of")
LAST_SHOWN, LAST_NAME = memory.OF_THIS_STUDY + "last plan", "Trial screening"


def _plans() -> dict[str, SavedPlan]:
    return saved_plans(memory.current().starting(SAVED))


def offer_saved(hand: InHand, planner: Planner) -> None:
    kept, plans, results = memory.current(), _plans(), hand.results

    def save() -> None:
        task = {**dict(results.task.key), "class": results.event_view.name, "rule": hand.rule.model}
        plan = saved(planner, hand.own).changed(choices=kept.starting(*OF_A_PLAN) | task)
        kept.update(as_choice(added(_plans(), st.session_state["plan.name"].strip(), plan)))
        st.session_state["plan.name"] = ""

    def remove(name: str) -> None:
        kept.update(as_choice({other: plan for other, plan in _plans().items() if other != name}))

    with st.form("plan.saving", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name for this plan", key="plan.name", max_chars=LONGEST_NAME, width=320)
        st.form_submit_button("Save this plan", on_click=attempt, args=(save,), disabled=hand.is_example)
    if hand.is_example:
        st.caption("Enter your trial's numbers first.")
    elif not plans:
        st.caption("A saved plan keeps its task, model, numbers, threshold, groups and waves with this study.")
    for name, plan in plans.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{literal(name)}**  \n{literal(plan.words)}", width="stretch")
            if st.button("Reopen", f"plan.reopen.{name}"):
                # It changes choices outside this part of the page.
                attempt(_reopen, results, plan)
                st.rerun()
            st.button("Remove", f"plan.remove.{name}", on_click=attempt, args=(remove, name), type="tertiary")


def _reopen(results: Results, plan: SavedPlan) -> None:
    """Invitations that were sent stay sent, unless the plan has waves of its own and these are saved too."""
    kept, so_far = memory.current(), progress()
    choices = {
        key: value for key, value in (plan.choices or _choices_for(results, plan)).items() if key.startswith(OF_A_PLAN)
    }
    if so_far.has_begun and all(each.choices.get(PROGRESS) != kept.get(PROGRESS) for each in _plans().values()):
        if PROGRESS in choices:
            raise InputError("The waves on the page are in no saved plan, and would be lost. Save this plan first.")
        choices[PROGRESS] = kept.get(PROGRESS)
    kept.update(dict.fromkeys(kept.starting(*OF_A_PLAN)) | choices)


def _choices_for(results: Results, plan: SavedPlan) -> dict[str, Any]:
    """Of a plan that was saved at the prompt."""
    options, study = plan.options, results.study
    with suppress(KeyError, TypeError, AttributeError):
        task = study.task(**{part: options[part] for part in TASK_PARTS})
        names = Results.of(study, task).risk_models
        voters = tuple(name for name in names if name in (options["voters"] or names)) * (options["model"] not in names)
        rule = Rule(options["model"], voters, (options["at_least"] or len(voters)) if voters else None)
        choices = {**dict(task.key), "class": options["class_name"], "rule": rule.model}
        if voters:
            choices |= {"not voting": sorted({*names} - {*voters}), f"votes of {len(voters)}": rule.at_least}
        for name, number in RECRUITMENT.items():
            is_share = number.label.endswith("%") and options[name] is not None
            choices[number.key] = round(100 * options[name], 8) if is_share else options[name]
        if options["waves"] or options["sample"]:
            choices[PROGRESS] = {name: options[name] for name in ("waves", "sample", "order")}
        return choices | {
            OWN_THRESHOLD + rule.key(study, task.key, options["class_name"]): options["threshold"],
            QUOTA: options["by"] and {"by": options["by"], "least": [*map(list, options["least_shares"].items())]},
            FROM_RECORDS: bool(options["order"]),
        }
    raise InputError("This saved plan is damaged, and cannot be reopened.")


def note_for_model_files(hand: InHand, planner: Planner | None) -> None:
    """The plan on the page, for which another page may not have the records to hand."""
    is_a_plan = planner is not None and not hand.is_example
    memory.current().set(
        LAST_SHOWN, saved(planner, hand.own).model_dump(mode="json") if planner and is_a_plan else None
    )


def with_thresholds(models: ModelSet) -> ModelSet:
    """Each model takes that of the plan on the page, or else of its latest saved plan."""
    plans, last = _plans(), memory.current().get(LAST_SHOWN, SavedPlan)
    if last:
        plans = {name: plan for name, plan in plans.items() if name != LAST_NAME} | {LAST_NAME: last}
    return replace(models, models=tuple(with_plan(each, plans, progress().has_begun) for each in models.models))
