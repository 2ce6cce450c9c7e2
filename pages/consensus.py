"""Are the people whom several models all flag more surely cases?"""

from functools import partial

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import CHOOSER_WIDTH, choose_results, choose_threshold
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.widgets.remembered import remembered

CAVEAT = (
    "At one threshold, requiring agreement flags fewer people, which flatters the consensus. "
    "The fair comparison is at the same number flagged."
)


def votes_needed(voters: int) -> int:
    words = {votes: f"at least {votes} of the {voters} agree" for votes in range(voters, 0, -1)}
    words |= {voters: f"all {voters} models agree", 1: "any model says so"}
    look = {"format_func": words.get, "width": CHOOSER_WIDTH}
    return remembered(st.selectbox, "Flag a person when", f"votes of {voters}", list(words), voters, **look)


def both_ways(results: Results, measure: str) -> None:
    st.info(CAVEAT, icon=":material/balance:")
    left, right = st.columns(2, gap="medium")
    with left:
        show.chart("consensus", results, title="At the same threshold", at_least=needed, measure=measure)
    with right:
        title = "At the same number flagged"
        show.chart("consensus", results, title=title, at_least=needed, measure=measure, against="flagged")


def number_flagged(results: Results) -> None:
    show.chart("consensus", results, title="Number flagged", at_least=needed, measure="flagged")


@redrawn_alone
def at_a_threshold(results: Results) -> None:
    table = show.numbers("consensus", results, thresholds=choose_threshold(results), at_least=needed)
    show.frame(table, "consensus", without=("threshold", "marker"))


st.title("Consensus")
chosen = choose_results()
risk_models = len(chosen.risk_models)
if risk_models < 2:
    st.info("A consensus needs at least two models that give risks. Show more models, or train another.")
    navigation.link("train", "Add an algorithm →")
    st.stop()
needed = votes_needed(risk_models)
views = {
    "Mean marker": None if chosen.task.target.marker is None else partial(both_ways, measure="mean_marker"),
    "PPV": partial(both_ways, measure="ppv"),
    "Number flagged": number_flagged,
    "At a threshold": at_a_threshold,
}
show.tabs("consensus", chosen, views)
