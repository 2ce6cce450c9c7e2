"""The tab that rebuilds a model on bootstrap samples."""

import streamlit as st

from dashboard_core.api import InstabilityJob
from dashboard_core.evaluation.results import Results
from dashboard_core.robustness.instability import DEFAULT_REBUILDS
from dashboard_core.robustness.instability_tables import UNSETTLED
from dashboard_core.robustness.refitting import is_tuned, needs_folds, seconds_to_refit
from dashboard_core.wording.words import number_words
from dashboard_ui import workspace
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_model, choose_threshold
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.robustness.background import run_button
from dashboard_ui.widgets.remembered import remembered, remembered_value
from dashboard_ui.widgets.text import literal

REBUILDS = (20, 50, 100, 200, 500, 1000)
OPTIMISM_READING = (
    "Apparent is the model scored on the people who trained it. Optimism is how much the rebuilds flattered "
    "themselves, and corrected is apparent less optimism. It should be close to the held-out result."
)


def instability(results: Results) -> None:
    study, task = results.study, results.task
    trained = {fit.name: fit.candidate for fit in results.fits if fit.candidate}
    if not trained:
        st.info("Rebuilding needs a model that was trained on this study's own cohort.", icon=":material/info:")
        return
    st.markdown("Would another sample of the same size have given people other risks? Rebuild the model to see.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = choose_model(results, list(trained))
        rebuilds = remembered(st.selectbox, "Rebuilds", "rebuilds", REBUILDS, DEFAULT_REBUILDS, width=130)
        has_choice = is_tuned(study.fit(task, model)) and not needs_folds(trained[model])
        explanation = "Off, the tuned settings are held fixed: far quicker, but it understates instability somewhat."
        retune = has_choice and remembered_value(
            st.toggle, "Tune again in every rebuild", "retune", False, help=explanation
        )
    fit, pool = study.fit(task, model), workspace.pool()
    run_button(
        "instability",
        "Rebuild the model",
        lambda: InstabilityJob(study, task, [model], pool, rebuilds, retune),
        seconds=seconds_to_refit(fit, task, rebuilds, pool.workers, hold_tuning=has_choice and not retune),
    )
    if found := fit.instability:
        st.caption(literal(found.method))
        _findings(results.only(model))


@redrawn_alone
def _findings(results: Results) -> None:
    threshold = choose_threshold(results)
    summary = show.numbers("instability", results, thresholds=threshold).iloc[0]
    at = number_words("threshold", threshold)
    st.markdown(
        f"A rebuild moves a person's risk by **{100 * summary['risk_shift']:.1f} percentage points** on average. "
        f"At a threshold of {at} it changes the decision for **{summary['crossing']:.1%}** of people, and "
        f"**{summary['unsettled']:.1%}** change in more than {UNSETTLED:.0%} of rebuilds."
    )
    for column, name in zip(st.columns(2, gap="medium"), ("risk_instability", "decision_instability"), strict=True):
        with column:
            show.chart(name, results, thresholds=threshold)
    st.subheader("Optimism correction", anchor=False)
    optimism = show.numbers("optimism", results)
    if optimism.empty:
        st.caption("This is for regression models. A model that can memorise its rows defeats the correction.")
    else:
        st.caption(OPTIMISM_READING)
        show.frame(optimism, "optimism", without=("model",))
