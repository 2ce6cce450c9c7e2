"""Who is reached, and the thresholds that would reach others."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard_core.charts import screening as charts
from dashboard_core.screening.answer import who_in_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.quotas import Quota
from dashboard_ui.results import show
from dashboard_ui.results.choosers import CHOOSER_WIDTH
from dashboard_ui.screening.inputs import PLAN
from dashboard_ui.screening.plans import QUOTA, InHand, chosen_quota, progress
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.remembered import remembered
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

BY = PLAN + "by"
YOUR_DECISION = (
    "People of the same risk will then be treated differently by group. That is your decision to justify, and the list "
    "and the document will say so."
)


def chosen_grouping(planner: Planner) -> str | None:
    by = memory.current().get(BY, str)
    return by if by in planner.people.groupings else None


def reach(hand: InHand, planner: Planner) -> None:
    if not (usual := planner.grouping()):
        st.info("There is no column to group people by.", icon=":material/info:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "It starts at the predictor whose groups the list treats most unevenly."
        by = remembered(st.selectbox, "By", BY, planner.people.groupings, usual, width=CHOOSER_WIDTH, help=about)
        table = planner.reach(hand.own, by)
        _ask_quota(hand, by, table["group"].tolist())
        offer_one_threshold()
    if by != usual:
        st.markdown(literal(who_in_words(planner, hand.own, by)))
    chosen: dict[str, Any] = {**show.task_of(hand.results), "model": planner.held.name}
    show.frame(table, "reach", **chosen)
    st.caption(
        "Cases found and sensitivity are those that the risks imply. The last two columns count real held-out cases, "
        "and would show a group whose risks are too high or too low."
    )
    reading = "A group whose bars differ is invited more or less often than its numbers would suggest."
    show.figure(charts.reach(table), table, "reach", f"Shares by {by}", reading, **chosen)


def offer_one_threshold() -> None:
    if chosen_quota():
        forget = (memory.current().set, QUOTA, None)
        st.button("Use one threshold for all", on_click=attempt, args=forget, type="tertiary", icon=":material/undo:")


def _ask_quota(hand: InHand, by: str, groups: list[str]) -> None:
    now = chosen_quota()
    least, keys = dict(now.least if now and now.by == by else ()), {name: f"quota.{by}.{name}" for name in groups}

    def keep(is_equal: bool) -> None:
        typed = tuple((name, round(share / 100, 10)) for name, key in keys.items() if (share := st.session_state[key]))
        if not (typed or is_equal):
            memory.current().set(QUOTA, None)
            return
        quota = Quota(by, () if is_equal else typed)
        hand.planner(quota=quota).plan(hand.own)
        memory.current().set(QUOTA, {"by": by, "least": [*map(list, quota.least)]})

    has_begun = progress().has_begun
    about = "The order of the list is fixed once a wave is entered." if has_begun else None
    with (
        st.popover("Set a threshold for each group", disabled=has_begun, help=about),
        st.form(f"quota.{by}", border=False),
    ):
        st.caption(YOUR_DECISION, width=560)
        st.form_submit_button("Make sensitivity equal", on_click=attempt, args=(partial(keep, True),))
        st.markdown("Or give any group a least share of the list, in per cent.")
        with st.container(horizontal=True, width=560):
            for name, key in keys.items():
                st.number_input(literal(name), 0.0, 99.0, 100.0 * least.get(name, 0), 5.0, "%.10g", key=key, width=170)
        st.form_submit_button("Set the least shares", on_click=attempt, args=(partial(keep, False),))
