"""Charts and tables on a page, each with its downloads. Answers are remembered in the visitor's workspace."""

import re
from collections.abc import Callable, Hashable, Mapping
from hashlib import sha256
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard_core.api import CHARTS, TABLES, as_shown
from dashboard_core.evaluation.results import Results
from dashboard_core.wording.captions import Caption, caption_of
from dashboard_core.wording.words import word
from dashboard_ui import workspace
from dashboard_ui.results import files
from dashboard_ui.widgets.remembered import remembered_tab
from dashboard_ui.widgets.text import literal

UNWANTED_BUTTONS = ["toImage", "zoomIn2d", "zoomOut2d", "autoScale2d", "pan2d"]
MOST_WRAPPED_ROWS = 24
MOST_FOOTNOTES = 6


def numbers(name: str, results: Results, **options: Any) -> pd.DataFrame:
    """The table of that name for these results. Options must be hashable."""
    return workspace.current().memo(_key("table", name, results, options), lambda: TABLES[name].of(results, **options))


def chart(name: str, results: Results, given: pd.DataFrame | None = None, title: str = "", **options: Any) -> None:
    """A chart of the registry, from its own table or from one `given`. A `title` tells two on one page apart."""
    entry, memo = CHARTS[name], workspace.current().memo
    if given is None:
        wanted = {**entry.split(options)[0], "model": options.get("model")}
        long = memo(_key("chart table", entry.table, results, wanted), lambda: entry.numbers(results, **options))
        drawn = memo(_key("chart", name, results, options), lambda: entry.figure(long, results.study, **options))
    else:
        long, asked = given, _key("chart of", name, results, {**options, "given": given})
        drawn = memo(asked, lambda: entry.figure(given, results.study, **options))
    key, holds_rows = title.lower().replace(" ", "_") or name, TABLES[entry.table].holds_rows
    figure(drawn, long, key, title or entry.title, entry.reading, holds_rows, **options)


def figure(
    drawn: go.Figure, long: pd.DataFrame, key: str, title: str, reading: str, holds_rows: bool = False, **chosen: Any
) -> None:
    """Any figure, with how to read it and the numbers behind it. `key` is unique on the page."""
    with st.container(key=f"chart-{key}", gap="xsmall"):
        st.subheader(literal(title), anchor=False)
        if reading:
            st.caption(reading)
        st.plotly_chart(drawn, key=f"figure-{key}", config={"modeBarButtonsToRemove": UNWANTED_BUTTONS}, alt=title)
        if len(long):
            files.of_figure(drawn, long, caption_for(title, long, **chosen), key, holds_rows)


def table(name: str, results: Results, title: str | None = None, **options: Any) -> None:
    """A table of the registry."""
    frame(numbers(name, results, **options), name, TABLES[name].title if title is None else title)


def frame(long: pd.DataFrame, name: str, title: str = "", without: tuple[str, ...] = (), **chosen: Any) -> None:
    """Any long table in its reader's form, less the columns `without`. With no `title`, `name` titles its files."""
    with st.container(gap="xsmall"):
        if title:
            st.subheader(literal(title), anchor=False)
        if long.empty:
            st.caption("There is nothing to list for this choice.")
            return
        text, notes = workspace.current().memo(("worded", without, long.to_csv()), lambda: _worded(long, without))
        if len(text) <= MOST_WRAPPED_ROWS:
            st.table(text, border="horizontal", hide_index=True)
        else:
            st.dataframe(text, hide_index=True, height=560)
        if notes:
            foot = st.expander(f"{len(notes)} footnotes") if len(notes) > MOST_FOOTNOTES else st
            foot.caption(" ".join(notes))
        title = title or (TABLES[name].title if name in TABLES else word(name).label)
        files.of_table(long, without, caption_for(title, long, **chosen), name)


def caption_for(title: str, long: pd.DataFrame, **chosen: Any) -> Caption:
    """A table of a task also names the study on show, since a validation has the same tasks as its original."""
    card = workspace.current().card
    study = card.name if card and ("outcome" in long or "outcome" in chosen) else ""
    return caption_of(title, long, re.sub(r"^(\d+)\. .*", r"Study \1", study), **chosen)


def task_of(results: Results) -> dict[str, str]:
    """For the caption of a table that has no columns for its task."""
    return {**results.task.key.model_dump(), "class": results.view.name if results.view else ""}


def download(make: Callable[[], pd.DataFrame], name: str, label: str, key: str) -> None:
    """A table that is not on show. It is made only when the button is pressed."""
    files.of_numbers(make, f"{name}.csv", label, key)


def _worded(long: pd.DataFrame, without: tuple[str, ...]) -> tuple[pd.DataFrame, list[str]]:
    """The cells and the footnotes. A short table's cells are Markdown, so they are escaped."""
    shown = as_shown(long, without)
    cells = shown.cells
    return cells.map(_cell).rename(columns=_cell) if len(cells) <= MOST_WRAPPED_ROWS else cells, [
        *map(literal, shown.notes)
    ]


def tabs(key: str, results: Results, views: Mapping[str, Callable[[Results], object] | None]) -> None:
    """Only the open tab is worked out. A view of None does not apply, and gets no tab."""
    offered = {title: view for title, view in views.items() if view}
    title, tab = remembered_tab(key, offered)
    with tab:
        offered[title](results)


def _key(kind: str, name: str, results: Results, options: Mapping[str, Any]) -> Hashable:
    chosen = tuple((option, _by_content(value)) for option, value in sorted(options.items()))
    return kind, name, results.study, results.task.key, results.models, results.view, chosen


def _by_content(value: Any) -> Hashable:
    if not isinstance(value, pd.DataFrame):
        return value
    return tuple(value), sha256(pd.util.hash_pandas_object(value, categorize=False).to_numpy().tobytes()).digest()


def _cell(text: str) -> str:
    """An interval may drop to the next line, but never breaks in the middle."""
    return re.sub(r"\\\((?=[\d\\−])[^()]*\\\)", lambda found: found[0].replace(" ", "\u00a0"), literal(text))
