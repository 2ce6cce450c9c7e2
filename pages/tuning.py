"""What did each tuner try, and did the search pay?"""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.tables.tuning import SETTING, setting_labels
from dashboard_core.wording.words import label_of
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_results
from dashboard_ui.widgets.remembered import remembered

READING = (
    "The tuning-fold score is the best of many tries, so it flatters; judge a tuner by the held-out log loss. "
    "One trial walks a whole path of penalties or rounds. Seconds are the workers' time."
)


def summary(results: Results) -> None:
    st.caption(READING)
    show.table("tuners", results, "")
    show.chart("trials", results)


def every_trial(results: Results) -> None:
    tuned = show.numbers("tuners", results).sort_values("trials", ascending=False)["model"].tolist()
    with st.container(horizontal=True):
        name = remembered(st.selectbox, "Model", "tuned", tuned, tuned[0], format_func=label_of, width=250)
        results = results.only(name)
        trials = show.numbers("trials", results)
        labels = setting_labels(results.fits[0].model.algorithm)
        varied = [each for each in labels if SETTING + each in trials and trials[SETTING + each].nunique() > 1]
        if varied:
            setting = remembered(
                st.selectbox, "Setting", "setting", varied, varied[0], format_func=labels.get, width=300
            )
    if varied:
        show.chart("trial_settings", results, setting=setting, label=labels[setting])
    unused = () if trials["generation"].any() else ("generation",)
    show.frame(trials, "trials", "Every trial", without=("model", "tuned_on", "best_so_far", *unused))


def genetic(results: Results) -> None:
    show.chart("generations", results)
    show.table("generations", results, "")


st.title("Tuning")
chosen = choose_results(classes=False)
if show.numbers("tuners", chosen).empty:
    st.info("None of these models was tuned here.", icon=":material/info:")
    navigation.link("train", "Train a model →")
    st.stop()
views = {
    "Summary": summary,
    "Every trial": every_trial,
    "Genetic search": None if show.numbers("generations", chosen).empty else genetic,
}
show.tabs("tuning", chosen, views)
