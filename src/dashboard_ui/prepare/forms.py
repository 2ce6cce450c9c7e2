"""A step's form, with its effect beside it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.prepare import in_words, inputs, prepared
from dashboard_core.errors import InputError
from dashboard_core.spec import Step
from dashboard_ui.prepare import deriving, dropping, recoding
from dashboard_ui.prepare.fields import Fields, Filled
from dashboard_ui.widgets.text import literal

ROWS_SHOWN, EXAMPLES = 6, 4


class Form(NamedTuple):
    title: str
    fill: Callable[[Fields], Filled]


FORMS = {
    "levels": Form("Merge or rename levels", recoding.levels),
    "ranges": Form("Group codes by range", recoding.ranges),
    "cuts": Form("Cut into bands", recoding.bands),
    "factor": Form("Convert units", recoding.units),
    "missing": Form("Mark values as missing", recoding.missing),
    "kind": Form("Treat numbers as codes", recoding.category),
    "points": Form("Add up points", deriving.points),
    "start": Form("Time between dates", deriving.time_between),
    "rules": Form("If-then rules", deriving.if_then),
    "formula": Form("Formula", deriving.formula),
    "keep": Form("Keep one row a person", dropping.one_row_each),
    "drop": Form("Drop rows", dropping.drop),
}


def form_of(step: Step) -> str:
    return "drop" if step.drop_rows else step.action


def show(
    action: str, cohort: Cohort, key: str, save: Callable[[Step], None], column: str = "", given: Step | None = None
) -> None:
    """A `column` is not asked for, and the step replaces it. A `given` step fills in the form."""
    left, right = st.columns([3, 2], gap="medium")
    asked = right.button("Save this step" if given else "Add this step", type="primary", key=f"{key}.save")
    try:
        with left:
            fields = FORMS[action].fill(Fields(cohort, key, given or Step.model_construct(), column))
        if fields is None or fields.get("name") == "":
            words = "Give the result a name." if fields else "Fill in the form, and the effect shows here."
            (right.warning if asked else right.caption)(words)
            return
        step = _step(fields, given)
        with right:
            _effect(cohort, prepared(cohort, (*cohort.steps, step)), step)
        if asked:
            save(step)
            st.rerun()
    except InputError as error:
        right.error(literal(error), icon=":material/error:")


def _step(fields: dict[str, object], given: Step | None) -> Step:
    try:
        return Step.checked(**fields, answers=given.answers if given else "")
    except InputError as error:
        raise InputError(str(error).replace("The study design", "This step")) from None


def _effect(before: Cohort, after: Cohort, step: Step) -> None:
    replaces = f" It replaces {literal(step.name)}." if step.name in before.frame else ""
    st.markdown(f"**{literal(after.effects[-1])}**{replaces}")
    if not step.name:
        st.caption(literal(in_words(step)))
        return
    values, read = after.frame[step.name][after.kept], before.frame[list(inputs(step))][after.kept]
    if after.column(step.name).kind == "category" or step.conditions:
        table = _counts(values, read)
    else:
        # Values that the step loses are the ones to look at.
        lost = np.flatnonzero(values.isna() & read.notna().all(axis=1))[: ROWS_SHOWN // 2]
        rows = list(dict.fromkeys([*lost, *np.flatnonzero(values.notna())[:ROWS_SHOWN]]))[:ROWS_SHOWN]
        table = pd.concat([read.iloc[rows], values.iloc[rows].rename(f"→ {step.name}")], axis=1)
    formats = {"Rows": st.column_config.NumberColumn(format="localized")}
    st.dataframe(
        table,
        column_config=formats,
        hide_index=True,
        placeholder="missing",
        row_height=28,
        alt="The effect of the step",
    )


def _counts(values: pd.Series, read: pd.DataFrame) -> pd.DataFrame:
    counts = values.value_counts(sort=False).sort_index()
    table = pd.DataFrame({"Value": counts.index, "Rows": counts.to_numpy()})
    if len(read.columns) == 1:
        examples = {value: _examples(old) for value, old in read.iloc[:, 0].groupby(values, observed=True)}
        table["From"] = [examples.get(value, "") for value in counts.index]
    return table


def _examples(values: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > 1:
        return f"{values.min():g} to {values.max():g}"
    counts = values.value_counts()
    found = [f"{each:g}" if isinstance(each, float) else str(each) for each in counts.index[counts > 0][: EXAMPLES + 1]]
    return ", ".join(found[:EXAMPLES]) + ", …" * (len(found) > EXAMPLES)
