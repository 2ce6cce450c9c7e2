"""Would acting on a model do more good than acting on everyone or no one?"""

import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.stats.net_benefit import GRID_ENDS, highest_useful_threshold
from dashboard_ui.results import show
from dashboard_ui.results.choosers import choose_model, choose_results, choose_threshold, percent_slider, require_risks
from dashboard_ui.results.sliding import redrawn_alone
from dashboard_ui.widgets.remembered import remembered_value


def highest_threshold(results: Results) -> float:
    return percent_slider(
        "Highest threshold", "highest", results, GRID_ENDS, highest_useful_threshold(results.prevalence)
    )


@redrawn_alone
def curves(results: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        up_to = highest_threshold(results)
        explanation = "Divided by the prevalence, so that 1 is the most that any model could achieve."
        standardised = remembered_value(st.toggle, "Standardised", "standardised", False, help=explanation)
    show.chart("decision_curves", results, up_to=up_to, standardised=standardised)


@redrawn_alone
def difference(results: Results) -> None:
    everyone = Results.of(results.study, results.task).models
    with st.container(horizontal=True, gap="medium"):
        reference = choose_model(results, everyone, "Compare with", "reference")
        model = choose_model(results, [name for name in everyone if name != reference], "Model", "challenger")
        up_to = highest_threshold(results)
    show.chart("net_benefit_difference", results.only(model), reference=reference, up_to=up_to)


@redrawn_alone
def avoided(results: Results) -> None:
    show.chart("tests_avoided", results, up_to=highest_threshold(results))


@redrawn_alone
def at_a_threshold(results: Results) -> None:
    threshold = choose_threshold(results)
    st.caption(
        f"This threshold treats one missed case as worth {(1 - threshold) / threshold:,.4g} needless tests or "
        "treatments. A net benefit of 0.04 is as good as finding 4 cases in 100 people with no false alarms."
    )
    show.frame(show.numbers("net_benefit", results, thresholds=threshold), "net_benefit", without=("threshold",))


st.title("Decision curves")
chosen = choose_results()
require_risks(chosen)
views = {
    "Net benefit": curves,
    "Compare two models": difference if len(chosen.study.fits_of(chosen.task)) > 1 else None,
    "Tests avoided": avoided,
    "At a threshold": at_a_threshold,
}
show.tabs("decision_curves", chosen, views)
