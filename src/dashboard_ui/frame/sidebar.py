"""Under the menu: what the visitor has open, how training is going, and saving or deleting it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import streamlit as st

from dashboard_core import api
from dashboard_ui import workspace
from dashboard_ui.server import visitor
from dashboard_ui.server.limits import keeping_words
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

if TYPE_CHECKING:
    from dashboard_core.api import Study


def show(follow_training: bool) -> None:
    mine = workspace.current()
    with st.sidebar.container(gap="xsmall"):
        if mine.cards:
            names, shown = {card.id: card.name for card in reversed(mine.cards)}, mine.card and mine.card.id
            how = {"options": list(names), "format_func": names.get, "placeholder": "Choose a study"}
            # New names make a new widget, or the browser would go on showing the old ones.
            bound(st.selectbox, "Study on show", f"sidebar.study.{hash(tuple(names.items()))}", shown, mine.show, **how)
        elif mine.cohort is not None:
            st.caption(f"**{literal(mine.cohort.name or 'Cohort')}**", wrap=False)
        if mine.is_training and follow_training:
            training_progress(mine.study)
        with st.container(gap=None):
            if mine.study and mine.study.fits:
                offer_study(mine.study, "sidebar.save", "tertiary")
            if mine.has_work or mine.notice or memory.Memory().is_on_disk:
                _offer_deletion()
        if visitor.sign_in_is_set_up():
            name = st.user.get("name") or st.user.get("email") or ""
            st.button(f"Sign out {literal(name)}", type="tertiary", icon=":material/logout:", on_click=st.logout)


def training_progress(shown: Study | None) -> None:
    """Also redraws the page whenever a model has finished."""
    mine = workspace.current()
    if job := mine.training:
        poll(lambda: mine.has_moved_on(shown), lambda: st.progress(job.progress, f"Training: {job.progress:.0%}"), 1)


def offer_study(study: Study, key: str, emphasis: Literal["secondary", "tertiary"] = "secondary") -> None:
    """A popover, which unlike a dialog stays open while arriving models redraw the page."""
    with_choices = memory.current().to_save(study)
    with st.popover("Save study", type=emphasis, icon=":material/save:", key=key), st.container(width=340):
        st.warning(
            "**This file holds patient data**: every row of the cohort, with the models, their predictions and your "
            "choices. Keep it as you would the cohort's own file.",
            icon=":material/lock:",
        )
        download(
            "Download the study",
            lambda: api.study_bytes(with_choices()),
            "patient-data.study",
            f"{key}.download",
            type="primary",
        )


def _offer_deletion() -> None:
    with st.popover("Delete my data", type="tertiary", icon=":material/delete:", key="sidebar.delete"):
        st.markdown(
            "This stops your jobs and removes your files, designs and results at once. It cannot be undone. "
            + keeping_words(),
            width=340,
        )
        if st.button("Delete everything", type="primary"):
            workspace.delete_current()
            st.rerun()
