"""Serves the files that a tab's page offers, to that tab's browser alone.

Streamlit's own downloads go to anyone who has the address, and are swept away when any two scripts on the server end.
"""

import asyncio
import logging
import mimetypes
import secrets
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import quote

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard_core.errors import InputError
from dashboard_ui.server.guards import visitor_token
from dashboard_ui.server.tabs import comes_to_rest

OFFERS = "downloads.offers"
SECONDS_FOR_AN_EDIT_TO_ARRIVE = 0.2
NOT_OFFERED = "This file is not on offer to this browser. Go back to the dashboard, reload it and download it there."
NOT_MADE = "The file could not be made. Your cohort and results are unchanged. The details are in the server's log."


@dataclass(frozen=True)
class Offer:
    make: Callable[[], bytes | str]
    file_name: str
    browser: str | None


def address_of(make: Callable[[], bytes | str], file_name: str, key: str) -> str:
    """Offers a file. Its address is the same in every run, so a click cannot fall between two of them."""
    name, context = sha256(key.encode()).hexdigest()[:16], get_script_run_ctx()
    st.session_state.setdefault(OFFERS, ChainMap())[name] = Offer(make, file_name, visitor_token(st.context.cookies))
    return f"{_root()}/{quote(context.session_id if context else '')}/{name}"


def withdraw_old_offers() -> None:
    """Call this once a page is drawn. The page before it keeps its offers, for a click that is still on its way."""
    st.session_state[OFFERS] = ChainMap({}, *st.session_state.get(OFFERS, ChainMap()).maps[:2])


def route() -> Route:
    return Route(_root() + "/{tab}/{name}", _serve)


def _root() -> str:
    return "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/download".lstrip("/")


def _offered(tab: AppSession, request: Request) -> Offer | None:
    offers = tab.session_state[OFFERS] if OFFERS in tab.session_state else {}  # noqa: SIM401
    offer, browser = offers.get(request.path_params["name"]), visitor_token(request.cookies)
    return offer if offer and browser and secrets.compare_digest(offer.browser or "", browser) else None


async def _serve(request: Request) -> Response:
    tab = st.runtime.get_instance().get_app_session(request.path_params["tab"])
    if tab is None or (offer := _offered(tab, request)) is None:
        return PlainTextResponse(NOT_OFFERED, 403)
    # The click may also have ended an edit, such as a title being typed, which belongs in the file.
    await asyncio.sleep(SECONDS_FOR_AN_EDIT_TO_ARRIVE)
    await comes_to_rest(tab)
    offer = _offered(tab, request) or offer
    try:
        content = await run_in_threadpool(offer.make)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception:
        logging.getLogger(__name__).exception("A download could not be made")
        return PlainTextResponse(NOT_MADE, 500)
    disposition = f"attachment; filename*=utf-8''{quote(offer.file_name, safe='')}"
    kind = mimetypes.guess_type(offer.file_name)[0] or "application/octet-stream"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=kind)
