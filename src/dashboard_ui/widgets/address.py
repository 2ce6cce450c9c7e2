"""The task and the tab in the page's address, so that a reload, Back and a pasted link land in the same place."""

from pathlib import Path

import streamlit as st

# These are names from the design and the pages. No value from a patient's row belongs here.
NAMES = ("outcome", "predictor_set", "cohort", "tab")
DRAWN, WRITTEN, IS_OUTDATED = "address.drawn", "address.written", "address.is_outdated"
KEEP_BACK_WORKING = Path(__file__).with_name("address.html").read_text(encoding="utf-8")


def begin() -> None:
    st.session_state[DRAWN] = {}
    st.sidebar.html(KEEP_BACK_WORKING, unsafe_allow_javascript=True)


def asked(name: str) -> str | None:
    """What the address says, if the visitor brought it there and has not chosen anything since."""
    value = st.query_params.get(name)
    is_news = value != st.session_state.get(WRITTEN, {}).get(name) and not st.session_state.get(IS_OUTDATED)
    return value if is_news else None


def outdate() -> None:
    st.session_state[IS_OUTDATED] = True


def note(name: str, value: str) -> None:
    st.session_state.setdefault(DRAWN, {})[name] = value


def write() -> None:
    """All at once, because each change of address is a step in the browser's history."""
    drawn, now = st.session_state.get(DRAWN, {}), st.query_params.to_dict()
    wanted = {name: value for name, value in now.items() if name not in NAMES} | drawn
    if wanted != now:
        st.query_params.from_dict(wanted)
    st.session_state.update({WRITTEN: dict(drawn), IS_OUTDATED: False})
