"""Tables that make many new predictions. Workers make them, a model each, while the page stays usable."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard_core import api
from dashboard_core.api import Job, start_call
from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import counted
from dashboard_core.study.study import Fit
from dashboard_core.wording.words import label_of
from dashboard_ui import workspace
from dashboard_ui.results import show
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal


@dataclass(frozen=True)
class Question:
    fit: Fit
    table: str
    options: Hashable
    finals: int


def slow_numbers(name: str, results: Results, at_once: Sequence[str] = (), **options: Any) -> pd.DataFrame | None:
    """The table for the models that are ready, under a progress bar for the rest. None until one is ready.

    The models named in `at_once` take less time here than they would take to reach a worker.
    """
    jobs = workspace.current().jobs
    for stale in [key for key in list(jobs) if isinstance(key, Question) and key.fit not in results.study.fits]:
        jobs.pop(stale).cancel()
    asked = {}
    for fit in (fit for fit in results.fits if fit.name not in at_once):
        question = Question(fit, name, tuple(options.items()), len(results.study.finals))
        if question not in jobs:
            alone = replace(results.study, tasks=(results.task,), fits=(fit,))
            jobs[question] = start_call(workspace.pool(), partial(api.table, name=name, **options), alone)
        asked[question] = jobs[question]
    finished = {question: job for question, job in asked.items() if job.done}
    with st.container():
        if len(finished) < len(asked):
            running, drawn = list(asked.values()), len(finished)
            poll(lambda: sum(job.done for job in running) != drawn, lambda: _progress(running, drawn))
        else:
            _offer_retry({question: job for question, job in finished.items() if job.result is None})
    ready = [show.numbers(name, results.only(*at_once), **options)] if at_once else []
    ready += [job.result for job in finished.values() if job.result is not None]
    return pd.concat(ready, ignore_index=True) if ready else None


def _progress(jobs: list[Job], drawn: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(drawn / len(jobs), f"Working in the background: {drawn} of {counted(len(jobs), 'model')} ready")
        if st.button("Cancel", key="cancel-background"):
            for job in jobs:
                job.cancel()


def _offer_retry(unanswered: dict[Question, Job]) -> None:
    for question, job in unanswered.items():
        st.warning(literal(f"{label_of(question.fit.name)}: {job.error or 'Cancelled.'}"))
    if unanswered and st.button("Try again"):
        for question in unanswered:
            workspace.current().jobs.pop(question, None)
        st.rerun()
