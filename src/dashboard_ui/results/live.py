"""The models so far, best first."""

import streamlit as st

from dashboard_core.api import Study
from dashboard_core.evaluation.results import Results
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.tables.rows import COUNTS
from dashboard_core.tables.verdict import yardstick_of
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_class, choose_task, who_was_tested


def leaderboard(study: Study) -> None:
    """The leaderboard beside the ROC curves, for the Train page."""
    with st.container(horizontal=True):
        task = choose_task(study)
        results = Results.of(study, task, class_name=choose_class(task))
    if not results.models:
        st.caption("No model has finished for this choice yet.")
        return
    st.caption(who_was_tested(results))
    left, right = st.columns(2, gap="medium")
    with left:
        ranking(results, columns=2)
    with right:
        show.chart("roc", results)


def ranking(results: Results, columns: int = 4) -> None:
    """A binary outcome is ranked by AUC, and several classes by log loss."""
    whole = Results.of(results.study, results.task, results.models)
    ranked_by = yardstick_of(whole)
    metrics = tuple(dict.fromkeys([ranked_by.metric, *metrics_in("leaderboard", whole.view is None)]))[:columns]
    table = show.numbers("performance", whole, metrics=metrics)
    first = table[table["metric"] == metrics[0]].set_index("model")["estimate"]
    order = table["model"].map(first.rank(ascending=not ranked_by.higher_is_better, method="first", na_option="bottom"))
    title = "Leaderboard" if whole.view else "Leaderboard, over all classes"
    show.frame(table.iloc[order.argsort(kind="stable")], "leaderboard", title, without=COUNTS)
