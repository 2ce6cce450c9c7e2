"""Which predictors do the models lean on, and how?"""

import pandas as pd
import streamlit as st

from dashboard_core.evaluation.results import Results
from dashboard_core.explain.importance import METHODS
from dashboard_core.explain.imputed import seconds_to_pool
from dashboard_core.explain.over_time import assumes_proportional_hazards
from dashboard_core.explain.ratios import regressions
from dashboard_core.study.study import Fit
from dashboard_core.wording.words import number_words, word
from dashboard_ui.frame import navigation
from dashboard_ui.results import show
from dashboard_ui.results.background import slow_numbers
from dashboard_ui.results.choosers import choose_model, choose_results
from dashboard_ui.widgets.remembered import recalled, remembered, remembered_value
from dashboard_ui.workspace import memory

LONGEST_WAIT = 3
LINEARITY_READING = (
    "Each number is tested for a bend in its relation with the {}, given the others, in the training rows. "
    "A curved predictor needs splines, squares or bands in a regression model."
)
CAUSES_READING = (
    "The event and the competing event each have a hazard, and a person's risk depends on both: a predictor that "
    "brings the competing event sooner leaves less time for the event."
)
HAZARDS_READING = (
    "Cox regression assumes that each predictor's effect is as strong late in follow-up as early. Where it is not, "
    "the hazard ratio is an average over time, and risks before the horizon may be off. Risks at the horizon often "
    "stay sound: see Calibration, or compare with logistic regression, which makes no such assumption. One test in "
    "twenty finds a change by chance, and a large cohort shows changes too small to matter."
)


def suited(results: Results, method: str) -> tuple[str, ...]:
    return tuple(fit.name for fit in results.fits if METHODS[method].suits(fit))


def importance(results: Results) -> None:
    methods = [method for method in METHODS if suited(results, method)]
    look = {"format_func": lambda key: word(key).label, "horizontal": True}
    method = remembered(st.radio, "Measured by", "importance", methods, methods[0], **look)
    measured = results.only(*suited(results, method))
    quick = [fit.name for fit in measured.fits if METHODS[method].is_quick(fit)]
    table = slow_numbers("importance", measured, quick, methods=(method,))
    if table is not None:
        if len(results.task.target.classes) > 2:
            st.caption("Importance is over all the classes together.")
        count = len(results.task.predictors)
        everything = count > 15 and recalled("every_predictor", False)
        show.chart("importance", results, table, most=count if everything else 15)
        if count > 15:
            remembered_value(st.toggle, f"Show all {count} predictors", "every_predictor", False)


def shap(results: Results) -> None:
    table = slow_numbers("shap", results.only(choose_model(results, suited(results, "shap"))))
    if table is None:
        return
    table = table[table["class"] == results.event_view.name]
    show.chart("shap_beeswarm", results, table)
    left, right = st.columns(2, gap="medium")
    with left:
        names = table["shap"].abs().groupby(table["predictor"]).mean().sort_values(ascending=False).index.tolist()
        predictor = remembered(st.selectbox, "Predictor", "predictor", names, names[0])
        show.chart("shap_dependence", results, table, predictor=predictor)
    with right:
        risks = table.groupby("row")["risk"].first().sort_values(ascending=False)
        words = {row: f"Row {row}: risk {number_words('risk', risk)}" for row, risk in risks.items()}
        row = remembered(
            st.selectbox,
            "Person",
            memory.OF_THIS_STUDY + "person",
            list(words),
            next(iter(words)),
            format_func=words.get,
        )
        show.chart("shap_person", results, table, row=row)


def one_of(results: Results, fits: list[Fit]) -> Results:
    return results.only(choose_model(results, [fit.name for fit in fits]))


def ratios(name: str, results: Results) -> pd.DataFrame | None:
    """None while a long multiple imputation goes on in the background."""
    st.caption("These come from the people who trained the model, and not from testing it.")
    if seconds_to_pool(results, results.models[0]) > LONGEST_WAIT:
        return slow_numbers(name, results)
    with st.spinner("Allowing for missing values"):
        return show.numbers(name, results)


def odds_ratios(results: Results) -> None:
    results = one_of(results, regressions(results, "odds_ratios"))
    if len(classes := results.task.target.classes) > 2:
        if results.event_view.name == classes[0]:
            st.info("Every other class is compared with this one. Choose another class above.", icon=":material/info:")
            return
        st.text(f'The odds of "{results.event_view.name}" rather than "{classes[0]}".')
    if (table := ratios("odds_ratios", results)) is None:
        return
    table = table[table["class"] == results.event_view.name]
    show.chart("odds_ratios", results, table)
    show.frame(table, "odds_ratios", without=("model",))


def hazard_ratios(results: Results) -> None:
    results = one_of(results, regressions(results, "hazard_ratios"))
    if (table := ratios("hazard_ratios", results)) is None:
        return
    if table["cause"].nunique() > 1:
        st.text(CAUSES_READING)
    show.chart("hazard_ratios", results, table)
    show.frame(table, "hazard_ratios", without=("model",))


def plain_cox(results: Results) -> list[Fit]:
    return list(filter(assumes_proportional_hazards, results.fits))


def proportional_hazards(results: Results) -> None:
    results = one_of(results, plain_cox(results))
    st.subheader("Do the effects stay the same over time?", anchor=False)
    st.caption(HAZARDS_READING)
    with st.spinner("Testing each predictor"):
        show.frame(show.numbers("proportional_hazards", results), "proportional_hazards", without=("model",))


def of_hazards(results: Results) -> list[Fit]:
    return [fit for fit in results.fits if fit.developments and fit.model.has_hazards]


def risks_over_time(results: Results) -> None:
    show.chart("risks_over_time", one_of(results, of_hazards(results)))


def linearity(results: Results) -> None:
    st.subheader("Box-Tidwell test of linearity", anchor=False)
    st.caption(LINEARITY_READING.format("log hazard" if results.task.target.follow_up else "log odds"))
    with st.spinner("Fitting one regression for each number"):
        show.table("box_tidwell", results, "")


def selectors(results: Results) -> list[str]:
    return [fit.name for fit in results.fits if fit.developments and fit.model.recipe and fit.model.recipe.selection]


def boruta(results: Results) -> None:
    results = results.only(choose_model(results, selectors(results)))
    show.chart("boruta", results)
    show.frame(show.numbers("boruta", results), "boruta", without=("model", "p5", "p95"))


st.title("Predictors")
chosen = choose_results(or_worse=False)
if not suited(chosen, "permutation"):
    st.info("These are columns of existing risks, so there is no model to look inside.", icon=":material/info:")
    navigation.link("train", "Train a model to compare with them →")
    st.stop()
views = {
    "Importance": importance,
    "SHAP": shap,
    "Hazard ratios": hazard_ratios if regressions(chosen, "hazard_ratios") else None,
    "Odds ratios": odds_ratios if regressions(chosen, "odds_ratios") else None,
    "Proportional hazards": proportional_hazards if plain_cox(chosen) else None,
    "Risks over time": risks_over_time if of_hazards(chosen) else None,
    "Linearity": linearity,
    "Boruta": boruta if selectors(chosen) else None,
}
show.tabs("predictors", chosen, views)
