"""Parts of a page that redraw by themselves when their slider moves."""

from collections.abc import Callable
from functools import wraps

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_ui import workspace
from dashboard_ui.frame.shell import show_error
from dashboard_ui.widgets import address

View = Callable[[Results], None]


def redrawn_alone(view: View, has_tabs: bool = False) -> View:
    """For a view whose choices bear on nothing outside it. The menu, sidebar and choosers are then not sent again."""

    @st.fragment
    @wraps(view)
    def draw(results: Results) -> None:
        # Another tab may have shown another study since, or a model may have finished.
        if workspace.current().study is not results.study:
            st.rerun()
        # The page's tabs write the address themselves, once they have read it.
        if not has_tabs:
            address.write()
        try:
            view(results)
        except InputError as error:
            show_error(error)

    return draw
