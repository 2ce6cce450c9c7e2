"""Charts and tables on a page, each with its downloads. Answers are remembered in the visitor's workspace."""

import re
from collections.abc import Callable, Hashable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard_core.api import CHARTS, TABLES, footnotes, readable
from dashboard_core.evaluation.results import Results
from dashboard_core.wording.export import to_csv
from dashboard_ui import workspace
from dashboard_ui.widgets import downloads
from dashboard_ui.widgets.remembered import remembered_tab
from dashboard_ui.widgets.text import literal

EXPORT_IMAGE = Path(__file__).with_name("export_image.html").read_text(encoding="utf-8")
UNWANTED_BUTTONS = ["zoomIn2d", "zoomOut2d", "autoScale2d", "pan2d"]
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
    figure(
        drawn,
        long,
        title.lower().replace(" ", "_") or name,
        title or entry.title,
        entry.reading,
        TABLES[entry.table].holds_rows,
    )


def figure(drawn: go.Figure, long: pd.DataFrame, name: str, title: str, reading: str, holds_rows: bool = False) -> None:
    """Any figure, with how to read it and the numbers behind it. `name` is unique on the page, and names its files."""
    with st.container(key=f"chart-{name}", gap="xsmall"):
        st.subheader(title, anchor=False)
        st.caption(reading)
        config = {"toImageButtonOptions": {"filename": name}, "modeBarButtonsToRemove": UNWANTED_BUTTONS}
        st.plotly_chart(drawn, key=f"figure-{name}", config=config, alt=title)
        if len(long):
            with st.container(horizontal=True, vertical_alignment="center"):
                download(lambda: long, name, "Patient data" if holds_rows else "Numbers", key=f"numbers-{name}")
                st.html(EXPORT_IMAGE, width="content", unsafe_allow_javascript=True)


def table(name: str, results: Results, title: str | None = None, **options: Any) -> None:
    """A table of the registry."""
    frame(numbers(name, results, **options), name, TABLES[name].title if title is None else title)


def frame(long: pd.DataFrame, name: str, title: str = "", without: tuple[str, ...] = ()) -> None:
    """Any long table in its reader's form, less the columns `without`. The download keeps them, at full precision."""
    with st.container(gap="xsmall"):
        if title:
            st.subheader(title, anchor=False)
        if long.empty:
            st.caption("There is nothing to list for this choice.")
            return
        text, notes = workspace.current().memo(("worded", without, long.to_csv()), lambda: _worded(long, without))
        if len(text) <= MOST_WRAPPED_ROWS:
            st.table(text, border="horizontal", hide_index=True)
        else:
            st.dataframe(text, hide_index=True, height=560)
        if notes:
            st.caption(notes)
        download(lambda: long, name, "Table", key=f"table-{name}")


def _worded(long: pd.DataFrame, without: tuple[str, ...]) -> tuple[pd.DataFrame, str]:
    """The cells and the footnotes. A short table's cells are Markdown, so they are escaped."""
    text = readable(long.drop(columns=list(without), errors="ignore"), notes=False)
    if len(text) <= MOST_WRAPPED_ROWS:
        text = text.map(_cell).rename(columns=_cell)
    return text, literal(" ".join(footnotes(long)[:MOST_FOOTNOTES]))


def download(make: Callable[[], pd.DataFrame], name: str, label: str, key: str) -> None:
    """The table is made only when the button is pressed."""
    downloads.download(
        f"{label} (CSV)", lambda: to_csv(make()).encode("utf-8-sig"), f"{name}.csv", key, type="tertiary"
    )


def tabs(key: str, results: Results, views: Mapping[str, Callable[[Results], None] | None]) -> None:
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
    return re.sub(r"\\\((?=[\d\\])[^()]*\\\)", lambda found: found[0].replace(" ", "\u00a0"), literal(text))
