"""Sending the invitations in waves, and entering what came of each."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard_core.api import course_in_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.waves import checked_sample, checked_waves
from dashboard_core.study.plans import PROGRESS
from dashboard_core.wording.words import number_words
from dashboard_ui.results import show
from dashboard_ui.scoring.lists import downloads
from dashboard_ui.screening.plans import InHand, Progress, progress
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.remembered import remembered_value
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

USUAL_SAMPLE = 200
# A wave's results come weeks after its list. Were its size to follow the plan meanwhile, some would be invited twice.
SENT = memory.OF_THIS_STUDY + "size of wave "
# Until its results are entered, nothing else says which list the first wave was cut from.
FIRST_LIST = memory.OF_THIS_STUDY + "first list"


def waves(hand: InHand, planner: Planner, may_list: Callable[[float], bool]) -> None:
    if hand.is_example:
        st.info("Enter your trial's numbers first.", icon=":material/edit:")
        return
    now = hand.list_of(planner.people)
    if not progress().has_begun and (first := memory.current().get(FIRST_LIST, Progress)) and first.differs_from(now):
        _ask_if_sent(first)
        return
    plan, number = planner.plan(hand.own).iloc[0], len(planner.waves) + 1
    st.markdown("\n".join(f"- {literal(line)}" for line in course_in_words(planner, hand.own)))
    has_lists = planner.has_every_record and may_list(plan["threshold"])
    key, own, kept = f"{SENT}{number}", hand.own, memory.current().tied()
    if size := int(plan["next_wave"]):

        def its_list() -> pd.DataFrame:
            kept.update({key: invited, FIRST_LIST: now.model_dump(mode="json") if number == 1 else None})
            return planner.next_wave(own, invited)

        with st.container(horizontal=True, vertical_alignment="bottom"):
            about = "Counted down the list from where the last wave ended. Change it before you download."
            look: dict[str, Any] = {"min_value": 1, "step": 100, "help": about, "width": 190}
            invited = remembered_value(st.number_input, f"Invited in wave {number}", key, size, **look)
            if has_lists and invited <= plan["flagged_records"]:
                downloads(its_list, invited, f"wave_{number}", f"Wave {number}")
            elif has_lists:
                st.caption("That is more than are still flagged. For their list, lower the threshold.")
            elif not planner.has_every_record:
                st.caption("For each wave's list, plan from a file of all the eligible records.")
        if invited != size:
            st.caption(f"You typed or downloaded {invited:,}, where the plan now suggests {size:,}.")
        _ask_results(f"wave.{number}", "Add this wave", lambda *found: _keep(hand, planner, wave=(invited, *found)))
    entered()
    with st.expander("Test a random sample from below the threshold", expanded=bool(planner.sample)):
        _sample(hand, planner, plan["threshold"], has_lists)


def _ask_if_sent(first: Progress) -> None:
    words = (
        f"The list that you downloaded for wave 1 came from {first.source}. The records, the model or the groups' "
        "thresholds have changed since. If you sent it, go back to those, or someone could be invited twice."
    )
    st.warning(literal(words), icon=":material/warning:")
    forget = (memory.current().update, dict.fromkeys([FIRST_LIST, f"{SENT}1"]))
    st.button("I did not send that list", on_click=attempt, args=forget)


def entered() -> None:
    if so_far := progress().waves:
        table = pd.DataFrame(so_far, columns=["invited", "tested", "cases"])
        table = table.assign(uptake_seen=table["tested"] / table["invited"], ppv=table["cases"] / table["tested"])
        table.insert(0, "wave", table.index + 1)
        show.frame(table, "waves")
        st.button("Remove the last wave", on_click=attempt, args=(_take_back, {"waves": so_far[:-1]}), type="tertiary")


def offer_to_remove_sample() -> None:
    if progress().sample:
        st.button("Remove the sample", on_click=attempt, args=(_take_back, {"sample": None}), type="tertiary")


def _sample(hand: InHand, planner: Planner, threshold: float, has_lists: bool) -> None:
    st.caption("Waves test only the flagged, so they cannot show how many cases the threshold misses. This can.")
    if sample := planner.sample:
        found = f" {sample.tested:,} were tested, and {sample.cases:,} were cases." * bool(sample.tested)
        below = number_words("threshold", sample.threshold)
        st.markdown(f"{sample.invited:,} people were drawn from below {below}, and no wave will have them.{found}")
        if has_lists:
            downloads(planner.sampled, sample.invited, "sample", "The sample")
        _ask_results("sample", "Enter the sample", lambda *found: _keep(hand, planner, sample=(*sample[:2], *found)))
        offer_to_remove_sample()
    elif (most := planner.largest_sample(threshold)) and planner.outlook.done <= planner.outlook.pool.depth(threshold):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.number_input("People in the sample", 1, most, min(USUAL_SAMPLE, most), 50, width=190)
            st.button("Draw it", on_click=attempt, args=(lambda: _keep(hand, planner, sample=(threshold, size, 0, 0)),))
    else:
        st.markdown("Too few people below this threshold are still to be invited.")


def _ask_results(key: str, label: str, keep: Callable[[int, int], None]) -> None:
    def enter() -> None:
        keep(st.session_state[f"{key}.tested"], st.session_state[f"{key}.cases"])

    with st.form(f"{key}.form", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        whose = " in the sample" * (key == "sample")
        st.number_input(f"Tested{whose}", 0, None, None, key=f"{key}.tested", width=190)
        st.number_input(f"Cases found{whose}", 0, None, None, key=f"{key}.cases", width=190)
        st.form_submit_button(label, on_click=attempt, args=(enter,))


def _keep(hand: InHand, planner: Planner, wave: tuple[int, ...] | None = None, sample: Any = None) -> None:
    """Counts that cannot be true are refused before they are kept."""
    before = progress()
    so_far = hand.list_of(planner.people).changed(
        waves=checked_waves([*before.waves, *filter(None, [wave])]),
        sample=checked_sample(sample or before.sample),
    )
    hand.planner(so_far)
    memory.current().update({PROGRESS: so_far.model_dump(mode="json"), FIRST_LIST: None})


def _take_back(change: dict[str, Any]) -> None:
    so_far = progress().changed(**change)
    memory.current().set(PROGRESS, so_far.model_dump(mode="json") if so_far.has_begun else None)
