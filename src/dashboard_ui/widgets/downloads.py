"""Handing a file to the visitor."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard_ui.server.downloads import address_of


def download(label: str, make: Callable[[], bytes | str], file_name: str, key: str = "", **look: Any) -> None:
    """Every page's download button. `look` goes to `st.link_button`, and `key` tells two alike on one page apart.

    `make` is called only on a click, and outside the page's script: it cannot use `st` or `workspace.current()`.
    """
    address = address_of(make, file_name, key or f"{label} {file_name}")
    st.link_button(label, address, key=key or None, **{"icon": ":material/download:", **look})
