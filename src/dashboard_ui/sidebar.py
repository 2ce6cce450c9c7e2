"""Under the menu: what the visitor has open, how training is going, and saving or deleting it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from dashboard_ui import visitor, workspace
from dashboard_ui.settings import settings
from dashboard_ui.text import counted, literal

if TYPE_CHECKING:
    from dashboard_core.study.study import Study


def show(follow_training: bool) -> None:
    mine = workspace.current()
    with st.sidebar.container(gap="xsmall"):
        if mine.cohort is not None:
            st.caption(f"**{literal(mine.cohort.name)}** · {counted(len(mine.cohort), 'row')}")
        if mine.is_training and follow_training:
            _training_progress(mine.study)
        with st.container(horizontal=True, gap="small"):
            if mine.study and mine.study.fits and st.button("Save study", type="tertiary", icon=":material/save:"):
                offer_study(mine.study)
            if mine.cohort is not None and st.button("Delete my data", type="tertiary", icon=":material/delete:"):
                _confirm_deletion()
        if visitor.sign_in_is_set_up():
            name = st.user.get("name") or st.user.get("email") or ""
            st.button(f"Sign out {literal(name)}", type="tertiary", icon=":material/logout:", on_click=st.logout)


@st.fragment(run_every=1)
def _training_progress(shown: Study | None) -> None:
    mine = workspace.current()
    mine.refresh()
    if not (mine.training and mine.is_training) or mine.study is not shown:
        st.rerun()
    st.progress(mine.training.progress, f"Training: {mine.training.progress:.0%}")


@st.dialog("Save this study")
def offer_study(study: Study) -> None:
    from dashboard_core.study.file import study_bytes

    st.warning(
        "**This file holds patient data**: every row of the cohort, with the models and their predictions. "
        "Keep it as you would the cohort's own file.",
        icon=":material/lock:",
    )
    st.download_button(
        "Download the study",
        lambda: study_bytes(study),
        file_name="patient-data.study",
        mime="application/octet-stream",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


@st.dialog("Delete my data")
def _confirm_deletion() -> None:
    st.write(
        "This stops your jobs and removes your cohort, design and results from the server at once. It cannot be "
        f"undone. Left alone, they are deleted {settings().expiry_hours:g} hours after your last visit."
    )
    if st.button("Delete everything", type="primary"):
        workspace.delete_current()
        st.rerun()
