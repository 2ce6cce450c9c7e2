"""A visitor's open tab, seen from outside its script. This leans on the insides of the pinned Streamlit."""

import asyncio
import time
from functools import partial

import streamlit as st
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx

WORKSPACE = "tab.workspace"
PATIENCE_SECONDS = 2
_request_rerun = AppSession.request_rerun
_waiting_ticks: dict[tuple[str, str], asyncio.Task[None]] = {}


async def comes_to_rest(tab: AppSession) -> bool:
    """Waits a little for the tab's script to end. Runs start only on this event loop, so True holds until an await."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while tab._scriptrunner is not None and time.monotonic() < deadline:
        await asyncio.sleep(0.02)
    return tab._scriptrunner is None


def hold_ticks_between_runs() -> None:
    """Makes the timer of `st.fragment` safe beside a change of page.

    Each tick of the browser's timer names the page, address and widgets as the browser last knew them. Streamlit folds
    it into whatever is running, so a tick that was on its way would undo a change of page, or leave the new one blank.
    """
    AppSession.request_rerun = _rerun_or_hold  # type: ignore[method-assign, assignment]


def _rerun_or_hold(tab: AppSession, asked: ClientState | None) -> None:
    if asked is None or not asked.is_auto_rerun:
        _request_rerun(tab, asked)
    elif (key := (tab.id, asked.fragment_id)) not in _waiting_ticks:
        _waiting_ticks[key] = asyncio.create_task(_tick(tab, asked))
        _waiting_ticks[key].add_done_callback(lambda _: _waiting_ticks.pop(key))


async def _tick(tab: AppSession, tick: ClientState) -> None:
    if await comes_to_rest(tab) and tab.has_fragment(tick.fragment_id):
        tick.page_script_hash, tick.query_string = tab._client_state.page_script_hash, tab._client_state.query_string
        tick.ClearField("widget_states")
        _request_rerun(tab, tick)


def note_workspace(key: str) -> None:
    st.session_state[WORKSPACE] = key


def empty_tabs(key: str) -> None:
    """Drops whatever Streamlit holds for the tabs that show this workspace, and redraws all but the caller's."""
    runtime, context = st.runtime.get_instance(), get_script_run_ctx(suppress_warning=True)
    for tab in [each.session for each in runtime._session_mgr.list_sessions()]:
        if WORKSPACE not in tab.session_state or tab.session_state[WORKSPACE] != key:
            continue
        runtime.uploaded_file_mgr.remove_session_files(tab.id)
        runtime.dataframe_source_mgr.clear_all_for_session(tab.id)
        tab.session_state.clear()
        # clear() keeps the widgets' callbacks, which hold data and would run at once against the emptied state.
        tab.session_state._new_widget_state.widget_metadata.clear()
        if not runtime.is_active_session(tab.id):
            runtime.clear_user_info_for_session(tab.id)  # Closes a session that is waiting for its tab to reconnect.
        elif context is None or context.session_id != tab.id:
            tab._call_soon_on_event_loop(partial(tab.request_rerun, None))
