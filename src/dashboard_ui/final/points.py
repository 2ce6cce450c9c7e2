"""The tab that makes a points score for paper."""

import streamlit as st

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.points import is_points_score
from dashboard_core.learners.algorithms.points import MOST_POINTS
from dashboard_core.simplifying.candidates import MOST_ON_PAPER, USUAL_PREDICTORS, points_score, why_no_points
from dashboard_core.study.final import FINAL
from dashboard_ui.design.edits import listed
from dashboard_ui.final.added import add_button, remove_button
from dashboard_ui.final.choosing import model_in_use
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_model
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.remembered import remembered, remembered_several, remembered_value
from dashboard_ui.widgets.text import literal

SCALES = (2, 3, 4, 5, 10, 20, 50)
INTRODUCTION = (
    "A score to add up by hand. It takes the best few predictors, cuts each number into bands, and gives every answer "
    "whole points. All of that is learned from training rows, so the held-out people show what it loses."
)


def points(results: Results) -> None:
    is_one = is_points_score(results.fits[0].model)
    if is_one:
        _score(results)
    if reason := why_no_points(results.task):
        if not is_one:
            st.info(reason, icon=":material/info:")
        return
    if is_one:
        st.subheader("Try another", anchor=False)
    else:
        st.markdown(INTRODUCTION)
        fits = results.study.fits_of(results.task)
        if any(fit.developments and is_points_score(fit.model) for fit in fits):
            st.caption("To see a score that you have made, choose it as the method above.")
    _form(results)


def _form(results: Results) -> None:
    task, cohort = results.task, results.study.cohort
    counts = range(1, min(len(task.predictors), MOST_ON_PAPER) + 1)
    numbers = [name for name in task.predictors if cohort.column(name).kind == "number"]
    with st.container(horizontal=True):
        usual = min(USUAL_PREDICTORS, counts[-1])
        count = remembered(st.selectbox, "Predictors", "points predictors", counts, usual, width=130)
        most = remembered(
            st.selectbox, "Points for the strongest", "most points", SCALES, MOST_POINTS.default, width=190
        )
        own = remembered_several(
            st.multiselect, "Cut these where I say", "points cut", numbers, placeholder="None", width=360
        )
    with st.container(horizontal=True):
        how = {"placeholder": "Such as 50, 65, 80", "width": 260}
        typed = {
            name: remembered_value(st.text_input, f"Cut {literal(name)} at", f"cuts {name}", "", **how) for name in own
        }
    add_button(results, "points", "Make a points score", lambda: points_score(task, count, most, _cuts(typed)))


def _cuts(typed: dict[str, str]) -> dict[str, list[float]]:
    try:
        return {name: [float(each) for each in listed(text)] for name, text in typed.items() if listed(text)}
    except ValueError:
        raise InputError("Give the cuts as numbers with commas between them, such as 50, 65, 80.") from None


def _score(results: Results) -> None:
    study, task, name = results.study, results.task, model_in_use(results)
    if name == FINAL:
        st.caption("These are the final model's points, learned from everyone. The held-out results are its method's.")
    for column, table in zip(st.columns([3, 2], gap="large"), ("points", "points_risk"), strict=True):
        with column:
            lines = show.numbers(table, results)
            show.frame(lines[lines["model"] == name], table, api.TABLES[table].title, without=("model",))
    with st.container(horizontal=True):
        download("Sheet to print (Word)", lambda: api.points_sheet(study, name, **dict(task.key)), "points_score.docx")
        remove_button(results)
    if others := [fit.name for fit in study.fits_of(task) if fit.name != results.models[0]]:
        st.subheader("What it loses on held-out people", anchor=False)
        against = choose_model(results, others, "Against", "points against")
        show.frame(show.numbers("points_loss", results, reference=against), "points_loss")
