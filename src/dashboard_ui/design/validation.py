"""How models are tested, and what they are compared with."""

import streamlit as st

from dashboard_core.learners import model_label
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_ui.design import draft
from dashboard_ui.results import conventions
from dashboard_ui.widgets.bound import bound

METHODS = {"auto": "Automatic", "holdout": "Hold-out", "cv": "Nested cross-validation"}


def validation() -> None:
    spec, part = draft.spec(), draft.Part.at("validation")
    given = spec.validation
    with st.grid(3):
        tip = "Automatic holds people out if that leaves 100 of every class to test on, and otherwise cross-validates."
        part.choice("method", "Validation", METHODS, help=tip)
        tip = 'A column that holds "train" and "test". It fixes who is held out.'
        part.optional("split_column", "Split column", draft.columns("category"), "None: split at random", help=tip)
        if not given.split_column and given.method != "cv":
            part.number("test_share", "Share held out", 0.05)
        if not given.split_column and given.method != "holdout":
            part.number("folds", "Cross-validation folds")
            part.number("repeats", "Cross-validation repeats")
        if given.tuning_share is None:
            part.number("tuning_folds", "Tuning folds")
        tip = "One validation set, of this share of all rows, in place of the tuning folds. 0.1 gives 80/10/10."
        part.number("tuning_share", "Share for tuning", 0.05, value=None, placeholder="None: use folds", help=tip)
        # A number box holds only 53 bits, and a seed may have 63.
        bound(st.text_input, "Random seed", "design.seed", str(spec.seed), lambda seed: draft.Part.at().set(seed=seed))


def risk_columns(label: str) -> None:
    tip = "Columns that hold a risk from 0 to 1, or a score where higher means more likely."
    draft.Part.at().several("risk_columns", label, draft.columns("number"), "Choose columns", help=tip)


def comparison() -> None:
    spec, study = draft.spec(), draft.Part.at()
    with st.grid(2):
        unset = model_label(spec.changed(reference=None).reference_model)
        tip = "The model that the others are tested against."
        study.optional("reference", "Reference model", spec.model_names, unset, format_func=model_label, help=tip)
        risk_columns("Existing risks to compare with")
        study.choice("auc_interval", "Interval of the AUC", conventions.labels(AUC_INTERVALS))
        study.choice("slope_method", "Calibration slope", conventions.labels(SLOPE_METHODS))
