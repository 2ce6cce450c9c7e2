"""What surrounds every page: sign-in, the menu, the sidebar, and messages in place of tracebacks."""

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_ui import workspace
from dashboard_ui.frame import keeping, look, navigation, sidebar
from dashboard_ui.server import downloads, tabs, visitor
from dashboard_ui.studies import changes
from dashboard_ui.widgets import address
from dashboard_ui.widgets.text import literal


def show_page() -> None:
    look.apply()
    signed_out = visitor.must_sign_in()
    page = navigation.chosen_page(menu=not signed_out)
    st.set_page_config(f"{page.title} · cohortbench")
    name = page.url_path or "start"
    if signed_out:
        visitor.offer_sign_in(name)
        return
    visitor.return_to_followed_link()
    keeping.take_ticket()
    tabs.note_workspace(workspace.current_key())
    mine = workspace.current()
    mine.refresh()
    sidebar.show(follow_training=name not in ("train", "lessons"))
    address.begin()
    keeping.show(on_start=name == "start")
    if mine.notice:
        st.warning(literal(mine.notice), icon=":material/warning:")
    # It is always there, so that the page under it is not drawn afresh when the notice comes or goes.
    with st.container():
        if name not in ("start", "train", "lessons", "glossary"):
            changes.notice()
    try:
        page.run()
    except InputError as error:
        show_error(error)
    address.write()
    downloads.withdraw_old_offers()


def show_error(error: Exception) -> bool:
    """Any other error's text could quote a patient, so it goes only to the server's log."""
    if isinstance(error, InputError):
        st.error(literal(error), icon=":material/error:")
    else:
        st.container(key="unexpected_error").error(
            "Something went wrong on this page. Your cohort and results are unchanged. "
            "The details are in the server's log.",
            icon=":material/error:",
        )
    return True
