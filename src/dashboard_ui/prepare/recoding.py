"""Forms for the steps that recode one column."""

from itertools import count

import streamlit as st

from dashboard_core.data.cohort import as_levels, number_text
from dashboard_core.data.prepare import CONVERSIONS
from dashboard_core.data.prepare.chapters import CHAPTERS
from dashboard_core.data.prepare.columns import as_text
from dashboard_core.data.prepare.words import merged_levels
from dashboard_core.errors import InputError
from dashboard_ui.design.edits import listed, listed_numbers
from dashboard_ui.design.starting_points import MOST_LEVELS_LISTED
from dashboard_ui.prepare.fields import Fields, Filled
from dashboard_ui.widgets.bound import including

SIDES = {"above": "The band above: under 20, then 20 or more", "below": "The band below: up to 20, then over 20"}
OWN_FACTOR = "Another conversion, by my own factor"


def levels(form: Fields) -> Filled:
    if not (column := form.source("category", "number")):
        return None
    found = _levels_of(form, column)
    if len(found) > MOST_LEVELS_LISTED:
        raise InputError(f'"{column}" has too many values to list. Cut it into bands, or group its codes by range.')
    given = list(merged_levels(form.given).items()) if column == form.given.source else []
    renamed: dict[str, str] = {}
    for line in count():
        new, old = given[line] if line < len(given) else ("", [])
        with st.container(horizontal=True, wrap=False):
            options = including(found, *old)
            name, hint = f"{column}.old.{line}", "More to merge or rename?" if line else "Choose one or more"
            old = form.widget(st.multiselect, "These levels", name, options, old, placeholder=hint, select_all=False)
            new = form.text("Become", f"{column}.new.{line}", new, placeholder="Their new name", width=220)
        if twice := [level for level in old if level in renamed]:
            raise InputError(f'"{twice[0]}" is in two groups. Take it out of one.')
        renamed |= dict.fromkeys(old, new)
        if not (old or new) and line >= len(given):
            break
    with st.container(horizontal=True, wrap=False):
        rest = _otherwise(form, "All other levels become", "They stay as they are")
        named = form.named(column)
    return {**named, "levels": renamed, "otherwise": rest} if renamed and all(renamed.values()) else None


def ranges(form: Fields) -> Filled:
    with st.container(horizontal=True, wrap=False):
        column = form.source("category", "number", "identifier")
        ready = form.choice("Start from", "ready", {name: name for name in CHAPTERS}, placeholder="My own groups")
    if not column:
        return None
    start = CHAPTERS.get(ready) or {each.level: each.codes for each in form.given.ranges}
    typed = form.text(
        "Groups, one on each line",
        f"groups.{ready}",
        "\n".join(f"{level}: {codes}" for level, codes in start.items()),
        st.text_area,
        placeholder="Circulatory: 390-459, 785\nDiabetes: 250\nExternal causes: E800-E999",
        height=150,
    )
    st.caption(
        "A code goes to the first group that holds it. 250 takes in 250.83, and V every code that starts with V."
    )
    groups = []
    for number, line in enumerate(typed.splitlines(), 1):
        level, _, codes = (part.strip() for part in line.rpartition(":"))
        if level and codes:
            groups.append({"level": level, "codes": codes})
        elif line.strip():
            raise InputError(f"Line {number} needs a name, a colon and its codes, as in Circulatory: 390-459, 785.")
    with st.container(horizontal=True, wrap=False):
        rest = _otherwise(form, "All other codes become", "Missing", "" if form.given.ranges else "Other")
        named = form.named(column)
    label = "The codes lack their point: 4280 stands for 428.0"
    undotted = form.widget(st.checkbox, label, "undotted", form.given.undotted)
    return {**named, "ranges": groups, "otherwise": rest, "undotted": undotted} if groups else None


def bands(form: Fields) -> Filled:
    if not (column := form.source("number")):
        return None
    given = form.given
    with st.container(horizontal=True, wrap=False):
        cuts = form.text("Cut at", "cuts", ", ".join(map(number_text, given.cuts)), placeholder="20, 50", width=180)
        side = form.choice("A value equal to a cut goes in", "side", SIDES, given.cut_belongs)
    with st.container(horizontal=True, wrap=False):
        how = {"placeholder": "Optional: Low, Middle, High"}
        labels = form.text("Names of the bands, lowest first", "labels", ", ".join(given.labels), **how)
        named = form.named(column, "_band")
    edges = sorted(set(listed_numbers(cuts)))
    return {**named, "cuts": edges, "labels": listed(labels), "cut_belongs": side} if edges else None


def units(form: Fields) -> Filled:
    if not (column := form.source("number")):
        return None
    given = form.given
    ready = {
        each.label: {"factor": each.factor, "offset": each.offset, "units": (each.old, each.new)}
        for each in CONVERSIONS
    }
    start = next(
        (label for label, each in ready.items() if each["factor"] == given.factor and each["units"] == given.units),
        OWN_FACTOR if given.factor else None,
    )
    words = {label: label for label in (*ready, OWN_FACTOR)}
    chosen = form.choice("Conversion", "conversion", words, start, placeholder="Choose, or type to search")
    conversion = ready.get(chosen)
    if chosen == OWN_FACTOR:
        with st.container(horizontal=True, wrap=False):
            factor = form.widget(st.number_input, "Multiply by", "factor", value=given.factor, format="%g")
            offset = form.widget(st.number_input, "Then add", "offset", value=given.offset, format="%g")
        conversion = None if factor is None else {"factor": factor, "offset": offset}
    named = form.named(column)
    return conversion and {**named, **conversion}


def missing(form: Fields) -> Filled:
    if not (column := form.source("number", "category")):
        return None
    found, given = _levels_of(form, column), form.given.missing if column == form.given.source else ()
    codes = form.widget(
        st.multiselect,
        "Values that mean missing",
        f"{column}.missing",
        including(found if len(found) <= MOST_LEVELS_LISTED else (), *given),
        given,
        placeholder="Choose, or type one such as -99",
        accept_new_options=True,
        select_all=False,
    )
    return {**form.named(column), "missing": codes} if codes else None


def category(form: Fields) -> Filled:
    st.caption("For numbers that stand for names, such as 1 for emergency and 3 for elective.")
    column = form.source("number")
    return {**form.named(column), "kind": "category"} if column else None


def _levels_of(form: Fields, column: str) -> list[str]:
    values = form.cohort.without_dropped.frame[column].drop_duplicates().head(MOST_LEVELS_LISTED + 2)
    return list(as_levels(values).categories)


def _otherwise(form: Fields, label: str, if_empty: str, start: str = "") -> str | None:
    start = start if form.given.otherwise is None else as_text(form.given.otherwise)
    return form.text(label, "otherwise", start, placeholder=if_empty) or None
