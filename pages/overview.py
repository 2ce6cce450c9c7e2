"""Which model is best, and is the difference real?"""

import pandas as pd
import streamlit as st

from dashboard_core import api
from dashboard_core.evaluation.results import Results
from dashboard_core.phrases import counted
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.tables.comparison import with_every_model
from dashboard_core.tables.extraordinary import open_doubt
from dashboard_core.tables.likelihood_ratio import larger_sets
from dashboard_core.tables.rows import COUNTS
from dashboard_core.wording.words import label_of
from dashboard_ui.results import cohort_views, doubt, files, live, show
from dashboard_ui.results.choosers import choose_results, choose_threshold
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.results.whole_study import whole_study
from dashboard_ui.widgets.text import literal

CHARTS_OF_RISKS = [("roc", "calibration"), ("decision_curves", "risk_spread")]
CHARTS_OF_SCORES = [("roc", "precision_recall")]
TOPICS = {
    "best": "Best model",
    "difference": "Is the difference real?",
    "calibration": "Can the risks be trusted?",
    "predictors": "Do more predictors help?",
}
ADDED_VALUE_READING = (
    "Each model with the larger set, less itself with the smaller, on the same people. Higher AUC and net benefit are "
    "better, and so is a lower Brier score. Read the intervals: a large p does not show that predictors are useless."
)


def summary(results: Results) -> None:
    every = with_every_model(results)
    if doubted := open_doubt(results):
        doubt.ask(results, doubted)
    else:
        verdict(every, has_hidden=every.models != results.models)
    cautions(every, said=doubted.message if doubted else "")
    live.ranking(results)
    if len(results.task.target.classes) > 2:
        st.markdown(
            f"These charts are for **{literal(results.event_view.name)}** against the rest. Choose another class above."
        )
    for pair in CHARTS_OF_RISKS if results.risk_models else CHARTS_OF_SCORES:
        for column, name in zip(st.columns(2, gap="medium"), pair, strict=True):
            with column:
                show.chart(name, results)


def verdict(results: Results, has_hidden: bool) -> None:
    lines = show.numbers("verdict", results)
    cards(lines[lines["topic"] != "predictors"])
    for larger in larger_sets(Results.of(results.study, results.task)):
        lines = show.numbers("verdict", larger)
        cards(lines[lines["topic"] == "predictors"])
    if has_hidden:
        st.caption(f"The verdict and cautions are about all {len(results.models)} models, hidden or not.")


def cards(lines: pd.DataFrame) -> None:
    for column, line in zip(st.columns(len(lines), border=True) if len(lines) else [], lines.itertuples(), strict=True):
        with column.container(gap="xxsmall"):
            st.caption(TOPICS[line.topic])
            st.markdown(f"#### {literal(line.headline)}", anchors=False)
            st.markdown(literal(line.detail))


@redrawn_alone
def added_value(results: Results) -> None:
    st.caption(ADDED_VALUE_READING)
    threshold = choose_threshold(results)
    for place, larger in enumerate(larger_sets(results)):
        table = show.numbers("added_value", larger, thresholds=threshold)
        if len(table := table[table["model"].isin(results.models)]):
            title = f'"{larger.task.key.predictor_set}" less "{table["reference_set"].iloc[0]}"'
            name = "added_value" + f"_{place + 1}" * bool(place)
            show.frame(table, name, title, without=("reference_set", "threshold", *COUNTS))


def cautions(results: Results, said: str) -> None:
    lines: dict[str, list[str]] = {"warning": [], "note": []}
    table = show.numbers("cautions", results)
    for (level, text), rows in table[table["caution"] != said].groupby(["level", "caution"], sort=False):
        models = literal(", ".join(label_of(name) for name in rows["model"] if name))
        lines[level].append(f"**{models}**: {literal(text)}" if models else literal(text))
    if lines["warning"]:
        st.warning("  \n".join(lines["warning"]), icon=":material/warning:")
    if lines["note"]:
        st.expander(
            f"{counted(len(lines['note']), 'note')} on these results, with the checks and your answers"
        ).markdown("- " + "\n- ".join(lines["note"]))


def every_measure(results: Results) -> None:
    whole = Results.of(results.study, results.task, results.models)
    if whole.view is None:
        show.frame(show.numbers("performance", whole), "overall", "All classes together", without=COUNTS)
    table = show.numbers("performance", results)
    is_calibration = table["metric"].isin(metrics_in("means") + metrics_in("calibration"))
    show.frame(table[~is_calibration], "performance", "Ranking and error", without=COUNTS)
    show.frame(table[is_calibration], "calibration", "Calibration", without=COUNTS)
    st.caption("Each person's held-out risk, by their row in the file. This is patient data.")
    name = show.caption_for("Held-out risks", table[[]], **show.task_of(whole)).file_name("csv")
    files.of_numbers(lambda: api.TABLES["predictions"].over([whole]), name, "Held-out risks", key="predictions")


st.title("Overview")
chosen = choose_results()
has_many = len(chosen.study.tasks) > 1 or len(chosen.task.target.classes) > 2
views = {
    "Summary": summary,
    "Whole study": whole_study if has_many else None,
    "Added value": added_value if larger_sets(chosen) else None,
    "Every measure": every_measure,
    "Participants": cohort_views.participants,
}
show.tabs("overview", chosen, views)
