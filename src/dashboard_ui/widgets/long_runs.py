"""Starting work that may take very long."""

from typing import Any

import streamlit as st

from dashboard_ui.server.limits import long_run_question

LOOK = ("type", "icon", "width", "disabled")


def start_button(label: str, seconds: float, **how: Any) -> bool:
    """`st.button`, except that it asks first if the run is expected to take long."""
    question = long_run_question(seconds)
    if not question or how.get("disabled"):
        return st.button(label, **how)
    with st.popover(label, **{name: how[name] for name in LOOK if name in how}):
        st.markdown(question)
        how.update(icon=None, width="content")
        return st.button("Yes, start", **how)
