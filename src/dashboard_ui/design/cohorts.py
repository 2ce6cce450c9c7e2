"""Whom each model is for, and which combinations of outcome, predictor set and cohort to run."""

import numpy as np
import streamlit as st

from dashboard_core.data.filters import matches
from dashboard_core.errors import InputError
from dashboard_core.spec import EVERYONE, Subcohort
from dashboard_ui.design import draft
from dashboard_ui.design.conditions import conditions
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.text import literal


def show() -> None:
    index = draft.choose_entry("cohorts", "cohort")
    entry = draft.spec().cohorts[index]
    st.caption("Keep only people who meet all these conditions:")
    part = draft.Part.at("cohorts", index)
    conditions(f"design.cohorts.{index}", entry.filters, lambda filters: part.set(filters=filters))
    if entry.filters:
        _count(entry)
    with st.container(width=400):
        draft.name_entry("cohorts", index, "Cohort's name")
    draft.add_or_remove("cohorts", index, "cohort", {"name": EVERYONE})
    _combinations()


def _count(entry: Subcohort) -> None:
    cohort = draft.cohort()
    try:
        kept = np.all([matches(cohort, each) for each in entry.filters], axis=0) & cohort.kept
    except InputError as error:
        st.warning(literal(error), icon=":material/help:")
    else:
        st.markdown(f"**{kept.sum():,}** of {cohort.kept.sum():,} rows meet them.")


def _combinations() -> None:
    spec = draft.spec()
    every = spec.model_copy(update={"combinations": ()}).task_keys
    if len(every) > 1:
        by_words = {f"{key.outcome} · {key.predictor_set} · {key.cohort}": key for key in every}
        words = {key: text for text, key in by_words.items()}
        bound(
            st.multiselect,
            "Combinations to run",
            "design.combinations",
            [words[key] for key in spec.combinations],
            lambda chosen: draft.Part.at().set(combinations=[by_words[text].model_dump() for text in chosen]),
            options=list(by_words),
            placeholder=f"All {len(every):,} combinations of outcome, predictor set and cohort",
        )
