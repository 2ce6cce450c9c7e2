"""Are the people whom several models all flag more surely cases?"""

import streamlit as st

from dashboard_core.tables.results import Results
from dashboard_core.tables.words import word
from dashboard_ui import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_results, choose_threshold, remembered

AXES = {"flagged": "Number flagged", "threshold": "Threshold"}
CAVEAT = (
    "At one threshold a consensus flags fewer people than any of its models, so it looks better by construction. "
    "The fair comparison is at the same number flagged."
)


def curves(results: Results, at_least: int) -> None:
    measures = ("mean_marker", "ppv") if results.task.target.marker is not None else ("ppv",)
    st.info(CAVEAT, icon=":material/balance:")
    for measure in measures:
        for column, against in zip(st.columns(2, gap="medium"), ("threshold", "flagged"), strict=True):
            with column:
                title = f"{word(measure).label} by {AXES[against].lower()}"
                show.chart("consensus", results, None, title, at_least=at_least, measure=measure, against=against)
    show.chart("consensus", results, None, "Number flagged by threshold", at_least=at_least, measure="flagged")


def at_a_threshold(results: Results, at_least: int) -> None:
    table = show.numbers("consensus", results, thresholds=choose_threshold(results), at_least=at_least)
    show.frame(table, "consensus", without=("threshold", "marker"))


st.title("Consensus")
chosen = choose_results()
voters = sum(held.is_risk for held in chosen.each())
if voters < 2:
    st.info("A consensus needs at least two models that give risks. Show more models, or train another.")
    navigation.link("train", "Add an algorithm →")
    st.stop()
needed = remembered(
    st.selectbox,
    "Flag a person when",
    f"votes of {voters}",
    range(voters, 0, -1),
    voters,
    format_func=lambda votes: f"all {voters} models do" if votes == voters else f"at least {votes} of the {voters} do",
    width=250,
)
views = {"Curves": lambda each: curves(each, needed), "At a threshold": lambda each: at_a_threshold(each, needed)}
show.tabs("consensus", chosen, views)
