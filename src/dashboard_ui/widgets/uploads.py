"""Taking a file from the visitor."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui import workspace
from dashboard_ui.server.settings import settings
from dashboard_ui.widgets.text import literal


def take_file(label: str, use: Callable[[bytes, str], None], types: Sequence[str] | None = None, key: str = "") -> bool:
    """An uploader that calls `use(content, name)` once and then lets the file go. True just after that succeeded.

    An InputError from `use` is shown under the uploader.
    """
    if not settings().uploads:
        st.caption("Uploads are off on this server. The samples on the Start page are there to use.")
        return False
    key = f"upload.{key or label}"
    taken, result = f"{key}.taken", f"{key}.result"
    file = st.file_uploader(label, type=types, key=f"{key}.{st.session_state.get(taken, 0)}")
    if file is not None:
        with st.spinner("Reading the file"):
            try:
                use(file.getvalue(), file.name)
                st.session_state[result] = ""
            except InputError as error:
                st.session_state[result] = str(error)
            # A new key empties the widget, but Streamlit would keep the bytes until the tab closed.
            st.session_state[taken] = st.session_state.get(taken, 0) + 1
            if context := get_script_run_ctx():
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        st.rerun()
    refusal = st.session_state.pop(result, None)
    if refusal:
        st.error(literal(refusal), icon=":material/error:")
    return refusal == ""


def take_cohort() -> bool:
    """Any name is accepted, because the reader tells a file's format from its content."""
    mine = workspace.current()
    label = "Cohort file" if mine.cohort is None else "Cohort file, to replace this one and its results"
    return take_file(label, mine.open_file, key="cohort")


def take_study() -> bool:
    def open_it(content: bytes, _: str) -> None:
        workspace.current().open_study(api.open_study(content))

    return take_file("Saved study", open_it, ["study"])
