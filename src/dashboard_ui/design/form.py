"""Three decisions, and the rest folded away."""

import streamlit as st

from dashboard_ui import workspace
from dashboard_ui.design import (
    checks,
    cohorts,
    comparators,
    draft,
    exchange,
    models,
    outcomes,
    people,
    predictors,
    recipes,
    tuning,
    validation,
)
from dashboard_ui.widgets.text import literal

FURTHER_OPTIONS = {
    "Cohorts": cohorts.show,
    "People and weights": people.show,
    "Validation": validation.validation,
    "Imputing and coding": recipes.show,
    "Tuning": tuning.show,
    "Models": models.one_model,
    "Comparison": comparators.show,
    "Papers' protocols": exchange.presets,
    "Design file": exchange.design_file,
}
NEED_A_MODEL = (recipes.show, tuning.show, models.one_model)


def show() -> None:
    with st.card("1 · What to predict", height="content"), st.container(gap="xsmall"):
        outcomes.show()
    if workspace.current().draft is None:
        with st.expander("Or load a saved design", type="compact"):
            exchange.design_file()
        return
    with st.card("2 · What to predict it from", height="content"), st.container(gap="xsmall"):
        predictors.show()
    with st.card("3 · Which algorithms to compare", height="content"):
        models.algorithms()
    if rows := people.summary():
        st.caption(f"{literal(rows)} To change this, see People and weights under More options.")
    with st.container():
        checks.show(draft.spec())
    more = st.expander("More options", icon=":material/tune:", key="design.more", on_change="rerun")
    if more.open:
        with more:
            _further_options()


def _further_options() -> None:
    tabs = st.tabs(list(FURTHER_OPTIONS), key="design.more.tab", on_change="rerun")
    for tab, show_options in zip(tabs, FURTHER_OPTIONS.values(), strict=True):
        if tab.open:
            with tab:
                if show_options in NEED_A_MODEL and not draft.spec().candidates:
                    st.caption("Choose an algorithm first.")
                else:
                    show_options()
