"""Whose each row is, and how many people it stands for."""

from collections.abc import Callable

import streamlit as st

from dashboard_core.data.people import find_identifier, suspected_identifiers, with_identifier
from dashboard_core.errors import InputError
from dashboard_core.tables.tested import weighting
from dashboard_ui.design import draft
from dashboard_ui.widgets.bound import bound, including
from dashboard_ui.widgets.text import literal

PERSON = "Where people have several rows. Their rows stay on one side of every split, and intervals allow for them."
WEIGHTS = "How many people each row stands for, as in a survey. They count in fitting and in every estimate."
PREVALENCE = "If people were sampled by their outcome, the share who have it in the population that they came from."


def show() -> None:
    spec, part, found = draft.spec(), draft.Part.at("validation"), find_identifier(draft.cohort())
    given = spec.validation
    with st.grid(3):
        unset = f"{found} (found in the file)" if found and not given.independent_rows else "None: one row a person"
        how = {
            "options": including(draft.columns(), given.id_column),
            "index": None,
            "placeholder": unset,
            "help": PERSON,
        }
        bound(
            st.selectbox,
            "Person identifier",
            part.key("id_column"),
            given.id_column,
            lambda name: part.set(id_column=name, independent_rows=False),
            **how,
        )
        part.optional(
            "weight_column", "Sampling weights", draft.columns("number"), "None: rows count equally", help=WEIGHTS
        )
        for index, outcome in enumerate(spec.outcomes):
            if not outcome.cuts and len(outcome.classes) <= 2:
                _prevalence(draft.Part.at("outcomes", index), f" of {literal(outcome.name)}" * (len(spec.outcomes) > 1))
    if not given.id_column and (given.independent_rows or suspected_identifiers(draft.cohort())):
        part.widget(st.checkbox, "independent_rows", "Every row is a different person, whatever repeats in the file")


def summary() -> str:
    """What the draft makes of its rows, if that is anything but one equal person each."""
    spec = with_identifier(draft.cohort(), draft.spec())
    parts = [f"Rows with the same {spec.validation.id_column} are one person."] * bool(spec.validation.id_column)
    ways = dict.fromkeys(weighting(spec, outcome.name) for outcome in spec.outcomes)
    return " ".join(parts + [f"Rows are {words}." for words in ways if words])


def ask_prevalence(label: str, key: str, share: float | None, save: Callable[[float | None], None]) -> None:
    def keep(per_cent: float | None) -> None:
        if per_cent is not None and not 0 < per_cent < 100:
            raise InputError("A prevalence is above 0% and below 100%.")
        save(per_cent and round(per_cent / 100, 12))

    how = {
        "value": None,
        "format": "%g",
        "step": 1.0,
        "placeholder": "None: not a case-control sample",
        "help": PREVALENCE,
    }
    bound(st.number_input, f"Prevalence{label}, %", key, share and round(100 * share, 10), keep, **how)


def _prevalence(part: draft.Part, label: str) -> None:
    ask_prevalence(label, part.key("prevalence"), part.get("prevalence"), lambda share: part.set(prevalence=share))
