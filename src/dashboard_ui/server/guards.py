"""What every request passes through: host and origin checks, protective headers, and the visitor's cookie."""

import re
import secrets
import sys
from collections.abc import Mapping
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard_ui.server.settings import THIS_MACHINE, settings

COOKIE = "cohortbench_visitor"
# The longest that browsers allow. Each page that is loaded renews it.
COOKIE_SECONDS = 400 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'self'; form-action 'self'; "
        "frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guards() -> list[Middleware]:
    # Starlette would spool a large upload to the system's temporary folder. Streamlit holds it in memory anyway.
    MultiPartParser.spool_max_size = sys.maxsize
    hosts = [*THIS_MACHINE, *settings().hosts]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(Guard)]


def visitor_token(cookies: Mapping[str, str]) -> str | None:
    token = str(cookies.get(COOKIE))
    return token if re.fullmatch("[0-9a-f]{64}", token) else None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                _protect(request, MutableHeaders(scope=message))
            await send(message)

        answer = self.app
        if reason := _refusal(request):
            answer = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send_protected)


def _refusal(request: HTTPConnection) -> str | None:
    # Streamlit's own origin check trusts every port of this machine, and asks an outside service about strangers.
    origin = request.headers.get("origin")
    if origin is not None and urlsplit(origin).netloc != request.headers["host"]:
        return "Requests from other sites are refused."
    if "/_stcore/upload_file/" in request.url.path and not settings().uploads:
        return "Uploads are off on this server."
    return None


def _protect(request: HTTPConnection, headers: MutableHeaders) -> None:
    headers.update(HEADERS)
    is_page = "text/html" in request.headers.get("accept", "")
    if is_page:
        token = visitor_token(request.cookies) or secrets.token_hex(32)
        secure = "; Secure" if request.url.scheme == "https" else ""
        # Lax, because with Strict a link from another site would arrive without the cookie and replace it.
        headers.append(
            "Set-Cookie", f"{COOKIE}={token}; Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax{secure}"
        )
    # A shared cache must keep neither a visitor's cookie nor their downloads.
    if is_page or "/download/" in request.url.path:
        headers["Cache-Control"] = "no-store"
