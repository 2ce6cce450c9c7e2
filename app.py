"""cohortbench's dashboard. Start it with `cohortbench` or `streamlit run app.py`."""

import streamlit as st

from dashboard_ui.frame import shell
from dashboard_ui.server import downloads
from dashboard_ui.server.guards import guards
from dashboard_ui.workspace import lifespan


def main() -> None:
    shell.show_page()


# Without st.App, a cold deep link into a folder named pages/ would skip this file, and sign-in with it.
app = st.App(main, routes=[downloads.route()], middleware=guards(), lifespan=lifespan, on_script_error=shell.show_error)
