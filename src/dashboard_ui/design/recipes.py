"""How predictors are prepared."""

from functools import partial

import streamlit as st

from dashboard_core.data.cohort import number_text
from dashboard_ui.design import draft, edits, models
from dashboard_ui.design.starting_points import outcome_for
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal

IMPUTE = {
    "median": "Median, or commonest level",
    "bagged_trees": "Bagged trees",
    "iterative": "Iterative regression",
    "carry_forward": "Carried from the row above",
}
SCALE = {"standard": "Mean 0, standard deviation 1", "min_max": "From 0 to 1"}
CURVATURE = {
    "auto": "Splines, unless too few people need them",
    "splines": "Restricted cubic splines",
    "squares": "Squares",
    "none": "None: straight lines",
}
ENCODE = {
    "dummies": "Dummies",
    "one_hot": "One-hot",
    "label": "Label: levels numbered",
    "leave_one_out": "Leave-one-out",
    "target": "Cross-fitted target",
}
BALANCE = {"none": "None", "oversample": "Oversample the rarer classes"}
SELECT = {"none": "None: keep them all", "boruta": "Boruta"}


def show() -> None:
    part = models.whose("recipe")
    numbers, categories, rows = st.columns(3, gap="medium")
    with numbers:
        part.choice("scale", "Scale of numbers", SCALE)
        part.choice("curvature", "Curves, in regression models", CURVATURE)
        if part.get("curvature") != "none":
            part.several("curved", "Numbers to curve", draft.columns("number"), "All that have enough values")
        part.widget(st.checkbox, "yeo_johnson", "Yeo-Johnson transformation")
    with categories:
        part.choice("encode", "Coding of categories", ENCODE)
        tip = "Each becomes one number, in the order of its levels. Set that order on the Cohort page."
        part.several("ordinal", "Categories with an order", draft.columns("category"), help=tip)
        _bands(part)
    with rows:
        part.choice("impute", "Missing values", IMPUTE)
        part.choice("select", "Selection of predictors", SELECT)
        if part.get("select") != "none":
            part.number("boruta_rounds", "Boruta's rounds")
        part.choice("balance", "Balancing", BALANCE)
        if part.get("balance") != "none":
            tip = "Without this, risks of the rarer classes come out far too high."
            part.widget(st.checkbox, "correct_balance", "Correct risks back to the true shares", help=tip)
    st.caption("Every step learns from training rows only.")


def _bands(part: draft.Part) -> None:
    bands = part.get("bands")

    def choose(names: list[str]) -> None:
        part.set(
            bands={name: bands.get(name) or outcome_for(draft.cohort(), name, "cuts").cuts or [0.5] for name in names}
        )

    def cut(name: str, text: str) -> None:
        changed = {**bands, name: sorted(set(edits.listed_numbers(text)))}
        part.set(bands={column: cuts for column, cuts in changed.items() if cuts})

    label, options = part.label("bands", "Numbers to cut into bands"), including(draft.columns("number"), *bands)
    bound(st.multiselect, label, part.key("bands"), list(bands), choose, options=options, placeholder="None")
    for name, cuts in bands.items():
        text = ", ".join(map(number_text, cuts))
        bound(st.text_input, f"Cut {literal(name)} at", part.key(f"bands.{name}"), text, partial(cut, name))
