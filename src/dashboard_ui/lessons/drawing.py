"""Putting lessons on the page. The drawing itself is the core's, and the file for a course shares it."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard_core.charts.lessons import asset, plots_html, scoreboard_html
from dashboard_core.lessons.exhibit import Exhibit
from dashboard_ui.widgets.downloads import download


class Drawn(NamedTuple):
    exhibit: Exhibit
    plots: str
    numbers: str

    @classmethod
    def of(cls, exhibit: Exhibit) -> "Drawn":
        return cls(exhibit, plots_html(exhibit), scoreboard_html(exhibit))


@cache
def _file(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def apply_style() -> None:
    st.html(f"<style>{asset('lesson.css')}{_file('page.css')}</style>")


def mount(key: str, data: dict[str, Any], **callbacks: Any) -> None:
    """`data` has `html` to show as it is, or a `lesson` to play."""
    script = asset("player.js") + _file("page.js")
    st.components.v2.component("lesson", js=script, isolate_styles=False)(key=key, data=data, **callbacks)


def draw(drawn: Drawn) -> None:
    """In two parts, so that a phone can keep the plots in view and put the sliders before the numbers."""
    mount("plots", {"html": drawn.plots})
    mount("numbers", {"html": drawn.numbers})


def footer(exhibit: Exhibit, caption: str = "") -> DeltaGenerator:
    """Gives its row, for more buttons."""
    row = st.container(key="footer", horizontal=True, horizontal_alignment="right", vertical_alignment="center")
    with row:
        if caption:
            st.caption(caption, width="stretch")
        download(
            "Numbers",
            lambda: pd.DataFrame(exhibit.numbers).T.to_csv(index_label="model"),
            "lesson-numbers.csv",
            type="tertiary",
        )
    return row
