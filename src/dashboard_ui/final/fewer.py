"""The tab that asks how few predictors will do."""

import streamlit as st

from dashboard_core.api import FewerPredictorsJob
from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import counted, listed
from dashboard_core.robustness.refitting import seconds_to_refit
from dashboard_core.simplifying.candidates import why_not_fewer, with_fewer
from dashboard_core.simplifying.jobs import seconds_to_try_fewer
from dashboard_core.simplifying.tables import usual_count
from dashboard_core.study.robustness import FewerPredictors
from dashboard_ui import workspace
from dashboard_ui.design import draft, edits
from dashboard_ui.final.added import add_button, remove_button
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.robustness.background import run_button
from dashboard_ui.widgets.remembered import remembered
from dashboard_ui.widgets.text import literal

STABILITY_READING = (
    "Would other people have given the same choice? A predictor that is chosen in well under 100% of samples has "
    "rivals that do about as well, so prefer whichever is easier to collect."
)
CHOSEN_ON_EVERYONE = (
    "These were chosen on everyone, so training them as a predictor set will flatter them. Quote the curve's result."
)


def fewer_predictors(results: Results) -> None:
    study, task, (fit,) = results.study, results.task, results.fits
    if fit.candidate and fit.candidate.recipe.keep:
        _already_cut(results)
    elif reason := why_not_fewer(task, fit):
        st.info(literal(reason), icon=":material/info:")
    elif fit.fewer:
        _findings(results, fit.fewer)
    else:
        st.markdown(
            "How few predictors would do nearly as well? Train the model again with its best 1, 2, 3 and so on."
        )
        pool = workspace.pool()
        seconds = seconds_to_try_fewer(task, fit, pool.workers)
        run_button(
            "fewer", "Try fewer predictors", lambda: FewerPredictorsJob(study, task, fit.name, pool), True, seconds
        )


def _already_cut(results: Results) -> None:
    names = [each.name for each in results.fits[0].model.inputs]
    st.markdown(f"This model reads only **{literal(listed(names))}**.")
    st.caption(
        "Finalising chooses again, on everyone. To fix these very predictors, make them a predictor set. For the "
        "curve, choose a method with all the predictors above."
    )
    table = show.numbers("comparison", results, metrics=("auc_difference", "brier_difference"))
    table = table.drop(columns=["p_value", "p_holm", "convention"])
    show.frame(table, "comparison", "Against the reference, on held-out people", without=("model",))
    with st.container(horizontal=True):
        _predictor_set_button(results, names)
        remove_button(results)


def _findings(results: Results, found: FewerPredictors) -> None:
    task, (fit,) = results.task, results.fits
    curve, choice = st.columns([3, 2], gap="large")
    with curve:
        show.chart("fewer_predictors", results)
    with choice:
        st.subheader("Choose how many", anchor=False)
        count = remembered(st.selectbox, "Predictors to keep", "keep", found.sizes, usual_count(found), width=160)
        st.markdown(f"The best {counted(count, 'predictor')}: **{literal(listed(found.best(count)))}**.")
        seconds = seconds_to_refit(fit, task, len(task.training_sets), workspace.pool().workers)
        add_button(results, "keep", f"Go on with the best {count}", lambda: with_fewer(task, fit, count), seconds)
        st.caption("This adds a model to the study, ready to finalise.")
        _predictor_set_button(results, found.best(count))
    table = show.numbers("fewer_predictors", results)
    show.frame(table, "fewer_predictors", "Each number of predictors", without=("model",))
    st.subheader(f"How stable are the best {count}?", anchor=False)
    st.caption(STABILITY_READING)
    show.frame(show.numbers("predictor_stability", results, keep=count), "predictor_stability", without=("model",))


def _predictor_set_button(results: Results, names: list[str]) -> None:
    """Only while Train has the study's own file."""
    mine, study = workspace.current(), results.study
    if mine.draft is None or mine.cohort is None or mine.cohort.fingerprint != study.cohort.fingerprint:
        return
    with st.container(width="content"):
        if any(set(each.columns) == set(names) for each in mine.draft.predictor_sets):
            navigation.link("train", "These are now a predictor set. Train it →")
        else:
            filters = study.spec.predictor_set(results.task.key.predictor_set).model_dump(mode="json")["filters"]
            entry = {"name": f"Best {len(names)}", "columns": names, "filters": filters}
            draft.edit_button("Make them a predictor set", "best", edits.added, "predictor_sets", entry)
        if results.task.method == "cv":
            st.caption(CHOSEN_ON_EVERYONE)
