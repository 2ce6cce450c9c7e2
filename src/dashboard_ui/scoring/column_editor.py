"""Saying by hand where one of the study's columns is in a second file, and what its values mean."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from dashboard_core.api import SecondFile, read_cohort
from dashboard_core.errors import InputError
from dashboard_core.spec import Matching, Step
from dashboard_ui.prepare import forms
from dashboard_ui.scoring.records import Records
from dashboard_ui.widgets.bound import attempt, bound, including
from dashboard_ui.widgets.text import literal

MOST_LEVELS_EDITED = 24
WIDTH = 230
WAYS = {"levels": "Match levels or codes", "factor": "Convert units", "cuts": "Cut into bands", "formula": "Formula"}
Save = Callable[[Matching], None]


def edit_columns(file: SecondFile, records: Records, save: Save, key: str) -> None:
    if absent := [*file.cannot_be_made, *file.absent]:
        with st.container(horizontal=True):
            for each in absent:
                _header(file, each, literal(each), save, f"{key}.absent")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = list(file.needs.expected)
        if not (name := st.selectbox("The study's column", names, None, key=f"{key}.column", width=WIDTH)):
            return
        _header(file, name, "In this file", save, key)
        way = st.selectbox("What to do", list(WAYS), format_func=WAYS.__getitem__, key=f"{key}.way", width=WIDTH)
        if (cleared := file.matching.without(name)) != file.matching:
            st.button("Clear its answers", on_click=attempt, args=(save, cleared), type="tertiary")
    if way == "levels" and file.header_of(name):
        _levels(file, records, name, save, f"{key}.{name}")
    elif way == "formula" or file.header_of(name):
        _step(file, records, name, way, save, f"{key}.{name}.{way}")


def _header(file: SecondFile, name: str, label: str, save: Save, key: str) -> None:
    def choose(header: str | None) -> None:
        save(
            file.matching.changed(
                columns={**file.matching.columns, name: file.matching.column(name).changed(header=header)}
            )
        )

    how = {"options": file.headers, "index": None, "placeholder": "Choose a column", "width": WIDTH}
    bound(st.selectbox, label, f"{key}.header.{name}", file.header_of(name), choose, **how)


def _levels(file: SecondFile, records: Records, name: str, save: Save, key: str) -> None:
    summary, pairs = file.needs.expected[name].summary, file.matching.column(name).levels
    counts = records.latest("written", (file, name), lambda: file.as_written(name).value_counts())
    counts = counts[counts > 0]
    if len(counts) > MOST_LEVELS_EDITED:
        # Of a long list or a measurement, only what may need matching: new levels, words and the extremes.
        numbers = pd.Series(pd.to_numeric(counts.index.astype("str"), errors="coerce"), counts.index)
        is_odd = (
            ~counts.index.isin(summary.levels) if summary.is_category else ~numbers.between(summary.low, summary.high)
        )
        counts = counts[is_odd | counts.index.isin(pairs)].head(MOST_LEVELS_EDITED)
        st.caption(
            "The commonest of the values that the study did not have." if len(counts) else "No value is unusual."
        )

    def choose(old: str, new: str | None) -> None:
        levels = {each: to for each, to in {**pairs, old: new}.items() if to is not None}
        save(
            file.matching.changed(
                columns={**file.matching.columns, name: file.matching.column(name).changed(levels=levels)}
            )
        )

    with st.container(horizontal=True):
        for old, rows in counts.items():
            bound(
                st.selectbox,
                f"{literal(old)} ({rows:,}) is",
                f"{key}.level.{old}",
                pairs.get(old),
                partial(choose, old),
                options=including([*summary.levels, "", old], pairs.get(old)),
                format_func=lambda level: level or "(missing)",
                index=None,
                placeholder="As it is",
                accept_new_options=not summary.is_category,
                width=WIDTH,
            )


def _step(file: SecondFile, records: Records, name: str, way: str, save: Save, key: str) -> None:
    def add(step: Step) -> None:
        save(file.matching.plus(Matching(prepare=(step,))))

    try:
        cohort = records.latest(
            "cohort", file, lambda: file.under_the_studys_names(read_cohort(file.source, file.layout))
        )
    except InputError as error:
        st.error(literal(error), icon=":material/error:")
        return
    if way == "cuts":
        st.caption("Bands that you leave unnamed take the study's levels, which also say where a value on a cut goes.")
    forms.show(way, cohort, key, add, name)
