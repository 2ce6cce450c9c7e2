"""The method that the page is about."""

import streamlit as st

from dashboard_core.api import TrainingJob
from dashboard_core.evaluation.results import Results
from dashboard_core.wording.words import label_of
from dashboard_ui import workspace
from dashboard_ui.results.choosers import CHOOSER_WIDTH, choose_class, choose_task, require_study
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.remembered import remembered

METHOD = "final method"


def choose_subject() -> Results:
    """Results with one model, which has been fitted. With none to choose, it says so and ends the page."""
    study, mine = require_study(), workspace.current()
    if mine.is_training and mine.card and mine.card.is_training and (job := mine.training):
        poll(lambda: job.done, lambda: _progress(job))
        st.stop()
    with st.container(horizontal=True):
        task = choose_task(study)
        results = Results.of(study, task, class_name=choose_class(task))
        fitted = [fit.name for fit in results.fits if fit.developments]
        usual = final.source if (final := study.final(task)) else results.reference
        look = {"format_func": label_of, "width": CHOOSER_WIDTH}
        chosen = fitted and remembered(
            st.selectbox, "Method", METHOD, fitted, usual if usual in fitted else fitted[0], **look
        )
    if not chosen:
        st.info("This page needs a model that has been trained.", icon=":material/info:")
        st.stop()
    return results.only(chosen)


def model_in_use(results: Results) -> str:
    """The final model if it was made by the chosen method, and otherwise that method's own."""
    return results.study.in_use(results.task, results.models[0])


def _progress(job: TrainingJob) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(min(job.progress, 1.0), "Training. This page comes back when every model has finished.")
        st.button("Cancel", on_click=job.cancel, disabled=job.cancelled)
