"""The tab that fits the chosen method on everyone, and says what to expect of it."""

from dataclasses import replace

import streamlit as st

from dashboard_core.api import Finalising, FinalisingJob, Study
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.ratios import ratios_of
from dashboard_core.robustness.refitting import seconds_to_refit
from dashboard_core.study.final import Final
from dashboard_core.tables.extraordinary import open_doubt
from dashboard_core.wording.words import label_of, word
from dashboard_ui import workspace
from dashboard_ui.final.choosing import METHOD
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.robustness.background import run_button
from dashboard_ui.widgets.bound import attempt
from dashboard_ui.widgets.remembered import remembered
from dashboard_ui.widgets.text import literal
from dashboard_ui.workspace import memory

SAMPLES = (50, 100, 200, 500, 1000)


def finalise(results: Results) -> None:
    study, task, (fit,), pool = results.study, results.task, results.fits, workspace.pool()
    is_regression, final = fit.model.learner.family == "regression", study.final(task)
    is_done = final is not None and final.source == fit.name
    if doubt := open_doubt(results):
        st.warning(literal(doubt.message), icon=":material/warning:")
    if final and is_done:
        _findings(results, final)
    else:
        more = ", bootstraps it to correct for overfitting," * is_regression
        st.markdown(
            f"The comparison chose a method. Finalising fits **{literal(label_of(fit.name))}** on everyone{more} and "
            "makes it the model that scoring, exports and the report use."
        )
        if final:
            st.caption(f"The final model is now made from {literal(label_of(final.source))}. It will be kept.")
    holder = st.expander("Finalise again") if is_done and is_regression else st
    with holder.container(horizontal=True, vertical_alignment="bottom"):
        samples = SAMPLES[2]
        if is_regression:
            samples = remembered(st.selectbox, "Bootstrap samples", "final samples", SAMPLES, samples, width=170)
        if not (final and is_done and final.samples in (0, samples)):
            seconds = seconds_to_refit(fit, task, 1, pool.workers)
            seconds += seconds_to_refit(fit, task, samples * is_regression, pool.workers, hold_tuning=True)
            label = "Finalise again" if is_done else "Finalise this model"
            run_button(
                "finalise",
                label,
                lambda: FinalisingJob(Finalising(study, task, fit.name, samples), pool),
                True,
                seconds,
            )
    _earlier(study.finals_of(task)[:-1])


def _findings(results: Results, final: Final) -> None:
    people = results.task.target.observed(results.task.rows).sampling.people
    shrunk = f", and shrunk by a factor of **{final.shrinkage[0]:.3f}**" if final.shrinkage else ""
    st.success(
        f"The final model is **{literal(label_of(final.source))}**, fitted on all **{people:,}** people{shrunk}. "
        "Scoring, validation, exports and the report now use it.",
        icon=":material/check_circle:",
    )
    for note in final.notes:
        st.warning(literal(note), icon=":material/warning:")
    show.frame(show.numbers("final", results), "final", "Performance to expect", without=("model",))
    st.caption(literal(f"{final.method} In another place or time it may do worse, so validate it there."))
    navigation.link("score_people", "Score people with it →")
    if final.model.learner.family == "regression":
        title = word(ratios_of(final.model)).label
        if st.toggle(f"Show its {title.lower()}"):
            show.frame(show.numbers("final_ratios", results), "final_ratios", title, without=("model",))


def _earlier(finals: tuple[Final, ...]) -> None:
    def restore(chosen: Final) -> None:
        def last(study: Study) -> Study:
            return replace(
                study,
                finals=tuple(
                    sorted(study.finals, key=lambda each: each.name == chosen.name and each.task == chosen.task)
                ),
            )

        workspace.current().amend_study(last)
        memory.current().set(METHOD, chosen.source)

    if finals:
        with st.expander("Earlier final models"):
            for each in finals:
                with st.container(horizontal=True, vertical_alignment="center"):
                    samples = f", {each.samples:,} bootstrap samples" * bool(each.samples)
                    st.markdown(f"**{each.name}**: {literal(label_of(each.source))}{samples}", width="content")
                    st.button("Use it again", key=f"restore.{each.number}", on_click=attempt, args=(restore, each))
