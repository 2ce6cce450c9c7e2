"""The method that the page is about."""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.study.final import FINAL
from dashboard_ui.results.choosers import choose_class, choose_model, choose_task, require_study


def choose_subject() -> Results:
    """Results with one model, which has been fitted. With none to choose, it says so and ends the page."""
    study = require_study()
    with st.container(horizontal=True):
        task = choose_task(study)
        results = Results.of(study, task, class_name=choose_class(task))
        fitted = [fit.name for fit in results.fits if fit.developments]
        chosen = choose_model(results, fitted, "Method", "final method") if fitted else None
    if chosen is None:
        st.info("This page needs a model that has been trained.", icon=":material/info:")
        st.stop()
    return results.only(chosen)


def model_in_use(results: Results) -> str:
    """The final model if it was made by the chosen method, and otherwise that method's own."""
    final = results.study.final(results.task)
    return FINAL if final and final.source == results.models[0] else results.models[0]
