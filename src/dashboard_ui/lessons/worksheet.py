"""The worksheet and its key, for the lessons that a teacher picks."""

import streamlit as st

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.worksheet import worksheet
from dashboard_ui.widgets.downloads import download


def offer(with_key: bool) -> None:
    picked = st.pills("Lessons on the worksheet", LESSONS, selection_mode="multi", key="sheet", bind="query-params")
    chosen = picked or list(LESSONS)
    with st.container(horizontal=True):
        download("Worksheet", lambda: worksheet(chosen), "worksheet.html")
        if with_key:
            download("Key", lambda: worksheet(chosen, answers=True), "worksheet-key.html")
    st.caption("Open in a browser, and print." + ("" if picked else " With none picked, it has them all."))
