"""Following background work without redrawing the whole page."""

from collections.abc import Callable

import streamlit as st


def poll(has_news: Callable[[], bool], draw: Callable[[], object], seconds: float = 0.4) -> None:
    """Calls `draw` every so many `seconds`, and redraws the page once there is news.

    Every page polls through this. `server.tabs` keeps its timer from meeting a change of page.
    """

    @st.fragment(run_every=seconds)
    def look() -> None:
        if has_news():
            st.rerun()
        draw()

    look()
