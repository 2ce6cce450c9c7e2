"""The rival in `benchmarks.pages`: plain Streamlit, drawing ready-made charts from `charts.json` if there is one."""

import json
from functools import partial
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def charts_by_page() -> dict[str, list[go.Figure]]:
    pages = json.loads(Path("charts.json").read_text(encoding="utf-8"))
    return {title: [go.Figure(chart, skip_invalid=True) for chart in charts] for title, charts in pages.items()}


def draw(title: str) -> None:
    st.title(title)
    position = st.slider("Threshold", 0, 100, 50)
    for number, figure in enumerate(charts_by_page().get(title, [])):
        # The slider changes the first chart only, which is the least that one of ours can change.
        st.plotly_chart(figure.update_layout(meta=0 if number else position), key=f"chart_{number}")


if Path("charts.json").exists():
    st.set_page_config(layout="wide")
    titles = ["Start", *charts_by_page()]
    pages = [st.Page(partial(draw, title), title=title, url_path=str(number)) for number, title in enumerate(titles)]
    st.navigation(pages, expanded=True).run()
else:
    st.title("A bare app")
