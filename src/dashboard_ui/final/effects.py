"""The tabs that say what each predictor does, and what a larger set of them adds."""

from functools import partial

import streamlit as st

from dashboard_core.api import CHARTS
from dashboard_core.evaluation.results import Results
from dashboard_core.explain.effects import MOST_PREDICTORS, predictors_used
from dashboard_core.study.final import FINAL
from dashboard_core.tables.added_value import whether_it_helps
from dashboard_core.tables.likelihood_ratio import larger_sets
from dashboard_core.tables.rows import COUNTS
from dashboard_ui import workspace
from dashboard_ui.final.choosing import model_in_use
from dashboard_ui.results import show
from dashboard_ui.results.background import slow_numbers
from dashboard_ui.results.choosers import choose_threshold
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.widgets.remembered import remembered_several
from dashboard_ui.widgets.text import literal

AT_FIRST = 6
ADDED_VALUE_READING = (
    "The likelihood-ratio test, on everyone, says whether the added predictors carry any information. The "
    "differences, in those tested, say how much."
)


def effects(results: Results) -> None:
    name = model_in_use(results)
    model, rows = results.study.model(results.task, name), results.study.rows_behind(results.task, name)
    if name == FINAL:
        st.caption("These are of the final model, fitted on everyone.")
    elif rows.size:
        later = " Once it is finalised, they are from everyone." * (rows.size < results.task.rows.size)
        st.caption(f"These are of the model trained on {rows.size:,} rows, before finalising.{later}")
    tests, names = show.numbers("chi_squared", results), predictors_used(model)
    leading = [each for each in dict.fromkeys([*tests["predictor"], *names]) if each in names]
    key, limit = f"effects of {results.models[0]}", {"max_selections": MOST_PREDICTORS}
    if chosen := tuple(remembered_several(st.multiselect, "Predictors shown", key, names, leading[:AT_FIRST], **limit)):
        _curves(results, chosen, model.learner.family == "regression")
    if len(tests):
        show.chart("chi_squared", results, tests)
        show.frame(tests, "chi_squared", "Wald tests of the terms", without=("model",))


def _curves(results: Results, names: tuple[str, ...], is_quick: bool) -> None:
    if is_quick:
        table = show.numbers("effects", results, predictors=names)
    else:
        view = results.event_view.name
        table = slow_numbers("effects", results, predictors=names, class_name=view)
    if table is None or table.empty:
        return
    chart = CHARTS["effect"]
    st.caption(literal(f"{chart.reading} {table['note'].iloc[0]}"))
    drawn = table["predictor"].unique().tolist()
    for start in range(0, len(drawn), 2):
        for column, name in zip(st.columns(2, gap="medium"), drawn[start : start + 2], strict=False):
            with column:
                figure, own = chart.figure(table, results.study, predictor=name), table[table["predictor"] == name]
                figure.update_layout(title_text="", margin_t=24)
                show.figure(figure, own, f"effect_{drawn.index(name) + 1}", f"Effect of {name}", "")


@redrawn_alone
def added_value(results: Results) -> None:
    st.caption(ADDED_VALUE_READING)
    threshold = choose_threshold(results)
    for place, larger in enumerate(larger_sets(results)):
        suffix = f"_{place + 1}" * bool(place)
        key = ("whether it helps", larger.task.key, larger.view)
        if answer := workspace.current().memo(key, partial(whether_it_helps, larger)):
            st.info(f"**{literal(answer.headline)}.**", icon=":material/info:")
        if len(test := show.numbers("likelihood_ratio", larger)):
            show.frame(test, f"likelihood_ratio{suffix}", "Likelihood-ratio test, on everyone")
        else:
            st.caption("There is a likelihood-ratio test only where one set holds the other, in the original study.")
        table = show.numbers("added_value", larger, thresholds=threshold)
        if len(table := table[table["model"].isin(results.models)]):
            show.frame(
                table,
                f"added_value{suffix}",
                "Differences, in those tested",
                without=("reference_set", "threshold", "p_value", *COUNTS),
            )
