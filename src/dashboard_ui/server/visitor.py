"""Who is asking: the signed-in user where sign-in is set up, and otherwise the holder of a cookie."""

import hashlib
import secrets
import threading
from functools import cache
from pathlib import Path

import streamlit as st
from cachetools import TTLCache

from dashboard_core.errors import InputError
from dashboard_ui.frame import navigation
from dashboard_ui.server.guards import visitor_token

# The provider sends everyone back to the first page, so the link that they followed waits here.
_followed_links: TTLCache[str, tuple[str, dict[str, str]]] = TTLCache(maxsize=1_000, ttl=900)
_lock = threading.Lock()


@cache
def sign_in_is_set_up() -> bool:
    if st.secrets.load_if_toml_exists():
        return "auth" in st.secrets
    # Streamlit treats a file with a typing slip as no file, which would let everyone in.
    if any(Path(path).exists() for path in st.get_option("secrets.files")):
        raise InputError("The server's secrets.toml cannot be read, so no page is served. Correct it and restart.")
    return False


def must_sign_in() -> bool:
    return sign_in_is_set_up() and not st.user.get("is_logged_in")


def visitor_key() -> str:
    """Names the visitor's workspace. It is a digest, so a listing of the folders gives no one's cookie away."""
    identity = ("user", st.user["iss"], st.user["sub"]) if sign_in_is_set_up() else ("browser", _browser())
    return hashlib.sha256(repr(identity).encode()).hexdigest()


def _browser() -> str:
    """A browser that refuses cookies keeps its workspace for as long as its tab stays connected."""
    return visitor_token(st.context.cookies) or st.session_state.setdefault("visitor.token", secrets.token_hex(32))


def offer_sign_in(page: str) -> None:
    with st.container(horizontal_alignment="center"), st.container(border=True, width=420):
        st.title("cohortbench", anchor=False)
        st.write("Sign in to compare clinical prediction models. Your cohort and results are yours alone.")
        if st.button("Sign in", type="primary", width="stretch"):
            with _lock:
                _followed_links[_browser()] = (page, st.query_params.to_dict())
            st.login()


def return_to_followed_link() -> None:
    with _lock:
        followed = _followed_links.pop(_browser(), None)
    if followed:
        navigation.go(*followed)
