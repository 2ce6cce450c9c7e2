"""How models are tested."""

import streamlit as st

from dashboard_core.spec import Filter
from dashboard_ui.design import draft
from dashboard_ui.design.conditions import conditions
from dashboard_ui.widgets.bound import bound

METHODS = {
    "auto": "Automatic",
    "holdout": "Hold-out",
    "cv": "Nested cross-validation",
    "bootstrap": "Develop on everyone, validate by bootstrap",
}


def validation() -> None:
    spec, part = draft.spec(), draft.Part.at("validation")
    given = spec.validation
    with st.grid(3):
        tip = "Automatic holds people out if that leaves 100 of every class to test on, and otherwise cross-validates."
        tip += " The bootstrap compares models by cross-validation, and then makes the reference the final model."
        part.choice("method", "Validation", METHODS, help=tip)
        tip = 'A column that holds "train" and "test". It fixes who is held out.'
        part.optional("split_column", "Split column", draft.columns("category"), "None: split at random", help=tip)
        if not given.is_split_given and given.method in ("auto", "holdout"):
            part.number("test_share", "Share held out", 0.05)
        if not given.is_split_given and given.method != "holdout":
            part.number("folds", "Cross-validation folds")
            part.number("repeats", "Cross-validation repeats")
        if given.tuning_share is None:
            part.number("tuning_folds", "Tuning folds", value=None, placeholder="5, or fewer on a large cohort")
        tip = "One validation set, of this share of all rows, in place of the tuning folds. 0.1 gives 80/10/10."
        part.number("tuning_share", "Share for tuning", 0.05, value=None, placeholder="None: use folds", help=tip)
        # A number box holds only 53 bits, and a seed may have 63.
        bound(st.text_input, "Random seed", "design.seed", str(spec.seed), lambda seed: draft.Part.at().set(seed=seed))
    st.caption(
        "Or split by time, site or anything else. Test on those who meet all these conditions, and train on the rest:"
    )
    conditions(part.key("test_if"), given.test_if, lambda new: _test_if(part, new))


def _test_if(part: draft.Part, new: list[Filter]) -> None:
    part.set(test_if=[each.model_dump() for each in new], split_column=None, method="auto")
