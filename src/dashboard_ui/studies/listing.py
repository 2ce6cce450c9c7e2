"""The visitor's studies, on the Start page."""

from functools import partial

import streamlit as st

from dashboard_core.phrases import counted
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.studies.changes import in_a_line
from dashboard_ui.widgets.bound import attempt, bound
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace.studies import Card


def show() -> None:
    mine = workspace.current()
    cards = mine.cards
    if cards:
        st.subheader("Your studies", anchor=False)
    for place, card in reversed(list(enumerate(cards))):
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False, key=f"card-{card.id}"):
            with st.container(gap=None):
                st.markdown(f"**{literal(card.name)}**{_badges(card)}")
                st.caption(literal(" · ".join(filter(None, _facts(card)))))
                if words := _difference(card, cards[:place]):
                    st.caption(literal(words))
            if st.button("Open", key=f"studies.open.{card.id}"):
                mine.show(card.id)
                navigation.go("overview")
            _more(card)
    if sum(card.models > 0 for card in cards) > 1:
        with (comparing := st.expander("Compare two studies", key="studies.compare", on_change="rerun")):
            if comparing.open:
                from dashboard_ui.studies import comparison

                comparison.show()
    _cohorts()


def _badges(card: Card) -> str:
    shown = workspace.current().card
    badges = {
        ":blue-badge[On show]": shown is not None and shown.id == card.id,
        ":green-badge[Planned analysis]": card.own_try.is_planned,
        ":orange-badge[Training]": card.is_training,
        ":orange-badge[Unfinished]": not (card.is_complete or card.is_training or card.validates is not None),
    }
    return "".join(f" {badge}" for badge, applies in badges.items() if applies)


def _facts(card: Card) -> list[str]:
    models = counted(card.models, "model") * (not card.is_training)
    return [card.cohort, f"{card.made:%Y-%m-%d %H:%M}", models, card.best and f"Best: {card.best}"]


def _difference(card: Card, earlier: tuple[Card, ...]) -> str:
    if card.validates is not None:
        return f'External validation of "{card.validates}".' if card.validates else "An external validation."
    alike = [each for each in earlier if each.own_try.people == card.own_try.people and each.validates is None]
    if not alike or not card.setup or not alike[-1].setup:
        return ""
    before, now = (each.setup.changed(draft=each.spec) for each in (alike[-1], card) if each.setup)
    return f'Since "{alike[-1].name}": {in_a_line(now.since(before)) or "the design is the same"}.'


def _more(card: Card) -> None:
    mine = workspace.current()
    with st.popover("Rename or remove", type="tertiary", key=f"studies.more.{card.id}"), st.container(width=320):
        bound(st.text_input, "Study's name", f"studies.name.{card.id}", card.name, partial(mine.rename, card.id))
        st.caption("Removing cannot be undone. The design still counts as one that was tried on these people.")
        st.button("Remove this study", key=f"studies.remove.{card.id}", on_click=attempt, args=(mine.remove, card.id))


def _cohorts() -> None:
    """Those with work that no study holds yet."""
    mine = workspace.current()
    if mine.cohort is not None and all(mine.setup != card.setup for card in mine.cards):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"You are setting up a study of **{literal(mine.cohort.name)}**.", width="stretch")
            navigation.link("train", "Go on to Train →")
    for setup in mine.set_aside:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{literal(setup.name)}** was set aside, with your work on it.", width="stretch")
            if st.button("Go back to it", key=f"studies.back.{setup.people}"):
                mine.set_up(setup)
                navigation.go("train" if setup.draft else "cohort")
            key = f"studies.forget.{setup.people}"
            st.button("Remove it", key=key, type="tertiary", on_click=attempt, args=(mine.forget, setup))
