"""Taking a file from the visitor."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard_core import api
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.errors import InputError
from dashboard_ui import workspace
from dashboard_ui.cohort import kept_upload
from dashboard_ui.frame import navigation
from dashboard_ui.server.settings import settings
from dashboard_ui.widgets.bound import attempt, bound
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


def ask(question: OpenQuestion, answer: Callable[[dict[str, Any]], None], key: str = "") -> None:
    """The reader's question, with a button for each answer. `answer` is given fields of `Reading`."""
    st.warning(literal(question.found), icon=":material/help:")
    with st.container(horizontal=True):
        for words, fields in question.answers.items():
            st.button(words, key=f"answer.{key}.{words}", on_click=attempt, args=(answer, dict(fields)))


def take_cohort() -> bool:
    """Any name is accepted, because a file's format is told from its content. True just after a cohort was opened."""
    mine = workspace.current()
    label = "Cohort file" if mine.cohort is None else "Cohort file, in place of this one"
    taken = take_file(label, _open_cohort_or_study, key="cohort") or st.session_state.pop("upload.answered", False)
    if taken and st.session_state.pop("upload.was_study", False):
        navigation.go("overview")
    if kept := kept_upload.waiting():
        _settle(kept)
    return taken and not kept


def take_study() -> bool:
    return take_file("Saved study", _open_study, ["study"])


def _open_study(content: bytes, _: str) -> None:
    workspace.current().open_study(api.open_study(content))


def _open_cohort_or_study(content: bytes, name: str) -> None:
    is_study = name.lower().endswith(".study")
    (_open_study if is_study else kept_upload.open_or_keep)(content, name)
    st.session_state["upload.was_study"] = is_study


def _settle(kept: kept_upload.KeptUpload) -> None:
    def answer(fields: Mapping[str, Any]) -> None:
        kept_upload.try_again(dict(fields))
        st.session_state["upload.answered"] = True

    with st.container(border=True):
        st.markdown(f"**{literal(kept.name)}** is waiting for your answer.")
        ask(OpenQuestion(kept.problem, answers=kept.answers), answer, "kept")
        if len(kept.sheets) > 1:
            choose = lambda sheet: answer({"sheet": sheet, "header_row": None, "hidden_rows": None})  # noqa: E731
            how = {"options": kept.sheets, "index": None, "placeholder": "Choose a sheet"}
            bound(st.selectbox, "Read another sheet", "kept.sheet", kept.reading.sheet, choose, **how)
        if not any("hidden_rows" in fields for fields in kept.answers.values()):
            move = lambda row: answer({"header_row": row})  # noqa: E731
            bound(st.number_input, "Take the names from row", "kept.row", kept.reading.header_row, move, min_value=1)
        st.button("Discard this file", type="tertiary", on_click=kept_upload.discard)
