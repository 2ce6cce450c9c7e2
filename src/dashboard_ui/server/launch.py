"""Starts the dashboard exactly as `streamlit run app.py` does, from any folder, or opens the one that is running."""

import os
import threading
import time
import webbrowser
from contextlib import suppress

import click

from dashboard_core import runtimes
from dashboard_core.errors import InputError
from dashboard_core.files import project_root
from dashboard_ui.server import folder, owner
from dashboard_ui.server.settings import settings

ALREADY_RUNNING = (
    "cohortbench is already running on this working folder, at {}\n"
    "To start it with another port or other settings, stop that one first, or set COHORTBENCH_FOLDER to another folder."
)


def serve(port: int | None = None, open_browser: bool = True) -> None:
    """Serves until interrupted. Without a `port`, it takes the first free one from 8501."""
    if first := folder.claim(settings().folder):
        link = owner.with_ticket(settings().folder, first)
        click.echo(ALREADY_RUNNING.format(first if open_browser else link), err=True)
        if open_browser:
            webbrowser.open(link)
        return
    from streamlit.web.cli import main

    if open_browser:
        threading.Thread(target=_open_when_ready, daemon=True).start()
    options = [] if port is None else [f"--server.port={port}"]
    with suppress(click.Abort):  # Ctrl-C is the ordinary way to stop.
        main(["run", str(project_root() / "app.py"), *options], prog_name="streamlit", standalone_mode=False)


def take_folder() -> None:
    """Call this from inside the starting server, however it was started, and before it touches any workspace."""
    import streamlit as st

    from dashboard_ui.server.limits import serves_others

    root = settings().folder
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address = f"{scheme}://localhost:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
    try:
        if first := folder.claim(root):
            raise InputError(ALREADY_RUNNING.format(owner.with_ticket(root, first)))
        folder.write_note(root, "address", address)
    except InputError as error:
        click.echo(str(error), err=True)
        os._exit(2)  # Any exception would be shown as a traceback, and nothing is open yet.
    if owner.last_used(root) and not serves_others():
        click.echo(f"  If your earlier work does not appear, open {owner.with_ticket(root, address)}\n")


def look_for_openmp() -> None:
    """Beside the start, so that the first page does not wait. Train shows the answer too."""
    threading.Thread(target=_tell_of_openmp, daemon=True).start()


def _tell_of_openmp() -> None:
    if runtimes.lacks_openmp():
        click.echo(f"  {runtimes.NO_OPENMP}\n", err=True)


def _open_when_ready() -> None:
    while not (address := folder.address(settings().folder)):
        time.sleep(0.05)
    webbrowser.open(owner.with_ticket(settings().folder, address))
