"""What has changed on Cohort and Train since the results on show, and going back."""

from collections.abc import Sequence

import streamlit as st

from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.text import literal

MOST_LISTED = 4


def in_a_line(changes: Sequence[str]) -> str:
    more = len(changes) - MOST_LISTED
    return "; ".join([*changes[:MOST_LISTED], *[f"{more} more"] * (more > 0)])


def since_results() -> str:
    mine = workspace.current()
    card = mine.card
    return in_a_line(mine.setup.since(card.setup)) if card and card.setup and mine.cohort is not None else ""


def notice() -> None:
    mine = workspace.current()
    if not (changes := since_results()) or not (card := mine.card):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False, key="stale"):
        st.markdown(
            f":orange[:material/history:] The results on show are of **{literal(card.name)}**. "
            f"The design on Train has changed since: {literal(changes)}.",
            width="stretch",
        )
        navigation.link("train", "Go to Train →")
        st.button("Restore this design", type="tertiary", on_click=attempt, args=(mine.set_up, card.setup))


def undo_button(key: str) -> None:
    mine = workspace.current()
    changes = in_a_line(mine.setup.since(mine.history[-1])) if mine.history else ""
    st.button(
        "Undo",
        key=f"undo.{key}",
        icon=":material/undo:",
        disabled=not mine.history,
        help=literal(f"Takes back: {changes}.") if changes else None,
        on_click=attempt,
        args=(mine.undo,),
    )
