"""The user's corrections to how the file is read. They travel in the design, and apply again when scoring."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard_core import api
from dashboard_core.data.cohort import Cohort, Column
from dashboard_core.data.reading.questions import PERCENT_ANSWERS, OpenQuestion
from dashboard_core.phrases import counted
from dashboard_core.spec import ColumnReading, Reading
from dashboard_ui import workspace
from dashboard_ui.cohort.views import KINDS
from dashboard_ui.design import draft
from dashboard_ui.widgets.bound import attempt, bound, including
from dashboard_ui.widgets.text import literal
from dashboard_ui.widgets.uploads import ask

DECIMALS = {".": "A point: 1.5", ",": "A comma: 1,5"}
DAY_FIRST = {True: "Day first: 31/01/2024", False: "Month first: 01/31/2024"}
HIDDEN_ROWS = {"drop": "Left out", "keep": "Used"}
CONVENTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "day_first": ("has entries that read two ways, such as {}. Which comes first?", DAY_FIRST),
    "decimal": ("has entries that read two ways, such as {}. What marks the decimals?", DECIMALS),
    "percent": (
        "mixes percentages with plain numbers. The rarer sort includes {}. How do they compare?",
        PERCENT_ANSWERS,
    ),
}
UNSETTLED = "reading.unsettled"


def _correct_file(**fields: Any) -> None:
    """A correction that raises a question of its own, as another sheet may, waits for the answer."""
    mine = workspace.current()
    st.session_state.pop(UNSETTLED, None)
    try:
        mine.reread(draft.cohort().reading.changed(**fields))
    except OpenQuestion as question:
        if not question.answers:
            raise
        st.session_state[UNSETTLED] = (mine.setup, fields, OpenQuestion(question.found, answers=question.answers))


def _set_missing_codes(typed: str) -> None:
    mine = workspace.current()
    _correct_file(missing=api.missing_codes(typed, mine.folder / str(mine.setup.upload), draft.cohort().reading))


def _correct(name: str, **fields: Any) -> None:
    given = draft.cohort().reading.columns
    corrected = {**given, name: given.get(name, ColumnReading()).changed(**fields)}
    _correct_file(columns={column: each for column, each in corrected.items() if each != ColumnReading()})


def questions(cohort: Cohort) -> None:
    asked = [column for column in cohort.columns if column.question]
    if not asked:
        return
    title = f"{counted(len(asked), 'column')} cannot be used until you answer a question"
    with st.expander(title, expanded=True, icon=":material/help:"):
        column = asked[0]
        if len(asked) > 1:
            by_name = {each.name: each for each in asked}
            column = by_name[st.selectbox("Column in question", by_name, width=400)]
        if not workspace.current().setup.upload:
            st.caption(literal(column.question))
        elif column.asks == "entries":
            _ask_about_entries(column)
        else:
            _ask_about_convention(column)


def _ask_about_entries(column: Column) -> None:
    st.markdown(
        f"**{literal(column.name)}** holds {column.kind}s, and also the entries below. "
        "Type the value that each stands for, or leave it empty if it means missing."
    )
    table = pd.DataFrame({"Entry": column.odd_entries, "Stands for": ""})
    with st.container(horizontal=True):
        answers = st.data_editor(table, disabled=["Entry"], hide_index=True, width=420, key=f"entries.{column}")
        with st.container():
            meanings = dict(zip(answers["Entry"], answers["Stands for"].fillna("").str.strip(), strict=True))
            if st.button("Use these meanings", type="primary"):
                given = draft.cohort().reading.columns.get(column.name, ColumnReading())
                missing = [*given.missing, *(entry for entry, value in meanings.items() if not value)]
                values = {**given.replace, **{entry: value for entry, value in meanings.items() if value}}
                _correct(column.name, missing=missing, replace=values)
                st.rerun()
            st.button("Read it as a category", on_click=attempt, args=(lambda: _correct(column.name, kind="category"),))


def _ask_about_convention(column: Column) -> None:
    examples = ", ".join(column.odd_entries[:3])
    doubt, answers = CONVENTIONS[column.asks]
    st.markdown(f"**{literal(column.name)}** {doubt.format(literal(examples))}")
    with st.container(horizontal=True):
        for answer, words in answers.items():
            st.button(
                words, on_click=attempt, args=(lambda fields: _correct(column.name, **fields), {column.asks: answer})
            )


def show(cohort: Cohort) -> None:
    if not workspace.current().setup.upload:
        st.info("This cohort came from a saved study. To read it differently, upload its own file.")
        return
    whole, one = st.columns([2, 3], gap="large")
    with whole:
        st.subheader("The whole file", anchor=False)
        _whole_file(cohort)
    with one:
        st.subheader("One column", anchor=False)
        names = [column.name for column in cohort.columns]
        _one_column(cohort, cohort.column(st.selectbox("Column to correct", names, key="reading.column")))
    with st.container(horizontal=True, vertical_alignment="center"):
        undo = (lambda: _correct_file(**dict(Reading())),)
        st.button("Undo all corrections", disabled=cohort.reading == Reading(), on_click=attempt, args=undo)
        st.caption("Corrections are saved with the design, and apply again when you score another file.")


def _whole_file(cohort: Cohort) -> None:
    origin, reading = cohort.origin, cohort.reading
    if len(origin.sheets) > 1:
        afresh: dict[str, Any] = {"header_row": None, "footer_rows": None, "hidden_rows": None, "columns": {}}

        def choose(sheet: str) -> None:
            if not workspace.current().return_to_sheet(sheet):
                _correct_file(sheet=sheet, **afresh)

        bound(st.selectbox, "Sheet", "reading.sheet", origin.sheet, choose, options=origin.sheets)
    source, fields, question = st.session_state.get(UNSETTLED, (None, {}, None))
    if source == workspace.current().setup:
        ask(question, lambda answer: _correct_file(**{**fields, **answer}))
    if origin.header_row:
        move = lambda row: _correct_file(header_row=row, columns={})  # noqa: E731
        bound(st.number_input, "Row that holds the column names", "reading.row", origin.header_row, move, min_value=1)
        bound(
            st.number_input,
            "Rows at the end that are not people",
            "reading.footer",
            reading.footer_rows,
            lambda rows: _correct_file(footer_rows=rows),
            min_value=0,
            placeholder="As the file suggests",
            help="Totals, means and footnotes are left out unasked. Type how many to leave out, or 0 for none.",
        )
    if reading.hidden_rows:
        save = lambda choice: _correct_file(hidden_rows=choice)  # noqa: E731
        shown = {"options": list(HIDDEN_ROWS), "format_func": HIDDEN_ROWS.get, "horizontal": True}
        bound(st.radio, "Hidden rows", "reading.hidden", reading.hidden_rows, save, **shown)
    bound(
        st.text_input,
        "Codes that mean missing, in every column",
        "reading.missing",
        ", ".join(reading.missing),
        _set_missing_codes,
        placeholder="Such as -99, unknown",
    )
    how = {"options": list(DECIMALS), "format_func": DECIMALS.get, "index": None, "placeholder": "As the file suggests"}
    bound(st.selectbox, "Decimal mark", "reading.decimal", reading.decimal, lambda to: _correct_file(decimal=to), **how)


def _one_column(cohort: Cohort, column: Column) -> None:
    given = cohort.reading.columns.get(column.name, ColumnReading())

    def field(widget: Any, label: str, name: str, value: Any, **how: Any) -> None:
        key = f"reading.{column.name}.{name}"
        bound(widget, label, key, value, lambda new: _correct(column.name, **{name: new}), **how)

    levels = list(cohort.frame[column.name].cat.categories) if column.kind == "category" else []
    with st.container(horizontal=True):
        field(st.selectbox, "Kind", "kind", column.kind, options=list(KINDS), format_func=KINDS.get)
        how = {"options": including(levels, *given.missing), "placeholder": "Type a code", "select_all": False}
        field(st.multiselect, "Codes that mean missing", "missing", [*given.missing], accept_new_options=True, **how)
    if column.kind == "date":
        how = {"options": list(DAY_FIRST), "index": None, "placeholder": "As the file suggests"}
        field(st.selectbox, "Order of day and month", "day_first", given.day_first, format_func=DAY_FIRST.get, **how)
    if given.percent or (column.kind == "number" and (column.unit == "%" or "45%" in column.note)):
        how = {"options": list(PERCENT_ANSWERS), "index": None, "placeholder": "As the file suggests"}
        field(st.selectbox, "Percentages", "percent", given.percent, format_func=PERCENT_ANSWERS.get, **how)
    if levels:
        how = {"options": including(levels, *given.levels), "placeholder": "Pick levels in turn; the rest follow"}
        field(st.multiselect, "Order of levels", "levels", [*given.levels], select_all=False, **how)
        st.caption("Now: " + " · ".join(map(literal, levels[:20])) + (" …" if len(levels) > 20 else ""))
    if given.replace:
        st.caption("Replaced: " + "; ".join(f"{literal(old)} by {literal(new)}" for old, new in given.replace.items()))
    if given != ColumnReading():
        undo = (lambda: _correct(column.name, **dict(ColumnReading())),)
        st.button("Undo this column's corrections", type="tertiary", on_click=attempt, args=undo)
