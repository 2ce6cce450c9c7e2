"""What surrounds every page: sign-in, the menu, the sidebar, and messages in place of tracebacks."""

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_ui import navigation, sidebar, visitor, workspace
from dashboard_ui.text import literal

# Drawn here, because Streamlit would fetch a named icon from the web. So would the menu, if it came first.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" width="32" height="32">
<rect width="32" height="32" rx="7" fill="#0b6e8a"/>
<path d="M7 25C7 12 12 7 25 7" fill="none" stroke="#fff" stroke-width="3.2" stroke-linecap="round"/>
<path d="M7 25 25 7" stroke="#9fd8e8" stroke-width="1.6" stroke-dasharray="2.5 2.5"/></svg>"""
LOGO = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 180 32" width="180" height="32">
{ICON}
<text x="40" y="23" font-family="sans-serif" font-size="21" font-weight="700" fill="#1a8bab">cohortbench</text></svg>"""


def show_page() -> None:
    st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=230)
    signed_out = visitor.must_sign_in()
    page = navigation.chosen_page(menu=not signed_out)
    st.set_page_config(f"{page.title} · cohortbench")
    st.logo(LOGO, icon_image=ICON)
    name = page.url_path or "start"
    if signed_out:
        visitor.offer_sign_in(name)
        return
    visitor.return_to_followed_link()
    workspace.current().refresh()
    sidebar.show(follow_training=name not in ("train", "lessons"))
    try:
        page.run()
    except InputError as error:
        show_error(error)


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
