import asyncio
from http.cookies import SimpleCookie

import pytest
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute

from dashboard_ui.server import guards
from dashboard_ui.server.settings import Settings


async def accept(socket):
    await socket.accept()


@pytest.fixture
def ask(monkeypatch):
    """Hands one request to a stand-in app behind the guards, and gives the start of its answer. No socket opens."""

    def request(path="/", scheme="http", settings=None, **headers):
        monkeypatch.setattr(guards, "settings", lambda: Settings(**settings or {}))
        routes = [WebSocketRoute("/", accept), Route("/{path:path}", lambda _: PlainTextResponse("ok"))]
        scope = {"type": "websocket" if scheme == "ws" else "http", "method": "GET", "scheme": scheme, "path": path}
        scope |= {"query_string": b"", "headers": Headers({"host": "localhost:8501", **headers}).raw}
        received, sent = asyncio.Queue(), asyncio.Queue()
        received.put_nowait({"type": "websocket.connect"})
        asyncio.run(Starlette(routes=routes, middleware=guards.guards())(scope, received.get, sent.put))
        answer = sent.get_nowait()
        return {**answer, "headers": Headers(raw=answer.get("headers", []))}

    return request


def cookie_of(answer):
    return SimpleCookie(answer["headers"]["set-cookie"])[guards.COOKIE]


def test_only_named_hosts_are_served(ask):
    assert ask(host="models.example")["status"] == 400
    assert ask(scheme="ws", host="models.example")["type"] != "websocket.accept"
    assert ask(host="models.example", settings={"hosts": "models.example"})["status"] == 200


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:9999", "null"])
def test_other_origins_are_refused(ask, origin):
    assert ask(origin=origin)["status"] == 403
    assert ask(scheme="ws", origin=origin)["type"] == "websocket.close"


def test_the_dashboards_own_origin_connects(ask):
    assert ask(scheme="ws", origin="http://localhost:8501")["type"] == "websocket.accept"


def test_a_page_sets_a_private_cookie_that_then_stays(ask):
    first = cookie_of(ask(accept="text/html"))
    assert (first["httponly"], first["samesite"], bool(first["secure"])) == (True, "Lax", False)
    assert cookie_of(ask("/train", accept="text/html", cookie=f"{guards.COOKIE}={first.value}")).value == first.value
    assert cookie_of(ask(accept="text/html")).value != first.value


def test_a_made_up_cookie_is_replaced(ask):
    assert len(cookie_of(ask(accept="text/html", cookie=f"{guards.COOKIE}=1")).value) == 64


def test_the_cookie_is_secure_under_tls(ask):
    assert cookie_of(ask(scheme="https", accept="text/html"))["secure"]


@pytest.mark.parametrize(("path", "accepted"), [("/", "text/html"), ("/download/tab/name", "*/*")])
def test_pages_and_downloads_carry_the_policy_and_are_not_cached(ask, path, accepted):
    headers = ask(path, accept=accepted)["headers"]
    assert headers["content-security-policy"].startswith("default-src 'self'")
    assert headers["cache-control"] == "no-store"


@pytest.mark.parametrize(("uploads", "status"), [(True, 200), (False, 403)])
def test_uploads_off_closes_the_upload_route(ask, uploads, status):
    assert ask("/_stcore/upload_file/a/b", settings={"uploads": uploads})["status"] == status


def test_a_large_upload_is_not_spooled_to_disk():
    guards.guards()

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
        yield bytes(3 * 2**20) + b"\r\n--b--\r\n"

    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=b"}), body())
    with asyncio.run(parser.parse())["file"].file as kept:
        assert (kept.name, len(kept.read())) == (None, 3 * 2**20), "a file on disk has a name or a descriptor"
