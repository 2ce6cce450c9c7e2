"""The rival in `benchmarks.pages`: plain Streamlit, showing the ready-made pages of `pages.json` if there is one."""

import json
from collections import defaultdict
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

Part = dict[str, Any]
MAKERS = {
    "chart": lambda part: go.Figure(part["figure"], skip_invalid=True),
    "table": lambda part: pd.DataFrame(part["rows"], columns=part["options"]),
}
DRAWERS = {
    "chart": lambda part, key: st.plotly_chart(part["made"], key=key),
    "table": lambda part, key: st.table(part["made"], border="horizontal", hide_index=True),
    "tabs": lambda part, key: st.tabs(part["options"], key=key),
    "pills": lambda part, key: st.pills(key, part["options"], default=part["options"], selection_mode="multi"),
    "radio": lambda part, key: st.radio(key, part["options"], horizontal=True),
    "box": lambda part, key: st.selectbox(key, [key]),
    "number": lambda part, key: st.number_input(key),
    "toggle": lambda part, key: st.toggle(key),
    "slider": lambda part, key: st.slider(key, 0, 100, 0, on_change=count_move),
}


@st.cache_resource
def pages() -> dict[str, list[list[Part]]]:
    """A page has one state for each move of its slider."""
    found = json.loads(Path("pages.json").read_text(encoding="utf-8"))
    for part in (part for states in found.values() for state in states for part in state if part["kind"] in MAKERS):
        part["made"] = MAKERS[part["kind"]](part)
    return found


def count_move() -> None:
    st.session_state["moves"] = st.session_state.get("moves", 0) + 1


def draw(title: str) -> None:
    st.title(title)
    states = pages().get(f"slider on {title}" if st.session_state["Sliders"] else title, [[]])
    parts = states[st.session_state.get("moves", 0) % len(states)]
    for _, level in groupby(enumerate(parts), lambda numbered: numbered[1]["top"]):
        row = list(level)
        for place, (number, part) in zip(st.columns(len(row)) if len(row) > 1 else [st.container()], row, strict=True):
            with place:
                DRAWERS[part["kind"]](part, f"{title} {number}")


if Path("pages.json").exists():
    st.set_page_config(layout="wide")
    menu = defaultdict(list)
    for number, (group, title, icon) in enumerate(json.loads(Path("menu.json").read_text(encoding="utf-8"))):
        menu[group].append(st.Page(partial(draw, title), title=title, icon=f":material/{icon}:", url_path=str(number)))
    st.sidebar.selectbox("Study on show", ["Study"])
    st.sidebar.checkbox("Sliders", key="Sliders")
    st.navigation(menu, expanded=True).run()
else:
    st.title("A bare app")
