"""How well does each model tell those with the outcome from those without?"""

from typing import Any

import streamlit as st

from dashboard_core import api
from dashboard_core.charts import THINNED
from dashboard_core.evaluation.results import Results
from dashboard_core.tables.rows import COUNTS
from dashboard_ui import workspace
from dashboard_ui.results import conventions, show
from dashboard_ui.results.choosers import CHOOSER_WIDTH, choose_model, choose_results, choose_threshold
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.widgets.remembered import remembered, remembered_value

IDI_READING = (
    "IDI is how much further apart the model pushes the mean risks of events and non-events. Overconfidence alone "
    "raises it, so trust a gain only if the Brier difference is below zero too."
)
C_READING = (
    "The AUC asks who has the event by the horizon. Harrell's C also asks who has it sooner, so it is usually lower."
)
CELLS = ("true_positives", "false_positives", "false_negatives", "true_negatives", "censored")


def curves(results: Results) -> None:
    for column, name in zip(st.columns(2, gap="medium"), ("roc", "precision_recall"), strict=True):
        with column:
            show.chart(name, results)
    st.subheader("Area under the ROC curve", anchor=False)
    show.table("auc", results, "", auc_interval=conventions.auc_interval(results))


def differences(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        everyone = Results.of(results.study, results.task).models
        reference = choose_model(results, everyone, "Compare with", "reference")
        pairs = "all" if remembered_value(st.toggle, "Every pair", "every_pair", False) else "reference"
    table = show.numbers("comparison", results, reference=reference, pairs=pairs)
    is_auc = table["metric"] == "auc_difference"
    show.chart("comparison", results, table[is_auc])
    show.frame(table[is_auc], "auc_difference", "Paired DeLong tests")
    st.subheader("Gain in the risks themselves", anchor=False)
    st.caption(IDI_READING)
    show.frame(table[~is_auc], "idi")


def predictor_sets(results: Results) -> None:
    key, event = results.task.key, results.event_view.name
    sets = [task.key.predictor_set for task in results.study.find_tasks(key.outcome, None, key.cohort)]
    reference = remembered(st.selectbox, "Compare with", "reference_set", sets, sets[0], width=CHOOSER_WIDTH)
    wanted: dict[str, Any] = {
        "outcome": key.outcome,
        "cohort": key.cohort,
        "class_name": event,
        "reference_set": reference,
    }
    table = workspace.current().memo(
        ("predictor sets", *wanted.values()), lambda: api.table(results.study, "predictor_set_comparison", **wanted)
    )
    table = table[table["model"].isin(results.models)]
    show.chart("predictor_set_comparison", results, table)
    show.frame(table, "predictor_set_comparison", "Paired tests", without=("reference_set", *COUNTS))


@redrawn_alone
def at_a_threshold(results: Results) -> None:
    table = show.numbers("classification", results, thresholds=choose_threshold(results))
    show.frame(table[table["metric"] != "accuracy"], "classification", without=("threshold", *CELLS))
    left, right = st.columns(2, gap="medium")
    with left:
        show.chart("roc", results, show.numbers("roc", results, **THINNED), marks=table)
    with right:
        counts = table.drop_duplicates("model").filter(["model", "threshold", *CELLS])
        show.frame(counts, "counts", "Counts", ("threshold",), **show.task_of(results))
        if "censored" in table:
            st.caption("Those censored before the horizon are in no cell. The shares above allow for them.")


def over_time(results: Results) -> None:
    show.chart("auc_over_time", results)
    st.subheader("Over the whole time to the horizon", anchor=False)
    st.caption(C_READING)
    show.frame(show.numbers("performance", results, metrics=("auc", "c_index")), "c_index", without=COUNTS)


def all_classes(results: Results) -> None:
    show.chart("confusion", results)
    show.frame(show.numbers("class_metrics", results), "class_metrics", "Precision, recall and F1", COUNTS)
    if len(results.models) > 1:
        show.table(
            "comparison", Results.of(results.study, results.task, results.models), "Paired tests over all classes"
        )


st.title("Discrimination")
chosen = choose_results()
task_key = chosen.task.key
has_other_sets = len(chosen.study.find_tasks(task_key.outcome, None, task_key.cohort)) > 1
views = {
    "Curves": curves,
    "Compare models": differences if len(chosen.study.fits_of(chosen.task)) > 1 else None,
    "Compare predictor sets": predictor_sets if has_other_sets else None,
    "At a threshold": at_a_threshold if chosen.risk_models else None,
    "Over time": over_time if chosen.task.target.follow_up else None,
    "All classes": all_classes if len(chosen.task.target.classes) > 2 else None,
}
show.tabs("discrimination", chosen, views)
