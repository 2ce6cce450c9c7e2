"""Starts the dashboard exactly as `streamlit run app.py` does, from any folder."""

import threading
import time
import webbrowser
from contextlib import suppress

import click

from dashboard_core.files import project_root
from dashboard_ui.server.settings import settings


def serve(port: int | None = None, open_browser: bool = True) -> None:
    """Serves until interrupted. Without a `port`, it takes the first free one from 8501."""
    from streamlit.web.cli import main

    settings()  # A bad setting is a message here, and would be a traceback from inside the server.
    if open_browser:
        threading.Thread(target=_open_when_ready, daemon=True).start()
    options = [] if port is None else [f"--server.port={port}"]
    with suppress(click.Abort):  # Ctrl-C is the ordinary way to stop.
        main(["run", str(project_root() / "app.py"), *options], prog_name="streamlit", standalone_mode=False)


def _open_when_ready() -> None:
    import streamlit as st

    while not st.runtime.exists():
        time.sleep(0.05)
    webbrowser.open(f"http://localhost:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}")
