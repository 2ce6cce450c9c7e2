"""The link by which students join a class, if there is one that they can reach."""

from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_ui.server.settings import THIS_MACHINE, settings

COMMAND = (
    "stop it, and start it with STREAMLIT_SERVER_ADDRESS=0.0.0.0 and COHORTBENCH_HOSTS set to this computer's name or "
    "address on the class network. “A classroom” in docs/deploy.md has the command."
)


def page_for_students(own_page: str, hosts: tuple[str, ...], listens_on: str) -> str:
    """A teacher who came by a served name has shown that it works. One on localhost needs such a name instead."""
    page = urlsplit(own_page)
    if page.hostname not in THIS_MACHINE:
        return own_page
    names = [host for host in hosts if host not in THIS_MACHINE]
    if not names:
        raise InputError(f"Students cannot reach this server: it answers only this computer. To serve them, {COMMAND}")
    if listens_on in (*THIS_MACHINE, "::1"):
        raise InputError(
            "Students cannot reach this address: the server listens only on this computer. If a proxy serves it as "
            f"{names[0]}, start the class from there. Otherwise {COMMAND}"
        )
    return page._replace(netloc=names[0] + (f":{page.port}" if page.port else "")).geturl()


def students_page() -> str:
    return page_for_students(st.context.url or "http://localhost", settings().hosts, st.get_option("server.address"))


def warn_if_out_of_reach() -> None:
    try:
        students_page()
    except InputError as error:
        st.warning(str(error), icon=":material/wifi_off:")


def show(code: str, students: int, key: str) -> None:
    with st.container(key=key, gap="xsmall"):
        st.header(code, anchor=False)
        with suppress(InputError):  # The warning says why there is no link.
            link = f"{students_page()}?class={code}"
            st.markdown(f"![QR code of the link]({_qr_code(link)})")
            st.markdown(f"`{link}`")
        st.markdown(f"**{students}** joined")


@lru_cache(maxsize=32)
def _qr_code(link: str) -> str:
    import segno

    return str(segno.make_qr(link).png_data_uri(scale=8))
