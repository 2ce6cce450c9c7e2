"""Each visitor's own cohort, design, jobs and results, and the one pool of workers that they all share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard_ui.server.limits import limits
from dashboard_ui.server.tabs import hold_ticks_between_runs
from dashboard_ui.server.visitor import visitor_key
from dashboard_ui.workspace.registry import Registry
from dashboard_ui.workspace.state import Workspace
from dashboard_ui.workspace.workers import close_pool, pool, warm_pool

__all__ = ["Workspace", "current", "delete_current", "lifespan", "pool", "warm_pool"]


@cache
def _registry() -> Registry:
    return Registry(limits())


def current() -> Workspace:
    """The workspace of the visitor whose page is being drawn."""
    workspace = _registry().open(visitor_key())
    if context := get_script_run_ctx():
        workspace.tabs.add(context.session_id)
    return workspace


def delete_current() -> None:
    """Removes the visitor's files and jobs, and whatever Streamlit holds for any of their tabs."""
    tabs = tuple(current().tabs)
    _registry().delete(visitor_key())
    runtime = st.runtime.get_instance()
    for tab in tabs:
        runtime.uploaded_file_mgr.remove_session_files(tab)
        runtime.media_file_mgr.clear_session_refs(tab)
        if session := runtime.get_app_session(tab):
            session.session_state.clear()
            # clear() keeps the widgets' callbacks, which hold data and would run at once against the emptied state.
            session.session_state._new_widget_state.widget_metadata.clear()
        else:
            runtime.clear_user_info_for_session(tab)  # Closes a session that is waiting for its tab to reconnect.
    runtime.media_file_mgr.remove_orphaned_files()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    hold_ticks_between_runs()
    with _registry().tidying():
        yield
    close_pool()
