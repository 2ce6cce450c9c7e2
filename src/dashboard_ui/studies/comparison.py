"""Two studies side by side, and paired where they tested the same people."""

import pandas as pd
import streamlit as st

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.stats.metrics import metrics_in
from dashboard_core.tables.comparison import study_comparison
from dashboard_core.tables.rows import COUNTS
from dashboard_core.tables.verdict import yardstick_of
from dashboard_ui import workspace
from dashboard_ui.results import show as results_show
from dashboard_ui.results.choosers import who_was_tested
from dashboard_ui.widgets.remembered import remembered
from dashboard_ui.widgets.text import literal


def show() -> None:
    names = {card.id: card.name for card in workspace.current().cards if card.models}
    left, right = st.columns(2, gap="medium")
    with left:
        first_id, first = _choose("This study", "first", names, list(names)[-1])
    with right:
        others = {key: name for key, name in names.items() if key != first_id}
        second_id, second = _choose("Against", "second", others, list(others)[-1])
    memo, key = workspace.current().memo, (first_id, first.task.key, second_id, second.task.key)
    both = {names[first_id]: first, names[second_id]: second}
    results_show.frame(memo(("side by side", key), lambda: _side_by_side(both)), "studies", without=COUNTS)
    try:
        metrics = [yardstick_of(first).difference]
        paired = memo(("paired studies", key), lambda: study_comparison(first, second, metrics))
    except InputError as error:
        st.info(literal(error), icon=":material/info:")
        return
    title = f"{names[first_id]}, less {names[second_id]}"
    results_show.frame(paired, "paired_studies", title)
    st.caption("Each model is compared with its namesake in the other study, among the people whom both tested.")


def _choose(label: str, key: str, names: dict[str, str], default: str) -> tuple[str, Results]:
    mine = workspace.current()
    study_id = remembered(st.selectbox, label, f"compared {key}", list(names), default, format_func=names.get)
    study = mine.memo(("compared", study_id), lambda: mine.study_of(study_id))
    tasks = {" · ".join(name for _, name in task.key): task for task in study.tasks if study.fits_of(task)}
    name = next(iter(tasks))
    if len(tasks) > 1:
        name = remembered(st.selectbox, f"{label}: task", f"compared {key} task", list(tasks), name)
    results = Results.of(study, tasks[name])
    st.caption(who_was_tested(results))
    return study_id, results


def _side_by_side(both: dict[str, Results]) -> pd.DataFrame:
    tables = [
        api.TABLES["performance"].of(results, metrics=metrics_in("leaderboard")).assign(study=name)
        for name, results in both.items()
    ]
    table = pd.concat(tables, ignore_index=True)
    return table[["study", *table.columns.drop("study")]]
