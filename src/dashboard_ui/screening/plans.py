"""The plan in hand, which the invitation list follows too, and the plans saved with the study."""

from typing import Any, NamedTuple

import streamlit as st

from dashboard_core.api import plan_in_words
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.screening.planner import Planner, screened_by
from dashboard_core.spec import Entry
from dashboard_core.wording.words import label_of, number_words
from dashboard_ui import workspace
from dashboard_ui.results.choosers import TASK_PARTS
from dashboard_ui.screening.inputs import PLAN, is_example, recruitment
from dashboard_ui.screening.rule import Rule
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.remembered import recalled
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

OWN_THRESHOLD, SAVED = PLAN + "threshold.", memory.OF_THIS_STUDY + "plans"
# How the keys of the choices that make up a plan begin.
OF_A_PLAN = (PLAN, *TASK_PARTS, "class", "rule", "not voting", "votes of")
LONGEST_NAME, MOST_PLANS = 80, 50


class Planned(NamedTuple):
    threshold: float
    words: str


class SavedPlan(Entry):
    words: str
    choices: dict[str, Any]


def key_of(results: Results, rule: Rule) -> str:
    return rule.key(results.study, results.task.key, results.event_view.name)


def planner_of(results: Results, rule: Rule) -> Planner:
    memo, key, trial = workspace.current().memo, key_of(results, rule), recruitment()
    held = memo(("screened by", key), lambda: screened_by(results, rule.model, rule.voters, rule.at_least))
    return memo(("planner", key, trial), lambda: Planner(held, trial))


def own_threshold(key: str) -> float | None:
    return recalled(OWN_THRESHOLD + key, None, 0, 1)


def planned(results: Results, rule: Rule) -> Planned | None:
    """Worked out from the plan's inputs, so that it is never an earlier plan's. The example gives none."""
    if (own := own_threshold(key_of(results, rule))) is not None:
        return Planned(own, f"On the Trial screening page you chose {number_words('threshold', own)}.")
    if is_example():
        return None
    if (best := planner_of(results, rule).recommended) is None:
        return Planned(0.0, "No threshold is recommended for your plan on the Trial screening page, so it starts at 0.")
    return Planned(best, f"Your plan on the Trial screening page uses {number_words('threshold', best)}.")


def offer_saved(results: Results, rule: Rule, planner: Planner, own: float | None) -> None:
    kept = memory.current()
    plans = _saved(kept)

    def save() -> None:
        task = {**dict(results.task.key), "class": results.event_view.name, "rule": rule.model}
        words = f"{results.task.key.outcome}, {label_of(rule.model)}. {plan_in_words(planner, own)}"
        _add(
            kept,
            st.session_state["plan.name"].strip(),
            SavedPlan(words=words, choices=kept.starting(*OF_A_PLAN) | task),
        )
        st.session_state["plan.name"] = ""

    with st.form("plan.saving", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name for this plan", key="plan.name", max_chars=LONGEST_NAME, width=320)
        st.form_submit_button("Save this plan", on_click=attempt, args=(save,), disabled=is_example())
    if is_example():
        st.caption("Enter your trial's numbers first.")
    elif not plans:
        st.caption("A saved plan keeps its task, model, numbers and threshold with this study.")
    for name, plan in plans.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{literal(name)}**  \n{literal(plan.words)}", width="stretch")
            st.button("Reopen", f"plan.reopen.{name}", on_click=attempt, args=(_reopen, kept, plan))
            st.button("Remove", f"plan.remove.{name}", on_click=attempt, args=(_remove, kept, name), type="tertiary")


def _saved(kept: memory.Memory) -> dict[str, SavedPlan]:
    return kept.get(SAVED, dict[str, SavedPlan], {})


def _keep(kept: memory.Memory, plans: dict[str, SavedPlan]) -> None:
    kept.set(SAVED, {name: plan.model_dump() for name, plan in plans.items()})


def _add(kept: memory.Memory, name: str, plan: SavedPlan) -> None:
    plans = _saved(kept)
    if not name:
        raise InputError("Give the plan a name.")
    if name in plans:
        raise InputError(f'Another plan is called "{name}". Choose a new name, or remove that plan first.')
    if len(plans) >= MOST_PLANS:
        raise InputError(f"A study keeps up to {MOST_PLANS} plans. Remove one first.")
    _keep(kept, plans | {name: plan})


def _reopen(kept: memory.Memory, plan: SavedPlan) -> None:
    choices = {key: value for key, value in plan.choices.items() if key.startswith(OF_A_PLAN)}
    kept.update(dict.fromkeys(kept.starting(*OF_A_PLAN)) | choices)


def _remove(kept: memory.Memory, name: str) -> None:
    _keep(kept, {other: plan for other, plan in _saved(kept).items() if other != name})
