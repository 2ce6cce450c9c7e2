"""Models as they arrive."""

import time
from collections import defaultdict

import streamlit as st

from dashboard_core.api import Study, TrainingJob
from dashboard_core.learners import model_label
from dashboard_core.phrases import counted
from dashboard_core.study.final import FINAL
from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.frame.sidebar import offer_study
from dashboard_ui.results.live import leaderboard
from dashboard_ui.training import generations, starting
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal

POLL_SECONDS = 0.2
# Drawing takes the processor from the workers, so models that finish close together appear together.
SECONDS_BETWEEN_DRAWINGS = 1.5
SCROLL_TO_TOP = "<script>document.querySelector('[data-testid=stMain]').scrollTo(0, 0)</script>"


def show() -> None:
    mine = workspace.current()
    study = mine.study
    if study is None:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, height=44, border=False):
        if mine.is_training and mine.training:
            job, reached = mine.training, generations.reached()
            due = time.monotonic() + SECONDS_BETWEEN_DRAWINGS * bool(study.fits)
            poll(
                lambda: (
                    (mine.has_moved_on(study) and (job.done or time.monotonic() > due))
                    or generations.reached() != reached
                ),
                lambda: _progress(job, study),
                POLL_SECONDS,
            )
            st.button("Cancel", icon=":material/stop:", on_click=_cancel, disabled=mine.training.cancelled)
        else:
            _ending(study)
    with st.container():
        _failures(study)
        generations.show()
    if study.fits:
        leaderboard(study)
    elif mine.is_training:
        st.caption("Each model appears here as it finishes. You can leave this page or close the tab meanwhile.")
    if st.session_state.pop(starting.JUST_STARTED, False):
        st.html(SCROLL_TO_TOP, unsafe_allow_javascript=True)


def _progress(job: TrainingJob, study: Study) -> None:
    """Only this bar is redrawn between models, which leaves the processor to the workers."""
    doing = "Stopping" if job.cancelled else "Training"
    st.progress(
        min(job.progress, 1.0), f"{doing}: {len(study.fits):,} of {counted(study.fits_expected, 'model')} finished"
    )


def _cancel() -> None:
    st.session_state[starting.ON_TO_RESULTS] = False
    if job := workspace.current().training:
        job.cancel()


def _ending(study: Study) -> None:
    job = workspace.current().training
    complete = len(study.fits) == study.fits_expected and not study.lost
    if st.session_state.pop(starting.ON_TO_RESULTS, False) and complete:
        navigation.go("overview")
    cancelled = job is not None and job.cancelled
    if complete and not cancelled:
        line = f":green[:material/check_circle:] **Finished:** {counted(len(study.fits), 'model')}."
    else:
        ended = "Cancelled" if cancelled else "Finished"
        expected = counted(study.fits_expected, "model")
        line = f":orange[:material/warning:] **{ended}** with {len(study.fits):,} of {expected}"
        line += ", and no final model." if any(each.name == FINAL for each in study.lost) else "."
        if cancelled and generations.reached():
            line += " A genetic search keeps its best so far."
    st.markdown(line, width="stretch")
    st.button("Change the design", on_click=starting.show_view, args=(starting.DESIGN,))
    if study.fits:
        offer_study(study, "train.save")
    if study.fits and st.button("See the results", type="primary", icon=":material/arrow_forward:"):
        navigation.go("overview")


def _failures(study: Study) -> None:
    job = workspace.current().training
    if job and job.error:
        st.error(literal(f"Training stopped. {job.error}"), icon=":material/error:")
    by_reason = defaultdict(list)
    for failure in study.failures:
        by_reason[failure.reason].append(model_label(failure.name))
    for reason, names in by_reason.items():
        share = f" ({counted(len(names), 'model')} in all)" if len(set(names)) < len(names) else ""
        st.warning(f"**{literal(', '.join(dict.fromkeys(names)))}**{share}: {literal(reason)}")
