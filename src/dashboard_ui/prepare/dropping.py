"""Forms for the steps that drop rows."""

import re

import streamlit as st

from dashboard_core.data.people import find_identifier
from dashboard_core.errors import InputError
from dashboard_ui.design.edits import listed
from dashboard_ui.prepare.fields import Fields, Filled

MAX_ROWS_LISTED = 10_000
ROWS = {"first": "The first row", "last": "The last row"}
WAYS = {"drop": "Rows that meet conditions", "drop_rows": "Rows by their number"}


def one_row_each(form: Fields) -> Filled:
    given = form.given
    with st.container(horizontal=True, wrap=False):
        keep = form.choice("Keep", "keep", ROWS, given.keep or "first")
        person = given.person or find_identifier(form.cohort.as_read)
        person = form.column("Of each person, known by", person, "identifier", "category", "number", "text")
        order_by = form.column(
            "In order of", given.order_by, "date", "number", "identifier", "category", if_none="The file's order"
        )
    return {"keep": keep, "person": person, "order_by": order_by} if person else None


def drop(form: Fields) -> Filled:
    given = form.given
    with st.container(horizontal=True, wrap=False):
        way = form.choice("Drop", "way", WAYS, "drop_rows" if given.drop_rows else "drop")
        reason = form.text("Reason, for the participant flow", "reason", given.reason, placeholder="Optional")
    if way == "drop":
        st.caption("A row goes if it meets all of these. One with no value stays, unless you choose “is missing”.")
        chosen = form.conditions("drop", given.drop)
        return {"drop": chosen, "reason": reason} if chosen else None
    start = ", ".join(map(str, given.drop_rows))
    rows = _row_numbers(form.text("Row numbers, as Preview shows them", "rows", start, placeholder="12, 40-45"))
    return {"drop_rows": rows, "reason": reason} if rows else None


def _row_numbers(typed: str) -> list[int]:
    rows: set[int] = set()
    for part in listed(typed):
        found = re.fullmatch(r"([1-9][0-9]{0,9})(?:\s*[-–]\s*([0-9]{1,10}))?", part)
        if not found or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise InputError(f'"{part}" is not a row number or a range of them. Write them as 12, 40-45.')
        rows.update(span[: MAX_ROWS_LISTED + 1])
        if len(rows) > MAX_ROWS_LISTED:
            raise InputError(f"That is more than the limit of {MAX_ROWS_LISTED:,} rows. Drop them by a condition.")
    return sorted(rows)
