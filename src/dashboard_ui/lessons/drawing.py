"""Putting an exhibit on the page."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard_core.charts.lessons import DATASET, lesson_chart
from dashboard_core.lessons.exhibit import Exhibit, marks_table
from dashboard_core.lessons.lesson import Slider
from dashboard_ui.widgets.downloads import download
from dashboard_ui.widgets.text import literal


@cache
def style() -> str:
    return f"<style>{Path(__file__).with_name('lessons.css').read_text(encoding='utf-8')}</style>"


def packed_chart(exhibits: Mapping[float, Exhibit], slider: Slider | None = None) -> dict[str, Any]:
    """The chart with its data already in the form that Streamlit sends, so that a remembered one costs nothing."""
    first = next(iter(exhibits.values()))
    table = pa.Table.from_pandas(marks_table(exhibits), preserve_index=False)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    spec = lesson_chart(tuple(first.panels), len(first.numbers), slider)
    return {**spec, "datasets": {DATASET: sink.getvalue().to_pybytes()}}


def draw(chart: dict[str, Any], **options: Any) -> Any:
    alt = "Plots of the models, above a table of their numbers"
    return st.container(key="exhibit").vega_lite_chart(spec=chart, width="stretch", alt=alt, **options)


def explain(exhibit: Exhibit) -> None:
    """What the numbers show, unless something about them needs explaining first."""
    if exhibit.notes:
        st.markdown(":orange[:material/warning:] " + literal(" ".join(exhibit.notes)))
    else:
        st.markdown(f"**{literal(exhibit.reading)}**")


def footer(caption: str, exhibit: Exhibit) -> DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    with row:
        st.caption(caption, width="stretch")
        download(
            "Numbers",
            lambda: pd.DataFrame(exhibit.numbers).T.to_csv(index_label="model"),
            "lesson-numbers.csv",
            type="tertiary",
        )
    return row
