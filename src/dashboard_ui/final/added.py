"""Adding a simpler model to the study on show, going on with it, and taking it out again."""

from collections.abc import Callable

import streamlit as st

from dashboard_core.api import AddingJob, without_model
from dashboard_core.evaluation.results import Results
from dashboard_core.simplifying.jobs import is_removable
from dashboard_core.spec import Candidate
from dashboard_ui import workspace
from dashboard_ui.final.choosing import METHOD
from dashboard_ui.robustness.background import run_button
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.workspace import memory


def add_button(results: Results, key: str, label: str, make: Callable[[], Candidate], seconds: float = 0) -> None:
    """Once the model is trained, it becomes the page's method."""
    awaited = f"awaited.{key}.{memory.current().study_id}"
    task, name = st.session_state.get(awaited, (None, ""))
    if task == results.task.key and any(fit.name == name for fit in results.study.fits_of(results.task)):
        del st.session_state[awaited]
        attempt(memory.current().set, METHOD, name)
        st.rerun()

    def job() -> AddingJob:
        adding = AddingJob(results.study, results.task, make(), workspace.pool())
        st.session_state[awaited] = results.task.key, adding.candidate.name
        return adding

    run_button(key, label, job, seconds=seconds)


def remove_button(results: Results) -> None:
    (fit,) = results.fits
    if is_removable(results.study, fit):
        arguments = (workspace.current().amend_study, lambda study: without_model(study, results.task, fit.name))
        st.button("Remove this model", icon=":material/close:", on_click=attempt, args=arguments)
