"""The row of downloads under a table or a figure. Nothing is made until it is asked for."""

import json
from collections.abc import Callable, Sequence
from functools import cache, partial
from html import escape
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard_core import api
from dashboard_core.charts.printed import WIDTHS
from dashboard_core.charts.printed.image import IMAGE_SCRIPT, order_for
from dashboard_core.wording.captions import Caption
from dashboard_core.wording.export import to_csv
from dashboard_ui.server.downloads import address_of
from dashboard_ui.widgets.downloads import download

AS_SHOWN = {"csv": "Table (CSV)", "docx": "Word", "xlsx": "Excel"}


def of_table(long: pd.DataFrame, without: Sequence[str], caption: Caption, key: str) -> None:
    def make(kind: str) -> bytes:
        return api.table_file(api.as_shown(long, without), caption, kind)

    with st.container(horizontal=True, vertical_alignment="center"):
        for kind, label in AS_SHOWN.items():
            look = {"type": "tertiary"} | ({} if kind == "csv" else {"icon": None})
            download(label, partial(make, kind), caption.file_name(kind), f"table-{key}-{kind}", **look)
        of_numbers(lambda: long, caption.file_name("csv", "long form"), "Long form", f"table-{key}", icon=None)


def of_figure(drawn: go.Figure, long: pd.DataFrame, caption: Caption, key: str, holds_rows: bool) -> None:
    def orders() -> str:
        names = {width: caption.file_name("", "" if width == "double" else "one column") for width in WIDTHS}
        return json.dumps(
            {
                width: {"name": name, "order": order_for(api.printed(drawn, width), caption.text)}
                for width, name in names.items()
            }
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Patient data" if holds_rows else "Numbers"
        of_numbers(lambda: long, caption.file_name("csv", label), label, f"numbers-{key}")
        buttons = _buttons().replace("{address}", escape(address_of(orders, "figure.json", f"figure-{key}")))
        st.html(buttons, width="content", unsafe_allow_javascript=True)


def of_numbers(make: Callable[[], pd.DataFrame], file_name: str, label: str, key: str, **look: object) -> None:
    """A long table at full precision."""
    download(f"{label} (CSV)", lambda: to_csv(make()).encode("utf-8-sig"), file_name, key, type="tertiary", **look)


@cache
def _buttons() -> str:
    return Path(__file__).with_name("export_image.html").read_text(encoding="utf-8").replace("{script}", IMAGE_SCRIPT)
