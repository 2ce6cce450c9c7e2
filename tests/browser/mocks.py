"""Stand-ins on loopback: a server that only records who calls, and an OpenID Connect provider."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID = "dashboard"


class Recorder(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({})

    def answer(self, content, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        self.server.calls.append(self.requestline)


class Provider(Recorder):
    """Signs in whoever `server.user` names, without asking."""

    key = RSAKey.generate_key(auto_kid=True)

    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.url
        query = dict(parse_qsl(address.query))
        if address.path == "/authorize":
            claims = {"iss": issuer, "aud": CLIENT_ID, "sub": self.server.user, "nonce": query["nonce"]}
            claims |= {"name": self.server.user, "iat": int(time.time()), "exp": int(time.time()) + 600}
            code = jwt.encode({"alg": "RS256", "kid": self.key.kid}, claims, self.key)
            self.answer(
                {}, 302, Location=f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"
            )
        elif address.path == "/keys":
            self.answer({"keys": [self.key.as_dict(private=False)]})
        else:
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.answer({"issuer": issuer, **{name: f"{issuer}/{path}" for name, path in endpoints.items()}})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": form["code"]})


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.url, server.calls = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
