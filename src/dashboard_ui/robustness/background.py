"""Refitting in the background. What it finds joins the study, whichever page the visitor is on by then."""

import threading
from collections.abc import Callable

import streamlit as st

from dashboard_core.api import RefittingJob
from dashboard_core.errors import InputError
from dashboard_ui import workspace
from dashboard_ui.server.limits import check_run
from dashboard_ui.widgets.long_runs import start_button
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal


class Check:
    """A job that is done only once its findings are in the workspace's study."""

    def __init__(self, job: RefittingJob, mine: workspace.Workspace) -> None:
        self.job, self.error, self.done = job.start(), "", False
        self._study_id = mine.card.id if mine.card else ""
        threading.Thread(target=self._keep, args=(mine,), daemon=True).start()

    def cancel(self) -> None:
        self.job.cancel()

    def _keep(self, mine: workspace.Workspace) -> None:
        try:
            self.job.wait()
            self.error = self.job.error or ""
            mine.amend_study(self.job.added_to, self._study_id)
        except InputError as error:
            self.error = str(error)
        finally:
            self.done = True


def run_button(key: str, label: str, make: Callable[[], RefittingJob], ready: bool = True, seconds: float = 0) -> None:
    """The button that starts a check; while that runs, its progress and Cancel. It should take `seconds`."""
    mine, key = workspace.current(), f"robustness.{key}"
    check = mine.jobs.get(key)
    if check and not check.done:
        poll(lambda: check.done, lambda: _progress(check.job, key))
        return
    shown = mine.study
    mine.refresh()
    if check and mine.study is not shown and not mine.is_training:
        # The findings arrived after this run of the page had taken its study.
        st.rerun()
    if start_button(label, seconds, type="primary", key=key, disabled=mine.is_training or not ready):
        try:
            check_run(seconds)
            mine.jobs[key] = Check(make(), mine)
        except InputError as error:
            st.error(literal(error), icon=":material/error:")
        else:
            st.rerun()
    elif mine.is_training:
        st.caption("This can start once training has finished.")
    elif check and check.error:
        st.error(literal(check.error), icon=":material/error:")
    elif check and check.job.cancelled:
        st.caption("The last run was cancelled.")


def _progress(job: RefittingJob, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        doing = "Stopping" if job.cancelled else "Working in the background"
        st.progress(job.progress, f"{doing}: {job.steps_done:,} of {job.steps:,} refits")
        st.button("Cancel", key=f"{key}.cancel", on_click=job.cancel, disabled=job.cancelled)
