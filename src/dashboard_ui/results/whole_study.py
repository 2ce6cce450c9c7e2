"""Every model on every task, with a choice of rows."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard_core import api
from dashboard_core.charts.forest import of_classes
from dashboard_core.evaluation.results import Results
from dashboard_core.stats.metrics import METRICS, metrics_in
from dashboard_core.wording.words import word
from dashboard_ui import workspace
from dashboard_ui.results import show
from dashboard_ui.widgets.remembered import remembered, remembered_several

PARTS = {"outcome": "Outcomes", "predictor_set": "Predictor sets", "cohort": "Cohorts"}
WIDTH = 200


def whole_study(results: Results) -> None:
    study, memo = results.study, workspace.current().memo
    metrics = [key for key in metrics_in() if METRICS[key].needs != "nothing"]
    with st.container(horizontal=True):
        look = {"format_func": lambda key: word(key).label, "width": WIDTH}
        metric = remembered(st.selectbox, "Measure", "forest", metrics, "auc", **look)
        forest = memo(("forest", metric), lambda: api.table(study, "performance", metrics=[metric]))
        wanted = {part: _some(label, part, forest[part], "All of them") for part, label in PARTS.items()}
        graded = [task.key.outcome for task in study.tasks if len(task.target.classes) > 2]
        names = forest.loc[forest["outcome"].isin(graded) & (forest["class"] != ""), "class"]
        classes = _some("Classes", "class", names, "One for each task")

    def chosen(table: pd.DataFrame) -> pd.DataFrame:
        for part, names in {**wanted, "model": results.models}.items():
            table = table[table[part].isin(names)] if names else table
        return of_classes(table, classes)

    show.chart("forest", results, chosen(forest), metric=metric, classes=tuple(classes))
    show.frame(chosen(memo("every AUC", lambda: _areas(study))), "auc", "AUC of every model and task")


def _areas(study: api.Study) -> pd.DataFrame:
    """Each task's classes, after all of them together."""
    together = api.table(study, "performance", metrics=["auc"]).query("`class` == ''")
    table = pd.concat([api.table(study, "auc"), together], ignore_index=True)
    task = table.groupby(list(PARTS), sort=False).ngroup()
    return table.iloc[np.lexsort((table["class"] != "", task))]


def _some(label: str, part: str, values: pd.Series, otherwise: str) -> list[str]:
    """None means that nothing is narrowed."""
    if len(names := values.unique().tolist()) < 2:
        return []
    return remembered_several(st.multiselect, label, f"forest.{part}", names, placeholder=otherwise, width=WIDTH)
